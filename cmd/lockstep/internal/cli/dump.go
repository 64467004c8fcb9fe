package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/plain"
)

func (a *app) dumpCommand() *cobra.Command {
	var f gameFlags
	var tick int64
	cmd := &cobra.Command{
		Use:     "dump PKG FILE",
		Short:   "Print the state of a replay at a tick, one field a line",
		Example: "  lockstep dump ./game match.replay --tick 30",
		Args:    arguments(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, path, err := inspect(args[1])
			if err != nil {
				return err
			}
			if !cmd.Flags().Changed("tick") {
				tick = file.LastTick
			}
			if tick < file.FirstTick || tick > file.LastTick {
				return fmt.Errorf("--tick must be from %d to %d, which is what %s holds", file.FirstTick, file.LastTick, args[1])
			}
			return a.dump(cmd.Context(), args[0], f, job.Dump{File: path, Tick: tick}, file.Complete)
		},
	}
	cmd.Flags().Int64Var(&tick, "tick", 0, "the tick to show (default: the last)")
	f.add(cmd.Flags())
	return cmd
}

func (a *app) dump(ctx context.Context, pkg string, f gameFlags, request job.Dump, complete bool) error {
	p, host, err := a.onHost(ctx, pkg, f)
	if err != nil {
		return err
	}
	defer p.Close()
	request.Output = filepath.Join(p.Temp, "dump")
	r, _, err := p.askReplay(ctx, host, job.Replay{Dump: &request}, a.progress.ticks(request.Tick))
	if err != nil {
		return err
	}
	dump, err := os.Open(request.Output)
	if err != nil && len(r.Findings) > 0 {
		return a.print(r) // the game stopped on the way
	} else if err != nil {
		return err
	}
	defer dump.Close() //nolint:errcheck // it is only read
	if !complete {
		r.Warn("the replay is incomplete")
	}
	var text []byte
	if a.progress.clear(); a.json {
		text, err = io.ReadAll(dump)
	} else {
		err = printLines(a.stdout, dump, plain.Lines)
		for _, f := range r.Findings {
			r.Warn(f.Message) // on standard error, so that the dump can be piped
		}
	}
	return errors.Join(err, a.conclude(r, struct {
		*report.Report
		Tick int64  `json:"tick"`
		Dump string `json:"dump"`
	}{r, request.Tick, string(text)}, ""))
}
