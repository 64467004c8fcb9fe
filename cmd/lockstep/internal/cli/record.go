package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/targets"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/replay"
)

type recordFlags struct {
	gameFlags
	matchFlags
	output, target, probes string
	keyframes              time.Duration
	allChecksums           bool
}

// probeLevels is in the order of the replay.ProbeLevel constants.
var probeLevels = []string{"off", "light", "normal", "full"}

func (a *app) recordCommand() *cobra.Command {
	var f recordFlags
	cmd := &cobra.Command{
		Use:     "record PKG -o FILE",
		Short:   "Record a match of bots as a replay",
		Example: "  lockstep record ./game -o match.replay --ticks 36000\n  lockstep record ./game -o probed.replay --probes full",
		Args:    arguments(1, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.record(cmd.Context(), args[0], &f) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.output, "output", "o", "", "the `file` to write")
	f.matchFlags.add(flags)
	flags.BoolVar(&f.allChecksums, "all-checksums", false, "keep every tick's own checksum, so that a mismatch has its exact tick")
	flags.DurationVar(&f.keyframes, "keyframes", 10*time.Second, "how much play lies between stored states; 0 for none")
	flags.StringVar(&f.probes, "probes", "off", "how much to keep of each probe: off, light, normal or full")
	flags.StringVar(&f.target, "on", "", "record on this `target`, and not on this machine")
	f.gameFlags.add(flags)
	return cmd
}

func (f *recordFlags) request() (job.Record, error) {
	level, err := f.validate()
	request := job.Record{Ticks: f.ticks, Seed: f.seed, Players: f.players, Level: level, Config: replay.Config{KeyframeEvery: f.keyframes}}
	if f.keyframes == 0 {
		request.Config.KeyframeEvery = -1
	}
	if f.allChecksums {
		request.Config.Checksums = replay.AllChecksums
	}
	probes := slices.Index(probeLevels, f.probes)
	request.Config.Probes = replay.ProbeLevel(max(0, probes))
	switch folder, missing := os.Stat(filepath.Dir(f.output)); {
	case f.output == "":
		err = errors.New("name the file to write with -o FILE")
	case missing != nil || !folder.IsDir():
		err = fmt.Errorf("-o: there is no directory %s", filepath.Dir(f.output))
	case probes < 0:
		err = fmt.Errorf("--probes must be off, light, normal or full, and not %q", f.probes)
	}
	return request, err
}

func (a *app) record(ctx context.Context, pkg string, f *recordFlags) error {
	request, err := f.request()
	if err != nil {
		return err
	}
	if request.Config.Probes != replay.NoProbes {
		f.gameFlags = f.withProbes()
	}
	f.targets = strings.Fields(f.target)
	p, err := a.open(ctx, pkg, f.gameFlags)
	if err != nil {
		return err
	}
	defer p.Close()
	peer, err := p.onOne(ctx, f.target)
	if err != nil {
		return err
	}
	// Not every target may write outside the scratch directory, and a failure should leave an older file alone.
	scratch := filepath.Join(p.Temp, "recorded")
	request.Output = pathFor(peer, scratch)
	r, _, err := p.askReplay(ctx, peer, job.Replay{Record: &request}, a.progress.ticks(f.ticks))
	if err != nil {
		return err
	}
	size, err := copyFile(f.output, scratch)
	if len(r.Findings) > 0 {
		if err == nil {
			r.Findings[0].Reproduce = hint("verify", pkg, f.output)
		}
		return a.print(r)
	} else if err != nil {
		return fmt.Errorf("cannot write the replay: %w", err)
	}
	return a.conclude(r, struct {
		*report.Report
		File  string `json:"file"`
		Bytes int64  `json:"bytes"`
	}{r, f.output, size}, fmt.Sprintf("%s: %s of %s in %d bytes, checksum %s\n", f.output, report.Count(r.Ticks, "tick"), r.Game, size, r.Checksum))
}

// onOne builds the game for one target, or for this machine if the name is empty.
func (p *project) onOne(ctx context.Context, name string) (peer job.Peer, err error) {
	if name == "" {
		peer.Program, err = p.host(ctx, nil)
		return peer, err
	}
	choices, err := targets.Parse([]string{name})
	if err == nil && len(choices) != 1 {
		err = errors.New("name one target")
	}
	if err != nil {
		return peer, fmt.Errorf("--on: %w", err)
	}
	side, err := p.onTarget(ctx, choices[0])
	return side.Peer, err
}

func copyFile(to, from string) (int64, error) {
	source, err := os.Open(from)
	if err != nil {
		return 0, err
	}
	defer source.Close() //nolint:errcheck // it is only read
	out, err := os.Create(to)
	if err != nil {
		return 0, err
	}
	size, err := io.Copy(out, source)
	return size, errors.Join(err, out.Close())
}
