package job

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lockstep/lockstep/internal/harness/report"
)

// Program says how to start a worker.
type Program struct {
	Args []string
	Env  []string // nil for this process's own
	More []string // added to Env
	Dir  string   // empty for this process's own
	Temp string   // where its directory is made; empty for the usual place
	// Slowdown is how many times longer than on the host its calls may take. 0 means 1.
	Slowdown int
	Wasm     bool // it sees the files by other paths, and cannot interrupt itself or start a process
	OneCPU   bool // where the system allows it
}

// Crash is the error for a worker that died, or had to be killed, after it had begun to run the game.
type Crash struct {
	At      Position
	Problem string // such as "panics"
	Detail  string // such as the panic's value
	Stack   []report.Frame
}

func (c *Crash) Error() string { return c.Finding().Message }

// Finding describes the crash.
func (c *Crash) Finding() report.Finding {
	f := report.Finding{
		Check: c.At.Check, Seed: c.At.Seed, Tick: c.At.Tick,
		Message: fmt.Sprintf("%s %s at tick %d", c.At.Hook, c.Problem, c.At.Tick),
	}
	if c.Detail != "" {
		f.Message += ": " + c.Detail
	}
	f.SetStack(c.Stack)
	return f
}

// Watch is how a parent follows a worker. The zero Watch does nothing.
type Watch struct {
	Progress func(Position)
	// Stall is how long the position may stay the same. It is for workers that cannot interrupt themselves.
	Stall time.Duration
	// Stdin and Stdout are the worker's, if they are set.
	Stdin  io.Reader
	Stdout io.Writer
}

const pollInterval = 100 * time.Millisecond

// Run starts the program, waits for it, and returns its answer.
func (p Program) Run(ctx context.Context, request Request, watch Watch) (Result, error) {
	dir, err := os.MkdirTemp(p.Temp, "lockstep-job-")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // nothing depends on it
	request.Protocol, request.Timeout = protocol, request.Timeout*time.Duration(max(1, p.Slowdown))
	if err := writeJSON(filepath.Join(dir, requestFile), request); err != nil {
		return Result{}, err
	}

	var output tail
	cmd := exec.CommandContext(ctx, p.Args[0], p.Args[1:]...)
	if cmd.Dir, cmd.Env = p.Dir, p.Env; p.Env == nil {
		cmd.Env = os.Environ()
	}
	cmd.Env, cmd.Stderr, cmd.WaitDelay = slices.Concat(cmd.Env, p.More, []string{DirVariable + "=" + dir, "GOTRACEBACK=single"}), &output, time.Second
	cmd.Stdin, cmd.Stdout = watch.Stdin, watch.Stdout
	stalled, exit := wait(cmd, p.OneCPU, dir, watch)

	var result Result
	switch at, started := readPosition(dir); {
	case ctx.Err() != nil:
		return result, context.Cause(ctx)
	case readJSON(filepath.Join(dir, resultFile), &result) == nil:
		if result.Error != "" {
			return result, errors.New(result.Error)
		}
		return result, nil
	case stalled && started:
		return result, &Crash{At: at, Problem: report.DidNotReturn}
	case started:
		return result, explainCrash(at, exit, string(output.text))
	}
	return result, fmt.Errorf("the game's program stopped before any of its hooks ran (%v), so the fault is in a package's init or in how it is run:\n%s",
		orExited(exit), strings.TrimSpace(string(output.text)))
}

func wait(cmd *exec.Cmd, oneCPU bool, dir string, watch Watch) (stalled bool, exit error) {
	done := make(chan error, 1)
	started := make(chan error, 1)
	go func() {
		err := start(cmd, oneCPU)
		if started <- err; err == nil {
			done <- cmd.Wait()
		}
	}()
	if err := <-started; err != nil {
		return false, err
	}
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	last, since := Position{}, time.Now()
	for {
		select {
		case exit := <-done:
			return stalled, exit
		case now := <-ticker.C:
			if at, ok := readPosition(dir); ok && at != last {
				if last, since = at, now; watch.Progress != nil {
					watch.Progress(at)
				}
			} else if watch.Stall > 0 && now.Sub(since) > watch.Stall {
				stalled = true
				_ = cmd.Process.Kill() // it may have just ended
			}
		}
	}
}

func orExited(exit error) string {
	if exit == nil {
		return "exit status 0"
	}
	return exit.Error()
}

var (
	fatalLine    = regexp.MustCompile(`(?m)^(?:fatal error|panic): .*$`)
	runningStack = regexp.MustCompile(`(?s)\ngoroutine \d+ [^\n]*\[running[^\n]*\n(.*?)(?:\n\n|$)`)
)

func explainCrash(at Position, exit error, output string) *Crash {
	crash := &Crash{At: at, Problem: "ended the process", Detail: orExited(exit)}
	if line := fatalLine.FindStringIndex(output); line != nil {
		crash.Problem, crash.Detail = "crashed the process", output[line[0]:line[1]]
		if stack := runningStack.FindStringSubmatch(output[line[0]:]); stack != nil {
			crash.Stack = report.ParseStack(stack[1])
		}
	} else if lines := strings.Split(strings.TrimSpace(output), "\n"); lines[0] != "" {
		crash.Detail += ", after printing " + lines[len(lines)-1]
	}
	return crash
}

// tail keeps the end of what a worker prints, however much that is.
type tail struct{ text []byte }

const tailSize = 256 << 10

func (t *tail) Write(p []byte) (int, error) {
	if t.text = append(t.text, p...); len(t.text) > 2*tailSize {
		t.text = append(t.text[:0], t.text[len(t.text)-tailSize:]...)
	}
	return len(p), nil
}
