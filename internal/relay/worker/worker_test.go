package worker_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/internal/relay/store"
	"github.com/lockstep/lockstep/internal/relay/worker"
	"github.com/lockstep/lockstep/replay"
)

// queue is a NATS with one job in it.
type queue struct {
	*store.Store
	t        *testing.T
	id       string
	stopNATS func()
	resume   func()
}

func newQueue(t *testing.T) *queue {
	t.Parallel()
	dir, path := t.TempDir(), filepath.Join(t.TempDir(), "job")
	url, stop := relaytest.NATS(t, dir, "")
	q := &queue{relaytest.Store(t, url, &store.Layout{Replicas: 1, Retention: time.Hour, MaxBytes: -1}), t, store.Digest("job"), stop, func() { relaytest.NATS(t, dir, url) }}
	if err := errors.Join(os.WriteFile(path, []byte("job"), 0o600), q.PutFile(t.Context(), store.Entry{ID: q.id, Game: "g"}, path)); err != nil {
		t.Fatal(err)
	}
	return q
}

// work runs a worker until it has published a verdict, or stops.
func (q *queue) work(verify func(stop func()) error) (published store.Verdict, err error) {
	ctx, stop := context.WithTimeout(q.t.Context(), time.Minute)
	defer stop()
	w := &worker.Worker{
		Store: q.Store, Game: "g", Jobs: 2, Dir: q.t.TempDir(), Log: relaytest.Quiet,
		Verify: func(context.Context, string) (store.Verdict, error) {
			return store.Verdict{Status: replay.Verified}, verify(stop)
		},
		Published: func(v store.Verdict) {
			published = v
			stop()
		},
	}
	err = w.Run(ctx)
	return published, err
}

func passes(func()) error { return nil }

func TestAReplayThatKeepsFailingIsSetAsideAndCanBeRetried(t *testing.T) {
	q := newQueue(t)
	var runs atomic.Int32
	v, _ := q.work(func(func()) error {
		runs.Add(1)
		return errors.New("it blew up")
	})
	if v.Status != store.SetAside || v.Reason != "3 tries failed: it blew up" || runs.Load() != worker.MaxAttempts {
		t.Fatalf("after %d runs the verdict is %+v", runs.Load(), v)
	}
	if err := q.Retry(t.Context(), q.id); err != nil {
		t.Fatal(err)
	}
	if v, _ := q.work(passes); v.Status != replay.Verified {
		t.Errorf("the second verdict is %+v", v)
	}
	if err := q.Retry(t.Context(), q.id); err == nil || !strings.Contains(err.Error(), "final") {
		t.Errorf("retrying that gives %v", err)
	}
}

func TestAWorkerThatIsStoppedOrUnfitCostsTheReplayNoTry(t *testing.T) {
	q := newQueue(t)
	if _, err := q.work(func(stop func()) error { stop(); return context.Canceled }); err != nil {
		t.Errorf("a worker that is stopped returns %v", err)
	}
	if _, err := q.work(func(func()) error { return worker.ErrUnfit }); !errors.Is(err, worker.ErrUnfit) {
		t.Errorf("a worker that is unfit returns %v", err)
	}
	if failures := relaytest.Must(q.Attempts(t.Context(), q.id)); len(failures) > 0 {
		t.Errorf("the replay is blamed for %q", failures)
	}
	if v, _ := q.work(passes); v.Status != replay.Verified {
		t.Errorf("the verdict is %+v", v)
	}
}

func TestAVerdictWaitsForNATSToComeBack(t *testing.T) {
	q := newQueue(t)
	var runs atomic.Int32
	v, _ := q.work(func(func()) error {
		if runs.Add(1) == 1 {
			q.stopNATS()
			relaytest.Until(t, "the outage", func() bool { return !q.Online() })
			q.resume()
		}
		return nil
	})
	if stored := relaytest.Must(q.Verdict(t.Context(), q.id)); v.Status != replay.Verified || stored.Status != replay.Verified {
		t.Errorf("it published %+v, and %+v is stored", v, stored)
	}
}
