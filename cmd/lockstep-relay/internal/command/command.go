// Package command is the flags, output and exit status of lockstep-relay.
package command

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lockstep/lockstep/internal/plain"
	"github.com/lockstep/lockstep/internal/usage"
)

const (
	exitFailed     = 2
	variablePrefix = "LOCKSTEP_RELAY_"
)

// Run runs the command, and returns the status to exit with.
func Run(args []string, stdout, stderr io.Writer) int {
	root := serveCommand()
	root.AddCommand(passCommand(), submitCommand(), listCommand(), fetchCommand(), verdictsCommand(), retryCommand())
	root.Version, root.SilenceErrors, root.SilenceUsage = "(unknown)", true, true
	if info, ok := debug.ReadBuildInfo(); ok {
		root.Version = info.Main.Version
	}
	root.CompletionOptions.DisableDefaultCmd = true
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error { return readEnvironment(cmd.Flags()) }
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	usage.Simplify(root)
	root.SetArgs(plain.Arguments(args))
	root.SetOut(stdout)
	root.SetErr(stderr)
	ctx, stop := untilSignal(context.Background())
	defer stop()
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(stderr, "lockstep-relay:", plain.Line(strings.ReplaceAll(err.Error(), "\n", "; ")))
		return exitFailed
	}
	return 0
}

func untilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}

// readEnvironment gives each flag that is not on the command line the value of its variable.
func readEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(f *pflag.Flag) {
		name := variablePrefix + strings.ToUpper(strings.ReplaceAll(f.Name, "-", "_"))
		// A variable named ..._VERSION is far more likely to pin a release than to ask for this flag.
		if value := os.Getenv(name); value != "" && !f.Changed && f.Name != "version" {
			if problem := flags.Set(f.Name, value); problem != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", name, problem))
			}
		}
	})
	return err
}

func printJSON(cmd *cobra.Command, v any) error { return json.NewEncoder(cmd.OutOrStdout()).Encode(v) }
