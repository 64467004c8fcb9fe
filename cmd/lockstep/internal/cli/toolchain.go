package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/toolchain"
	"github.com/lockstep/lockstep/internal/harness/job"
)

// rebuiltVariable marks a run that an older build of the command has started.
const rebuiltVariable = "LOCKSTEP_REBUILT"

// errHandedOver ends a run whose work was done by another build of the command.
var errHandedOver = errors.New("handed over")

// handOverIfOld has a new build of the command do the work, if the game's Go is newer than the one that built this.
// Source and compiled packages are read with the standard library's own parser and type checker, which know no later Go.
func (a *app) handOverIfOld(cmd *cobra.Command, args, commandLine []string) error {
	dir := "."
	if strings.Contains(cmd.Use, " PKG") {
		if info, err := os.Stat(args[0]); err == nil && info.IsDir() {
			dir = args[0]
		}
	} else if !slices.Contains([]string{"vet", "build", "run", "test"}, cmd.Name()) {
		return nil
	}
	if os.Getenv(rebuiltVariable) != "" {
		job.EndWithParent()
		return nil
	}
	ctx := cmd.Context()
	newer, found := toolchain.Newer(ctx, dir)
	if !found {
		return nil
	}
	temp, err := os.MkdirTemp("", "lockstep-")
	if err != nil {
		return fmt.Errorf("cannot make a scratch directory: %w; set TMPDIR to one that can be written", err)
	}
	defer os.RemoveAll(temp) //nolint:errcheck // a leftover there harms nothing
	a.progress.show("building this command with %s", newer.Version)
	program, err := newer.BuildCommand(ctx, temp)
	if a.progress.clear(); err != nil {
		return fmt.Errorf("this command was built with %s, so it cannot read a game that is built with %s, and it could not build itself again: %w\n"+
			"With %[2]s, run: %[4]s", runtime.Version(), newer.Version, err, toolchain.InstallCommand())
	}
	return a.handOver(ctx, program, commandLine)
}

func (a *app) handOver(ctx context.Context, program string, args []string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Args[0] = os.Args[0] // for the hints
	cmd.Env = append(os.Environ(), rebuiltVariable+"=1")
	return a.runInstead(cmd)
}

// runInstead gives a program this command's streams, and takes its exit status.
func (a *app) runInstead(cmd *exec.Cmd) error {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, a.stdout, a.stderr
	// It needs time to remove its scratch directory. On Windows it has had the Ctrl-C too, and this signal fails.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, time.Minute
	err := job.RunChild(cmd)
	if cmd.ProcessState == nil || !cmd.ProcessState.Exited() {
		return err
	}
	a.status = cmd.ProcessState.ExitCode()
	return errHandedOver
}
