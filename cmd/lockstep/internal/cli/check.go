package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lockstep/lockstep/internal/harness/trial"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/cover"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

type checkFlags struct {
	gameFlags
	matchFlags
	peerFlags
	replay    replayFlag
	seeds     int
	duration  time.Duration
	cover     bool
	rulesFile string
	corpus    string
}

func (f *checkFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	f.matchFlags.add(flags)
	flags.IntVar(&f.seeds, "seeds", 0, "soak: check this many seeds, counting up from --seed")
	flags.DurationVar(&f.duration, "for", 0, "soak: go on to further seeds for this long")
	f.replay.add(flags)
	f.peerFlags.add(flags)
	f.gameFlags.add(flags)
}

func (a *app) checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check PKG",
		Short: "Give the first tick and field at which a game stops being deterministic",
		Long: `Check plays a match of bots in the package PKG, which declares a lockstep.Game, and compares every tick of:

  twin          two copies in one process
  process       a fresh process, with another time zone, environment and number of CPUs
  rollback      a run that goes ahead on wrong inputs and is restored
  saveload      a run that is saved and loaded into new games, and in a fresh process
  presentation  a run that is not headless, and is drawn
  outside       what reaches the state but is not an input, such as an option or a key, and side effects in Step`,
		Example: "  lockstep check ./game\n  lockstep check ./game --on all --for 10m",
		Args:    arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := a.prepareCheck(cmd.Context(), args[0], &f)
			if err != nil {
				return err
			}
			defer c.Close()
			r, err := c.runAndWriteRules(cmd.Context())
			if err != nil {
				return err
			}
			for i, found := range r.Findings {
				if found.Replay != "" {
					c.addReplayCommands(cmd, args[0], &r.Findings[i])
					continue
				}
				r.Findings[i].Reproduce = c.reproduce(cmd, "check", args, r.Findings[i])
				if r.Findings[i].Path != "" && r.Findings[i].Cause == "" {
					r.Findings[i].Next = c.reproduce(cmd, "why", args, r.Findings[i])
				}
			}
			c.adviseSealing(cmd.Context(), r, commandLine(cmd, "check", args, []string{"report", "write-rules"}, "--sealed"))
			return a.print(r)
		},
	}
	f.add(cmd)
	cmd.Flags().BoolVar(&f.cover, "cover", false, "list the simulation code that the run never reached")
	cmd.Flags().StringVar(&f.corpus, "corpus", "", "also check each replay in this `folder`, as lockstep explore keeps them")
	cmd.Flags().StringVar(&f.rulesFile, "write-rules", "", "write the rules that register the game's types to this Go `file` in its package")
	a.addPageFlag(cmd)
	return cmd
}

// checker is a game that has been built for the checks.
type checker struct {
	*project
	flags     *checkFlags
	request   job.Check
	reference build.Side   // the request's Self
	sides     []build.Side // and its Peers
	skipped   []report.Skip

	answer     job.Result      // the first, which is that of the checks
	checkpoint *job.Checkpoint // from the last run, if the request asks for one
}

