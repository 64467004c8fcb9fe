package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

func (a *app) diffCommand() *cobra.Command {
	var f gameFlags
	cmd := &cobra.Command{
		Use:     "diff PKG A B",
		Short:   "Give the first inputs and the first fields at which two replays differ",
		Example: "  lockstep diff ./game mine.replay yours.replay",
		Args:    arguments(3, 3),
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := a.diff(cmd.Context(), args[0], [2]string(args[1:]), f)
			if err != nil {
				return err
			}
			r.Summary = fmt.Sprintf("ok %s: the same setup, inputs and states for %s, checksum %s", r.Game, report.Count(r.Ticks, "tick"), r.Checksum)
			return a.print(r)
		},
	}
	f.add(cmd.Flags())
	a.addPageFlag(cmd)
	return cmd
}

func (a *app) diff(ctx context.Context, pkg string, names [2]string, f gameFlags) (*report.Report, error) {
	request, last := job.Diff{Names: names, Illustrate: a.page != ""}, int64(0)
	for i, name := range names {
		file, path, err := inspect(name)
		if err != nil {
			return nil, err
		}
		request.Files[i], last = path, max(last, file.LastTick)
	}
	p, host, err := a.onHost(ctx, pkg, f)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	r, _, err := p.askReplay(ctx, host, job.Replay{Diff: &request}, a.progress.ticks(last))
	return r, err
}
