package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"
	"github.com/spf13/cobra"

	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/replay"
)

func (a *app) benchCommand() *cobra.Command {
	var f gameFlags
	var frames frameFlags
	var runs int
	cmd := &cobra.Command{
		Use:   "bench PKG [FILE]",
		Short: "Time every Step of a replay, or the whole of a frame that rolls back",
		Long: `Bench times the game's Step on every tick of a replay, in lines that benchstat reads.
It reports nothing if the game differs from the recording, because a game that does less is not faster.

With --rollback it times frames as a match pays for them: Step, save, restore and checksum. It names the fields
that cost most, and bots play if there is no FILE.`,
		Example: "  lockstep bench ./game match.replay > old.txt\n  lockstep bench ./game --rollback 8 --budget 4ms",
		Args:    arguments(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if runs < 1 {
				return errors.New("--count must be at least 1")
			}
			if cmd.Flags().Changed("rollback") {
				return a.benchFrames(cmd.Context(), args[0], args[1:], runs, f, &frames)
			}
			for _, name := range []string{"budget", "ticks", "seed", "players", "level"} {
				if cmd.Flags().Changed(name) {
					return fmt.Errorf("--%s is for timing whole frames; add --rollback N, which may be 0", name)
				}
			}
			if len(args) < 2 {
				return errors.New("name a replay to time, as in lockstep bench PKG FILE, or add --rollback N to time a match of bots")
			}
			return a.bench(cmd.Context(), args[0], args[1], runs, f)
		},
	}
	cmd.Flags().IntVar(&runs, "count", 6, "how many times to play the match")
	frames.add(cmd.Flags())
	f.add(cmd.Flags())
	return cmd
}

func (a *app) bench(ctx context.Context, pkg, name string, runs int, f gameFlags) error {
	file, path, err := inspect(name)
	if err != nil {
		return err
	}
	p, host, err := a.onHost(ctx, pkg, f)
	if err != nil {
		return err
	}
	defer p.Close()
	r, answer, err := p.askReplay(ctx, host, job.Replay{Bench: &job.Bench{File: path, Runs: runs}}, a.progress.ticks(file.LastTick))
	if err != nil {
		return err
	}
	if answer.Timing == nil {
		return a.printUntimed(r, name, file.Setup.Seed, answer.Verdict)
	}
	if !file.Complete {
		r.Warn("the replay is incomplete")
	}
	r.Ticks, r.Checksum = file.LastTick-file.FirstTick, fmt.Sprintf("%016x", answer.Verdict.Checksum)
	var text strings.Builder
	fmt.Fprintf(&text, "goos: %s\ngoarch: %s\npkg: %s\ncpu: %s\n", p.Host.OS, p.Host.Arch, p.Game.Package, cpuid.CPU.BrandName)
	title := strings.Join(strings.Fields(strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))), "_")
	for _, run := range answer.Timing.Runs {
		fmt.Fprintf(&text, "BenchmarkReplay/%s\t%d\t%.1f ns/op\t%.0f p50-ns/op\t%.0f p90-ns/op\t%.0f p99-ns/op\t%.0f max-ns/op\n",
			title, r.Ticks, run.Mean, run.P50, run.P90, run.P99, run.Max)
	}
	// With a capital, or benchstat would take the line for a setting.
	fmt.Fprintf(&text, "Slowest ticks, each at its best of %s:\n", report.Count(runs, "run"))
	for _, slow := range answer.Timing.Slowest {
		fmt.Fprintf(&text, "  tick %d\t%v\n", slow.Tick, time.Duration(slow.Time))
	}
	return a.conclude(r, struct {
		*report.Report
		*job.Timing
		Runs []job.Run `json:"runs"` // both of those have the key, and so neither would be written
	}{r, answer.Timing, answer.Timing.Runs}, text.String())
}

// printUntimed is for a game that stopped, or that differs from its recording as a verdict says.
func (a *app) printUntimed(r *report.Report, name string, seed uint64, verdict *replay.Verdict) error {
	if verdict != nil {
		finding := findingOf(report.Bench, name, seed, verdict)
		finding.Advice = "There are no timings, because the game no longer does the recorded work. If the change is meant, record again."
		r.Findings = append(r.Findings, finding)
	}
	return a.print(r)
}
