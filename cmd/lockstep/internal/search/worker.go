package search

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/lockstep/lockstep/internal/harness/explore"
	"github.com/lockstep/lockstep/internal/harness/explore/track"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// worker is one process of the search, and after a crash the one that takes its place.
type worker struct {
	box     explore.Mailbox
	program job.Program
	request job.Request
	ended   chan exit // nil while no process runs

	mu   sync.Mutex
	last explore.Status
}

type exit struct {
	job.Result
	err error
}

// outcome is a yield, or a crash with the match that led to it.
type outcome struct {
	job.Yield
	crash         *report.Finding
	path          track.Path
	first, fences []int
}

func (s *search) request() job.Request {
	return job.Request{Timeout: s.Timeout, Explore: &job.Explore{Setups: s.setups, Blocks: s.Tally.Blocks, Comparisons: s.Tally.Comparisons, Unordered: s.Tally.Unordered, Words: s.Tally.Words}}
}

func (s *search) newWorker(index int) *worker {
	w := &worker{box: explore.Mailbox{Dir: s.dir, Worker: index}, program: s.Program, request: s.request()}
	w.request.Explore.Search = &job.Search{Dir: s.dir, Worker: index, Seed: s.Checks.Seed, MaxTicks: s.MaxTicks, Memory: s.WorkerMemory}
	return w
}

func (w *worker) isNew() bool { return w.ended == nil }

func (w *worker) wait() {
	if w.ended != nil {
		<-w.ended
	}
}

const yieldInterval = 2 * time.Millisecond

// work plays one round. It is cut short when until ends, and the process is killed when alive does.
func (w *worker) work(alive, until context.Context, round int, order job.Order) (o outcome, err error) {
	defer w.setStatus(explore.Status{})
	if err := explore.Post(w.box, explore.OrderLetter, order); err != nil {
		return o, err
	}
	if w.isNew() {
		w.request.Explore.Search.FirstRound, w.ended = round, make(chan exit, 1)
		go func(ended chan<- exit) {
			result, err := w.program.Run(alive, w.request, job.Watch{})
			ended <- exit{result, err}
		}(w.ended)
	}
	ticker := time.NewTicker(yieldInterval)
	defer ticker.Stop()
	for stop := until.Done(); ; {
		select {
		case <-stop:
			stop, err = nil, explore.Post(w.box, explore.StopLetter, true)
		case end := <-w.ended:
			w.ended = nil
			return w.explain(end, order)
		case <-ticker.C:
			var arrived bool
			if arrived, err = explore.Collect(w.box, explore.YieldLetter, &o.Yield); arrived {
				return o, err
			}
		}
		if err != nil {
			return o, err
		}
	}
}

func (w *worker) explain(end exit, order job.Order) (o outcome, err error) {
	switch crash, crashed := errors.AsType[*job.Crash](end.err); {
	case crashed:
		crash.At.Hook = report.Step
		o.crash = new(crash.Finding())
	case end.err != nil:
		return o, end.err
	case end.Verdict != nil && end.Verdict.Stopped != nil:
		o.crash = end.Verdict.Stopped
	default:
		return o, fmt.Errorf("worker %d ended with no reason", w.box.Worker)
	}
	o.path, o.first = w.box.LastWords()
	o.fences = order.Fences
	_, err = explore.Collect(w.box, explore.GameLetter, &o.Game)
	return o, err
}

func (w *worker) setStatus(status explore.Status) {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, _ = explore.Collect(w.box, explore.StatusLetter, &w.last) // one that is left is of the round that has ended
	w.last = status
}

func (w *worker) status() explore.Status {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, _ = explore.Collect(w.box, explore.StatusLetter, &w.last) // it is only for show
	return w.last
}
