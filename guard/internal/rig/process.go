// Package rig builds and runs programs for the guards. It needs Linux.
package rig

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience allows for a cold build under Wine on a busy machine.
const patience = 10 * time.Minute

// Program is a command line to add arguments to.
type Program struct {
	Args []string
	Dir  string
	Env  []string // added to the test's own
}

// In returns the program with another working directory.
func (p Program) In(dir string) Program {
	p.Dir = dir
	return p
}

// With returns the program with more arguments.
func (p Program) With(args ...string) Program {
	p.Args = append(p.Args[:len(p.Args):len(p.Args)], args...)
	return p
}

// Run returns the standard output of a run that must succeed.
func (p Program) Run(t *testing.T, args ...string) string {
	t.Helper()
	return p.Start(t, args...).Exits(0)
}

// Process is a running program. It ends with the test at the latest.
type Process struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr string // paths; Wine's services would hold a pipe open
	done           chan struct{}
}

// Start starts the program.
func (p Program) Start(t *testing.T, args ...string) *Process {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	cmd := exec.CommandContext(ctx, p.Args[0], p.With(args...).Args[1:]...)
	cmd.Dir, cmd.Env = p.Dir, append(os.Environ(), p.Env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	dir := t.TempDir()
	stdout, stderr := Must(os.Create(filepath.Join(dir, "stdout"))), Must(os.Create(filepath.Join(dir, "stderr")))
	cmd.Stdout, cmd.Stderr = stdout, stderr
	process := &Process{t, cmd, stdout.Name(), stderr.Name(), make(chan struct{})}
	if err := cmd.Start(); err != nil {
		cancel()
		t.Fatal(err)
	}
	go func() {
		defer close(process.done)
		defer cancel()
		_ = cmd.Wait() // the status is in ProcessState
		_, _ = stdout.Close(), stderr.Close()
	}()
	t.Cleanup(process.Kill)
	return process
}

func (p *Process) fail(what string) {
	p.t.Helper()
	p.t.Fatalf("%s: %s\n%s%s", strings.Join(p.cmd.Args, " "), what, Read(p.stdout), Read(p.stderr))
}

// Lines waits until the program has printed n lines, and returns them.
func (p *Process) Lines(n int) []string {
	p.t.Helper()
	for exited := false; ; {
		if lines := strings.Split(Read(p.stdout), "\n"); len(lines) > n {
			return lines[:n]
		}
		if exited {
			p.fail("it ended too soon, with " + p.cmd.ProcessState.String())
		}
		select {
		case <-p.done:
			exited = true
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// Exits waits for the end, which must have the status, and returns the standard output.
func (p *Process) Exits(status int) string {
	p.t.Helper()
	<-p.done
	if p.cmd.ProcessState.ExitCode() != status {
		p.fail(p.cmd.ProcessState.String())
	}
	return Read(p.stdout)
}

// Fails waits for the end, which must be a failure with a phrase in its standard error.
func (p *Process) Fails(phrase string) {
	p.t.Helper()
	if p.Exits(1); !strings.Contains(Read(p.stderr), phrase) {
		p.fail("no mention of " + phrase)
	}
}

// Stop ends a server in good order.
func (p *Process) Stop() {
	p.t.Helper()
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // Exits tells if it had ended badly
	p.Exits(0)
}

// Kill ends the program as a crash does.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // it may have exited
	<-p.done
}

// Must panics on an error.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Read returns a file's text.
func Read(path string) string { return string(Must(os.ReadFile(path))) }
