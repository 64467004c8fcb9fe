package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/cover"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/search"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/why"
	"github.com/lockstep/lockstep/internal/harness/explore/track"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/harness/trial"
)

type exploreFlags struct {
	checks checkFlags
	search.Config
	memory int // in MiB
}

// Defaults and limits of a search.
const (
	defaultSearchTime   = time.Minute
	defaultSearchTicks  = 36_000
	maxSearchTicks      = track.MaxTicks / 2
	maxWorkers          = 256
	defaultWorkerMemory = 1024
	leastWorkerMemory   = 64
)

func (a *app) exploreCommand() *cobra.Command {
	var f exploreFlags
	cmd := &cobra.Command{
		Use:   "explore PKG",
		Short: "Play a game until it breaks, and give the shortest replay of each fault",
		Long: `Explore searches for the places that random inputs never reach. It keeps each moment that is new in some way, plays on from
those, and looks there for panics, hangs, a broken Invariant, and runs that differ. At the end it puts the matches that it has kept
through the other checks of lockstep check. Ctrl-C ends the search, and keeps what it has found.`,
		Example: "  lockstep explore ./game --for 10m\n  lockstep explore ./game --for 1h --corpus testdata/corpus --on arm64",
		Args:    arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.validate(cmd); err != nil {
				return err
			}
			c, err := a.prepareCheck(cmd.Context(), args[0], &f.checks)
			if err != nil {
				return err
			}
			defer c.Close()
			r, err := c.explore(cmd.Context(), f.Config)
			if err != nil {
				return err
			}
			for i := range r.Findings {
				c.addReplayCommands(cmd, args[0], &r.Findings[i])
			}
			return a.print(r)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.DurationVar(&f.For, "for", defaultSearchTime, "how long to search")
	flags.Int64Var(&f.Work, "work", 0, "search for this many `ticks` instead, which gives the same result each time")
	flags.StringVar(&f.Corpus, "corpus", "", "go on from the replays in this `folder`, and keep the search's own there")
	flags.StringArrayVar(&f.From, "from", nil, "also go on from this replay `file`")
	flags.Uint64Var(&f.checks.seed, "seed", trial.DefaultSeed, "the seed of the match and of the search")
	flags.IntVar(&f.checks.players, "players", trial.DefaultPlayers, "how many players")
	flags.StringVar(&f.checks.level, "level", "", "a `file` to give the game as Setup.Level")
	flags.IntVar(&f.MaxTicks, "ticks", defaultSearchTicks, "the longest match to play")
	flags.IntVar(&f.Workers, "workers", 0, "how many processes search (default one for each core)")
	flags.IntVar(&f.memory, "memory", 0, "how many `MiB` they may use together (default 1024 for each)")
	f.checks.peerFlags.add(flags)
	f.checks.gameFlags.add(flags)
	return cmd
}

func (f *exploreFlags) validate(cmd *cobra.Command) error {
	f.checks.ticks = trial.DefaultTicks
	if !cmd.Flags().Changed("workers") {
		f.Workers = min(runtime.GOMAXPROCS(0), maxWorkers)
		if f.memory > 0 {
			f.Workers = max(1, min(f.Workers, f.memory/leastWorkerMemory))
		}
	}
	if !cmd.Flags().Changed("memory") {
		f.memory = defaultWorkerMemory * f.Workers
	}
	switch {
	case f.For <= 0 || f.Work < 0 || f.Work == 0 && cmd.Flags().Changed("work"):
		return errors.New("--for and --work must be more than zero")
	case f.MaxTicks < 1 || f.MaxTicks > maxSearchTicks:
		return fmt.Errorf("--ticks must be from 1 to %d", maxSearchTicks)
	case f.Workers < 1 || f.Workers > maxWorkers:
		return fmt.Errorf("--workers must be from 1 to %d", maxWorkers)
	case f.memory < leastWorkerMemory*f.Workers:
		return fmt.Errorf("--memory must be at least %d MiB for each worker; give more, or fewer --workers", leastWorkerMemory)
	case f.Work > 0 && !cmd.Flags().Changed("for"):
		f.For = 0
	}
	f.WorkerMemory = min(f.memory/f.Workers, math.MaxInt>>20) << 20
	return nil
}

func (c *checker) explore(ctx context.Context, config search.Config) (*report.Report, error) {
	var err error
	c.progress.show("building %s to count what it runs", c.Game.Package)
	if config.Tally, err = cover.NewTally(ctx, c.Workspace); err != nil {
		return nil, err
	}
	side := c.hostSide()
	side.Variant.Rewritten, side.Variant.Explores = config.Tally.Rewritten, true
	if side, err = c.BuildSide(ctx, side); err != nil && strings.Contains(err.Error(), "undefined: lockstepHarness_.Explore") {
		return nil, errors.New("the library in the game's go.mod is too old to explore; " + updateLibrary)
	} else if err != nil {
		return nil, fmt.Errorf("the game does not build with its blocks counted:\n%w", err)
	}
	config.Program, config.Checks, config.Timeout = side.Program, c.request, c.timeout
	config.Progress, config.Outside, config.Explain = c.progress.show, c.tryOutside, c.lineOf
	// The first Ctrl-C ends the search, and a second one ends the command.
	defer context.AfterFunc(ctx, func() { signal.Reset(os.Interrupt) })()
	r, err := search.Run(ctx, config)
	if err != nil {
		return nil, err
	}
	r.Skipped, r.Warnings = append(r.Skipped, c.skipped...), append(r.Warnings, c.Warnings...)
	if len(r.Findings) == 0 && c.flags.refuseSkips(r) {
		r.Summary = "INCOMPLETE" + strings.TrimPrefix(r.Summary, "ok")
	}
	return r, nil
}

// lineOf returns the line that lockstep why confirms first for a replay, or "".
func (c *checker) lineOf(ctx context.Context, request job.Check) string {
	r, err := c.ask(ctx, request)
	if err != nil {
		return ""
	}
	sides := slices.DeleteFunc(slices.Clone(c.sides), func(side build.Side) bool {
		return !slices.ContainsFunc(request.Peers, func(p job.Peer) bool { return p.Name == side.Name })
	})
	asCase := why.Case{Workspace: c.Workspace, Request: request, Timeout: c.timeout, Reference: c.reference, Sides: sides, Progress: func(string, ...any) {}}
	if why.Explain(ctx, asCase, r, nil) != nil || len(r.Findings) == 0 || r.Findings[0].Confirmed == nil || !*r.Findings[0].Confirmed {
		return ""
	}
	return fmt.Sprint(r.Findings[0].File, ":", r.Findings[0].Line)
}
