package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/plain"
	"github.com/lockstep/lockstep/replay"
)

type verifyFlags struct {
	gameFlags
	peerFlags
	worker            workerFlags
	jobs              int
	verbose, excerpts bool
}

func (a *app) verifyCommand() *cobra.Command {
	var f verifyFlags
	cmd := &cobra.Command{
		Use:   "verify PKG FILE...",
		Short: "Re-run replays, and say where they differ from what was recorded",
		Long: `Verify re-runs each replay in a process of its own, and compares its checksums, keyframes, probes and outcome.
A FILE may also hold a pasted solution, or be the solution's text itself.

With --nats and no FILE, it is a worker: it verifies the replays that relays have queued for this game and version,
and publishes the verdicts, until it is stopped.`,
		Example: "  lockstep verify ./game replays/*.replay\n  lockstep verify ./game match.replay --on arm64,wasm\n  lockstep verify ./game --nats nats://127.0.0.1:4222",
		Args:    func(cmd *cobra.Command, args []string) error { return f.worker.checkUsage(cmd, args) },
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case f.jobs < 1:
				return errors.New("--jobs must be at least 1")
			case f.worker.nats.URL != "":
				return a.work(cmd.Context(), args[0], &f)
			}
			return a.verify(cmd.Context(), args[0], plain.Files(args[1:]), &f)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.IntVarP(&f.jobs, "jobs", "j", runtime.GOMAXPROCS(0), "how many replays to run at once")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "print each probe that matches too")
	flags.BoolVar(&f.excerpts, "excerpts", false, "pass replays that start from a stored state, such as crash files")
	f.peerFlags.add(flags)
	f.gameFlags.add(flags)
	f.worker.add(flags)
	return cmd
}

// verification is one file on one build. Its exported fields are the command's JSON.
type verification struct {
	File    string          `json:"file"`
	Target  string          `json:"target,omitempty"`
	Verdict *replay.Verdict `json:"verdict,omitempty"`
	Error   string          `json:"error,omitempty"`

	request   job.Verify
	peer      job.Peer
	seed      uint64
	ticks     int64
	hasProbes bool
	stopped   *report.Finding // the game hung, or took its process down
	probeLog  string
	done      chan struct{}
}

func newVerification(name string) verification {
	v := verification{File: name}
	file, path, err := inspect(name)
	if err == nil {
		v.request.File, v.seed, v.ticks, v.hasProbes = path, file.Setup.Seed, file.LastTick, file.Probes != replay.NoProbes
		return v
	}
	var solution replay.Solution
	switch problem := solution.UnmarshalText(pastedText(name, err)); {
	case problem == nil:
		v.request.Solution, v.seed, v.ticks = &solution, solution.Setup.Seed, solution.Ticks
	case errors.Is(problem, replay.ErrNotReplay) || errors.Is(problem, replay.ErrLimit):
		v.Error = strings.TrimPrefix(strings.TrimPrefix(err.Error(), "replay: "), name+": ")
	default:
		v.Error = strings.TrimPrefix(problem.Error(), "replay: ")
	}
	return v
}

// pastedText returns where a solution may be, given why an argument is not a replay.
func pastedText(name string, why error) []byte {
	info, err := os.Stat(name)
	if err != nil {
		return []byte(name)
	}
	if !errors.Is(why, replay.ErrNotReplay) || !info.Mode().IsRegular() || info.Size() > replay.MaxSolutionText {
		return nil
	}
	text, _ := os.ReadFile(name) // it has just been read, and why stands if that now fails
	return text
}

func (a *app) verify(ctx context.Context, pkg string, names []string, f *verifyFlags) error {
	var files []verification
	for _, name := range names {
		a.progress.show("reading %s", name)
		files = append(files, newVerification(name))
	}
	if slices.ContainsFunc(files, func(v verification) bool { return v.hasProbes }) {
		f.gameFlags = f.withProbes()
	}
	r, builds := &report.Report{}, []job.Peer{{}}
	var p *project
	if slices.ContainsFunc(files, func(v verification) bool { return v.Error == "" }) {
		var err error
		f.targets = f.on
		if p, builds[0], err = a.onHost(ctx, pkg, f.gameFlags); err != nil {
			return err
		}
		defer p.Close()
		peers, skipped, err := p.peers(ctx, f.peerFlags)
		if err != nil {
			return err
		}
		builds, r.Skipped, r.Warnings = append(builds, build.Peers(peers)...), skipped, p.Warnings
	}
	var all []*verification
	for _, file := range files {
		for i, peer := range builds {
			if v := file; i == 0 || v.Error == "" {
				v.peer, v.Target, v.done = peer, string(peer.Name), make(chan struct{})
				all = append(all, &v)
			}
		}
	}
	go a.runVerifications(ctx, p, all, f)
	return a.reportVerifications(ctx, r, all, f)
}

func (a *app) runVerifications(ctx context.Context, p *project, all []*verification, f *verifyFlags) {
	slots := make(chan struct{}, f.jobs)
	var finished atomic.Int64
	for i, v := range all {
		slots <- struct{}{}
		go func() {
			if v.Error == "" && ctx.Err() == nil {
				if f.verbose && v.hasProbes && !a.json {
					v.probeLog = filepath.Join(p.Temp, fmt.Sprint("probes", i))
				}
				v.run(ctx, p, func(at job.Position) {
					a.progress.show("%d of %d done; %s: tick %d of %d", finished.Load(), len(all), v.name(), min(at.Tick, v.ticks), v.ticks)
				})
			}
			a.progress.show("%d of %d done", finished.Add(1), len(all))
			close(v.done)
			<-slots
		}()
	}
}

func (v *verification) run(ctx context.Context, p *project, progress func(job.Position)) {
	request := v.request
	request.File, request.ProbeLog = pathFor(v.peer, request.File), pathFor(v.peer, v.probeLog)
	switch r, answer, err := p.askReplay(ctx, v.peer, job.Replay{Verify: &request}, progress); {
	case err != nil:
		v.Error = strings.TrimPrefix(err.Error(), "replay: ")
	case len(r.Findings) > 0:
		v.stopped = &r.Findings[0]
	default:
		v.Verdict = answer.Verdict
	}
}

func (v *verification) name() string {
	const longest = 120 // an argument may be a whole solution
	return strings.TrimSpace(fmt.Sprintf("%.*s %s", longest, strings.Join(strings.Fields(v.File), " "), v.peer.Where))
}
