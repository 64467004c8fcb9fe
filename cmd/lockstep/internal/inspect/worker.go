package inspect

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/wasi"
	"github.com/lockstep/lockstep/internal/harness/inspect/talk"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// A worker is a process of the game that answers questions. One that has crashed is started again by the next question.
type worker struct {
	ctx     context.Context // ends the process
	program job.Program
	timeout time.Duration
	noLoads *atomic.Bool

	mu      sync.Mutex
	process *process
}

type process struct {
	questions, answers *os.File
	reader             *bufio.Reader
	kill               context.CancelFunc
	ended              chan struct{}
	err                error
}

// stopped is the error for a game that has panicked or hung.
type stopped struct{ report.Finding }

func (s *stopped) Error() string { return s.Message }

// ask may return an answer along with a *stopped.
func (w *worker) ask(q talk.Question) (*talk.Answer, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.process != nil && w.process.hasEnded() {
		w.end()
	}
	if w.process == nil {
		if err := w.start(); err != nil {
			return nil, err
		}
	}
	q.File, q.NoLoads = w.pathOf(q.File), w.noLoads.Load()
	p := w.process
	_ = json.NewEncoder(p.questions).Encode(q) // if the process has gone, its end says why
	a, err := talk.Read(p.reader)
	switch {
	case err != nil:
		w.end()
		if crash, crashed := errors.AsType[*job.Crash](p.err); crashed {
			return nil, &stopped{crash.Finding()}
		} else if p.err != nil {
			err = p.err
		}
		return nil, err
	case a.Last:
		w.end()
	}
	if a.Stop != nil {
		return a, &stopped{*a.Stop}
	} else if a.Error != "" {
		return nil, errors.New(a.Error)
	}
	return a, nil
}

func (w *worker) pathOf(path string) string {
	if w.program.Wasm {
		return wasi.GuestPath(path)
	}
	return path
}

// A WebAssembly build cannot interrupt itself, so it is stopped from outside after this many timeouts.
const stallTimeouts = 6

func (w *worker) start() error {
	if err := context.Cause(w.ctx); err != nil {
		return err
	}
	stdin, questions, err := os.Pipe()
	if err != nil {
		return err
	}
	answers, stdout, err := os.Pipe()
	if err != nil {
		return errors.Join(err, stdin.Close(), questions.Close())
	}
	watch := job.Watch{Stdin: stdin, Stdout: stdout}
	if w.program.Wasm {
		watch.Stall = stallTimeouts * w.timeout * time.Duration(max(1, w.program.Slowdown))
	}
	ctx, kill := context.WithCancel(w.ctx)
	p := &process{questions: questions, answers: answers, reader: bufio.NewReader(answers), kill: kill, ended: make(chan struct{})}
	go func() {
		defer close(p.ended)
		_, p.err = w.program.Run(ctx, job.Request{Timeout: w.timeout}, watch)
		_, _ = stdin.Close(), stdout.Close() // which wakes a reader
	}()
	w.process = p
	return nil
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// farewell is how long a process has to end by itself once there are no more questions.
const farewell = 5 * time.Second

func (w *worker) end() {
	p := w.process
	if p == nil {
		return
	}
	w.process = nil
	_ = p.questions.Close() // pipes have nothing to lose
	timer := time.AfterFunc(farewell, p.kill)
	<-p.ended
	timer.Stop()
	p.kill()
	_ = p.answers.Close()
}

// close waits for the process to end.
func (w *worker) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.end()
}
