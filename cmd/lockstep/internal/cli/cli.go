// Package cli is the lockstep command: its flags, its output and its exit status.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/signal"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/wasi"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/plain"
	"github.com/lockstep/lockstep/internal/usage"
)

// The exit statuses.
const (
	exitClean    = 0
	exitFindings = 1
	exitFailed   = 2
)

// app is one run of the command.
type app struct {
	stdout, stderr io.Writer
	json           bool
	progress       *progress
	status         int

	format      string
	annotations io.Writer // standard output with no guard, under --format github

	page, command string // the file that --report names, and the command line to show in it
}

// Run runs the command and returns its exit status.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	args = plain.Arguments(args)
	a := &app{stdout: stdout, stderr: stderr, progress: newProgress(stderr)}
	root := &cobra.Command{
		Use:           "lockstep",
		Short:         "Find out whether a Go game is deterministic, and where it is not",
		Long:          "Find out whether a Go game is deterministic, and where it is not.\n\nExit status: 0 nothing found, 1 findings, 2 could not run.",
		Version:       version(),
		SilenceErrors: true, SilenceUsage: true,
	}
	root.PersistentPreRunE = func(cmd *cobra.Command, own []string) error {
		if err := a.handOverIfOld(cmd, own, args); err != nil {
			return err
		}
		return a.applyFormat()
	}
	usage.Simplify(root)
	root.PersistentFlags().StringVar(&a.format, "format", "", "the `kind` of output: text (the default), json, or github for text with annotations")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "write one JSON object to standard output")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(a.checkCommand(), a.whyCommand(), a.exploreCommand())
	root.AddCommand(a.recordCommand(), a.verifyCommand(), a.upgradeCommand(), a.dumpCommand(), a.diffCommand(), a.benchCommand())
	root.AddCommand(a.inspectCommand())
	root.AddCommand(a.vetCommand(), a.initCommand())
	root.AddCommand(a.sealedCommands()...)
	root.AddCommand(a.nettestCommand())
	root.AddCommand(a.wasmCommand())
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if a.progress.clear(); err == nil || errors.Is(err, errHandedOver) {
		return a.status
	}
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	complain(a.stderr, err.Error())
	a.annotateFailure(err.Error())
	// A mistake in another flag can stop the parser before it reaches this one.
	if a.json || slices.Contains(args, "--json") {
		failed := report.Report{Error: err.Error()}
		failed.Finish()
		_ = a.writeJSON(failed) // the status says it all the same
	}
	return exitFailed
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "(unknown)"
}

// wasmCommand lets a harness start a WebAssembly build as it starts any other.
func (a *app) wasmCommand() *cobra.Command {
	return &cobra.Command{
		Use: "run-wasm SCRATCH PROGRAM [ARG...]", Hidden: true, DisableFlagParsing: true, Args: cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			signal.Reset() // wazero does not heed a context while the program runs, so Ctrl-C must end the process
			job.EndWithParent()
			a.status, err = wasi.Run(cmd.Context(), args[0], args[1:])
			return err
		},
	}
}

// arguments checks their number, and explains a mistake with the command's usage line.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}
