// Package worker takes replays from the queue, and sees to it that each gets exactly one verdict.
//
// A job leaves the queue only after its verdict is stored, and a verdict is stored only where there is none.
// Each try is written down before it begins, so a replay that takes its worker down is counted too.
package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lockstep/lockstep/internal/relay/store"
)

const (
	// MaxAttempts is how often a replay may fail to run before it is set aside.
	MaxAttempts = 3

	died      = "the worker died or lost NATS while it ran"
	pause     = time.Second
	maxReason = 4 << 10
)

// ErrUnfit is in an error of [Worker.Verify] that is no fault of the replay. It stops the worker, and the job goes back.
var ErrUnfit = errors.New("this worker cannot run replays")

// Worker verifies the replays of one version of one game.
type Worker struct {
	Store         *store.Store
	Game, Version string
	Name          string
	Jobs          int    // how many at once
	Dir           string // for the files
	Log           *slog.Logger

	// Verify re-runs a file. An error means that it could not be run to its end.
	Verify func(ctx context.Context, path string) (store.Verdict, error)
	// Published is told of each verdict that this worker stored.
	Published func(store.Verdict)

	// floor is held alone by a replay that may have killed a worker, so that it cannot get others blamed.
	floor sync.RWMutex
}

// Run works until the context ends, and then returns nil. It outlasts any outage of NATS.
func (w *Worker) Run(ctx context.Context) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var lanes sync.WaitGroup
	for lane := range w.Jobs {
		lanes.Go(func() {
			for path := filepath.Join(w.Dir, fmt.Sprint(lane, ".replay")); ctx.Err() == nil; rest(ctx) {
				if err := w.serve(ctx, path); errors.Is(err, ErrUnfit) {
					stop(err)
				} else if ctx.Err() == nil && !errors.Is(err, store.ErrOffline) {
					w.Log.Warn("the queue is interrupted", "error", err)
				}
			}
		})
	}
	lanes.Wait()
	if err := context.Cause(ctx); errors.Is(err, ErrUnfit) {
		return err
	}
	return nil
}

func rest(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(pause):
	}
}

// serve takes jobs until something fails.
func (w *Worker) serve(ctx context.Context, path string) error {
	queue, err := w.Store.Queue(ctx, w.Game, w.Version)
	for err == nil && ctx.Err() == nil {
		var job *store.Job
		if job, err = queue.Next(ctx); job != nil {
			err = w.handle(ctx, job, path)
		}
	}
	return err
}

func (w *Worker) handle(ctx context.Context, job *store.Job, path string) error {
	defer os.Remove(path) //nolint:errcheck // the next job overwrites it
	release := keepLease(job)
	settled, err := w.settle(ctx, job, path)
	if release(); !settled {
		job.Return(pause)
		return err
	}
	return job.Done(context.WithoutCancel(ctx))
}

func keepLease(job *store.Job) (release func()) {
	stop, renewal := make(chan struct{}), time.NewTicker(store.Lease/5)
	go func() {
		for {
			select {
			case <-renewal.C:
				job.Extend()
			case <-stop:
				return
			}
		}
	}()
	return func() { stop <- struct{}{} }
}

// settle reports whether the job now has a verdict.
func (w *Worker) settle(ctx context.Context, job *store.Job, path string) (bool, error) {
	if _, err := w.Store.Verdict(ctx, job.ID); !errors.Is(err, store.ErrNotFound) {
		return err == nil, err
	}
	failures, err := w.Store.Attempts(ctx, job.ID)
	if err != nil {
		return false, err
	}
	if len(failures) >= MaxAttempts {
		reason := fmt.Sprintf("%d tries failed: %s", len(failures), strings.Join(slices.Compact(failures), "; "))
		return w.publish(ctx, job, store.Verdict{Status: store.SetAside, Reason: reason})
	}
	if err := w.Store.GetFile(ctx, job.ID, path); errors.Is(err, store.ErrNotFound) {
		return w.publish(ctx, job, store.Verdict{Status: store.SetAside, Reason: "the replay expired before a worker came; raise --retention, or add workers"})
	} else if err != nil {
		return false, err
	}
	verdict, err := w.attempt(ctx, job.ID, path, failures)
	if verdict == nil {
		return false, err
	}
	return w.publish(ctx, job, *verdict)
}

// attempt returns no verdict if the replay failed to run, which it has then written down.
func (w *Worker) attempt(ctx context.Context, id, path string, failures []string) (*store.Verdict, error) {
	floor := w.floor.RLocker()
	if slices.Contains(failures, died) {
		floor = &w.floor
	}
	floor.Lock()
	defer floor.Unlock()
	if err := w.Store.PutAttempts(ctx, id, append(failures, died)); err != nil {
		return nil, err
	}
	verdict, err := w.Verify(ctx, path)
	switch {
	case err == nil:
		return &verdict, nil
	case ctx.Err() == nil && !errors.Is(err, ErrUnfit):
		w.Log.Warn("a replay failed to run", "id", id, "try", len(failures)+1, "error", err)
		failures, err = append(failures, shorten(err.Error())), nil
	}
	// A try that was called off is not counted.
	return nil, errors.Join(err, w.Store.PutAttempts(context.WithoutCancel(ctx), id, failures))
}

// publish waits out an outage, so that the work is not done twice.
func (w *Worker) publish(ctx context.Context, job *store.Job, v store.Verdict) (bool, error) {
	v.Entry, v.Worker, v.Reason = job.Entry, w.Name, shorten(v.Reason)
	for ; ; rest(ctx) {
		switch err := w.Store.PutVerdict(context.WithoutCancel(ctx), v); {
		case err == nil:
			w.Published(v)
			return true, nil
		case errors.Is(err, store.ErrConflict):
			return true, nil
		case ctx.Err() != nil || !errors.Is(err, store.ErrOffline):
			return false, err
		}
	}
}

func shorten(text string) string { return strings.ToValidUTF8(text[:min(len(text), maxReason)], "") }
