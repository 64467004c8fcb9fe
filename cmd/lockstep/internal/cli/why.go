package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/why"
	"github.com/lockstep/lockstep/internal/harness/report"
)

type whyFlags struct {
	checkFlags
	reverseTies bool
	all         bool
	watch       string
	from, to    int64
}

func (a *app) whyCommand() *cobra.Command {
	var f whyFlags
	cmd := &cobra.Command{
		Use:   "why PKG [FILE]",
		Short: "Name the source line that makes a game diverge, and the cause",
		Long: `Why runs the checks, and traces what they find to a line. It follows the field back to where the two runs began to differ,
and confirms the line by making it give the same in both. The source is not changed.

FILE is a replay or a desync file. Its match is played in place of one of bots, on the CPUs that it names.`,
		Example: "  lockstep why ./game --on arm64\n  lockstep why ./game match.desync --report bug.html\n  lockstep why ./game --watch 'units[7].hp' --from 25 --to 30",
		Args:    arguments(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 2 && f.replay.file != "" {
				return errors.New("give the replay once: as FILE or with --replay")
			} else if len(args) == 2 {
				f.replay.file = args[1]
			}
			if f.watch == "" && (f.from != 0 || f.to != 0) {
				return errors.New("--from and --to need --watch")
			}
			if f.replay.file == "" && !cmd.Flags().Changed("ticks") {
				f.ticks = max(f.ticks, f.from, f.to)
			}
			r, err := a.why(cmd.Context(), args[0], &f, commandLine(cmd, "check", args[:1], []string{"report", "replay", "all", "reverse-ties"}, "--sealed"))
			if err != nil {
				return err
			}
			return a.print(r)
		},
	}
	f.add(cmd)
	cmd.Flags().BoolVar(&f.reverseTies, "reverse-ties", false, "also compare with a run whose unstable sorts order ties the other way, as a new Go release may")
	cmd.Flags().BoolVar(&f.all, "all", false, "go on until the game passes, and not just to three faults")
	cmd.Flags().StringVar(&f.watch, "watch", "", "list the writes to the field at this `path`, and check nothing")
	cmd.Flags().Int64Var(&f.from, "from", 0, "the first `tick` to watch (default 1)")
	cmd.Flags().Int64Var(&f.to, "to", 0, "the last `tick` to watch (default the match's last)")
	a.addPageFlag(cmd)
	return cmd
}

func (a *app) why(ctx context.Context, pkg string, f *whyFlags, sealedCheck string) (*report.Report, error) {
	c, err := a.prepareCheck(ctx, pkg, &f.checkFlags)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	if f.watch != "" {
		from, to := cmp.Or(f.from, 1), cmp.Or(f.to, c.request.Ticks)
		if from < 1 || to < from || to > c.request.Ticks {
			return nil, fmt.Errorf("cannot watch from tick %d to %d; the match has the ticks 1 to %d", from, to, c.request.Ticks)
		}
		return why.Watch(ctx, c.asCase(f), f.watch, from, to)
	}
	desync := c.addRecordedBuilds(ctx)
	c.request.Checkpoints = true
	r, err := c.run(ctx)
	if err != nil {
		return nil, err
	}
	if err := why.Explain(ctx, c.asCase(f), r, c.checkpoint); err != nil {
		return nil, err
	}
	if desync != nil && len(r.Findings) == 0 {
		why.LastWrites(ctx, c.asCase(f), desync)
		r.Findings, r.Error = []report.Finding{*desync}, ""
	} else {
		r.Desync = desync
	}
	c.adviseSealing(ctx, r, sealedCheck)
	return r, context.Cause(ctx)
}

func (c *checker) asCase(f *whyFlags) why.Case {
	request := c.request
	request.Checkpoints = false
	return why.Case{
		Workspace: c.Workspace, Request: request, Timeout: c.timeout, Reference: c.reference, Sides: c.sides,
		ReverseTies: f.reverseTies, All: f.all, Progress: c.progress.show,
	}
}
