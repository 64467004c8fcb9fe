package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/sealing"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/sealer"
	"github.com/lockstep/lockstep/internal/plain"
)

const sealedHelp = `It takes the flags and arguments of go %s, and heeds GOOS and GOARCH. All that a game can reach is rewritten on its way
to the compiler, dependencies too: callbacks and package variables become state, map loops get an order, arithmetic gives
the same bits everywhere, and the hooks see the match's clock and random stream. No source file is changed.

  --explain   list every place that was rewritten, and why`

// goCommand stands in for one of the go command's own.
func (a *app) goCommand(verb, usage, short string) *cobra.Command {
	return &cobra.Command{
		Use: verb + " [--explain] " + usage, Short: short, Long: short + ".\n\n" + fmt.Sprintf(sealedHelp, verb),
		DisableFlagParsing: true, DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			c := build.NewCommand(verb, args)
			if c.WantsHelp() {
				return cmd.Help()
			}
			defer c.Close()
			return a.runSealed(cmd.Context(), c, verb)
		},
	}
}

func (a *app) sealedCommands() []*cobra.Command {
	return []*cobra.Command{
		a.goCommand("build", "[build flags] [packages]", "Compile a sealed program, whose game is deterministic with no change to its source"),
		a.goCommand("run", "[build flags] package [arguments]", "Compile and run a sealed program"),
		a.goCommand("test", "[build and test flags] [packages]", "Test packages in sealed form"),
	}
}

func (a *app) runSealed(ctx context.Context, c *build.Command, verb string) error {
	a.progress.show("sealing")
	args, plan, err := c.Prepare(ctx)
	a.progress.clear()
	if obstacles, found := errors.AsType[*sealing.Obstacles](err); found {
		a.status = exitFindings
		complain(a.stderr, obstacles.Error())
		return nil
	} else if err != nil {
		return err
	}
	for _, warning := range plan.Warnings {
		complain(a.stderr, "warning: "+warning)
	}
	switch {
	case c.Explains() && verb == "build":
		explain(a.stdout, plan.Changes)
	case c.Explains(): // standard output is the program's
		explain(a.stderr, plan.Changes)
	}
	return a.runInstead(exec.CommandContext(ctx, "go", args...))
}

func explain(w io.Writer, changes []sealer.Change) {
	for _, c := range changes {
		fmt.Fprint(w, plain.Lines(fmt.Sprintf("%s:%d:%d: %s: %s\n", sealing.Short(c.File), c.Line, c.Column, c.Cause, c.Says)))
	}
}