// prepareCheck builds all that the flags ask for. The caller must Close the checker.
func (a *app) prepareCheck(ctx context.Context, pkg string, f *checkFlags) (*checker, error) {
	level, err := f.validate()
	if err != nil {
		return nil, err
	}
	if f.seeds < 0 || f.duration < 0 {
		return nil, errors.New("--seeds and --for cannot be negative")
	}
	request := job.Check{Ticks: f.ticks, Seed: f.seed, Seeds: f.seeds, For: f.duration, Players: f.players, Level: level, Illustrate: a.page != ""}
	if err := f.replay.apply(&request); err != nil {
		return nil, err
	}
	if f.corpus != "" {
		if request.Corpus, err = trial.ReadCorpus(f.corpus); err != nil {
			return nil, err
		}
	}
	request.Length, f.targets = request.Ticks, f.on
	p, err := a.open(ctx, pkg, f.gameFlags)
	if err != nil {
		return nil, err
	}
	c := &checker{project: p, flags: f, request: request, reference: p.hostSide()}
	if c.request.Self, err = p.host(ctx, nil); err == nil {
		c.reference.Program = c.request.Self
		c.request.Reads, err = p.EnvironmentReads(ctx)
	}
	if err == nil {
		c.sides, c.skipped, err = p.peers(ctx, f.peerFlags)
		c.request.Peers = build.Peers(c.sides)
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return c, nil
}

func (c *checker) run(ctx context.Context) (*report.Report, error) {
	r, err := c.ask(ctx, c.request)
	if err != nil {
		return nil, err
	}
	if err := c.checkOutside(ctx, r); err != nil {
		return nil, err
	}
	if c.flags.cover {
		if err := c.addCoverage(ctx, r); err != nil {
			return nil, err
		}
	}
	r.Skipped, r.Warnings = append(r.Skipped, c.skipped...), append(r.Warnings, c.Warnings...)
	for _, skip := range r.Skipped {
		if !slices.Contains(report.Local, skip.Check) && !slices.Contains([]report.Check{report.Cover, report.Seats, report.Outside, report.Corpus}, skip.Check) {
			r.Targets = append(r.Targets, report.Target{Name: skip.Check, How: "-", Checksum: "-", Result: "skipped"})
		}
	}
	if len(r.Findings) == 0 {
		c.flags.refuseSkips(r)
	}
	return r, nil
}

// ask runs the checks. If the game takes the whole process down, that is the finding.
func (c *checker) ask(ctx context.Context, request job.Check) (*report.Report, error) {
	result, err := request.Self.Run(ctx, job.Request{Timeout: c.timeout, Check: &request}, c.progress.watch(request.Ticks))
	crash, crashed := errors.AsType[*job.Crash](err)
	if c.checkpoint = result.Checkpoint; !crashed {
		if noteOldLibrary(request, &result); c.answer.Report == nil {
			c.answer = result
		}
		return result.Report, err
	}
	r := &report.Report{Game: c.Game.Package, Findings: []report.Finding{crash.Finding()}}
	if i := crash.At.Entry; i > 0 && i <= len(request.Corpus) {
		r.Findings[0].Replay = request.Corpus[i-1]
	}
	for _, check := range report.Local {
		if check != crash.At.Check {
			r.Skip(check, "the game ended the process, and the results with it")
		}
	}
	return r, nil
}

// addCoverage plays the same matches in a build of its own, since counting can change how floats are fused.
func (c *checker) addCoverage(ctx context.Context, r *report.Report) error {
	counter, err := cover.New(ctx, c.Workspace)
	if err != nil {
		return err
	}
	request := c.request
	request.Peers, request.Seeds, request.For, request.Only = nil, r.Seeds, 0, []report.Check{report.SaveLoad}
	if request.Self, err = c.host(ctx, counter.Rewritten); err != nil {
		return err
	}
	counted, err := c.ask(ctx, request)
	if err != nil {
		return err
	}
	if counted.Seeds == 0 {
		r.Skip(report.Cover, "the game ended the process")
		return nil
	}
	r.Coverage, err = counter.Result()
	return err
}

// reproduce writes the command that leads to one finding, without the soak or the other targets.
func (c *checker) reproduce(cmd *cobra.Command, name string, args []string, f report.Finding) string {
	var more []string
	if !cmd.Flags().Changed("replay") && (f.Seed != 1 || cmd.Flags().Changed("seed")) {
		more = []string{"--seed", fmt.Sprint(f.Seed)}
	}
	more = append(more, c.flagsOf(f.Check)...)
	return commandLine(cmd, name, args, []string{"seed", "seeds", "for", "on", "go", "against", "no-skip", "cover", "report", "write-rules", "corpus"}, more...)
}

// addReplayCommands writes the commands that lead from a finding's replay to the finding, and to its line.
func (c *checker) addReplayCommands(cmd *cobra.Command, pkg string, f *report.Finding) {
	var without []string
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"game", "tags", "no-fma", "sealed", "timeout"}, flag.Name) {
			without = append(without, flag.Name)
		}
	})
	file, more := report.ShortPath(f.Replay), c.flagsOf(f.Check)
	f.Reproduce = commandLine(cmd, "check", []string{pkg, "--replay", file}, without, more...)
	if f.Check != report.Invariant {
		f.Next = commandLine(cmd, "why", []string{pkg, file}, without, more...)
	}
}

// flagsOf returns the flags that choose the other build of a check, if it has one.
func (c *checker) flagsOf(check report.Check) []string {
	if i := slices.IndexFunc(c.sides, func(side build.Side) bool { return side.Name == check }); i >= 0 {
		return c.sides[i].Flags
	}
	return nil
}
