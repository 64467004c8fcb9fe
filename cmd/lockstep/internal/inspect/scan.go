package inspect

import (
	"context"
	"slices"
	"sync"

	"github.com/lockstep/lockstep/internal/harness/inspect/talk"
)

const (
	maxScanners     = 3 // processes, for each run
	maxRestingPaths = 256
)

// scanners are the processes that are not in use, each at the tick where it was left.
type scanners struct {
	turns chan struct{}
	mu    sync.Mutex
	idle  []scanner
}

type scanner struct {
	*worker
	tick int64
}

// borrow lends the process that has least to play to come to a tick. use returns the tick at which it leaves it.
func (r *run) borrow(ctx context.Context, tick int64, use func(*worker) int64) error {
	s := &r.scanners
	select {
	case s.turns <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	defer func() { <-s.turns }()
	s.mu.Lock()
	i, found := slices.BinarySearchFunc(s.idle, tick, func(s scanner, tick int64) int { return int(s.tick - tick) })
	w := r.newWorker()
	// A process that is further on is left to the scan that it belongs to, while there is room for another.
	if found || i > 0 || len(s.idle)+len(s.turns) > maxScanners {
		if !found {
			i = max(0, i-1)
		}
		w = s.idle[i].worker
		s.idle = slices.Delete(s.idle, i, i+1)
	}
	s.mu.Unlock()
	left := use(w)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idle = append(s.idle, scanner{w, left})
	slices.SortFunc(s.idle, func(a, b scanner) int { return int(a.tick - b.tick) })
	return nil
}

func (s *scanners) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, idle := range s.idle {
		idle.close()
	}
}

// scan covers the beginning of a span. Its first sample is the value at the span's first tick, and the others are changes.
func (r *run) scan(ctx context.Context, path string, span talk.Span) (*talk.Scanned, error) {
	file, upTo, err := r.source(min(span.From+1, span.To))
	if err != nil {
		return nil, err
	}
	span.To = min(span.To, upTo)
	rests := span.From
	if next, ok := r.nextRest(path, span.From); ok && next.From <= span.From {
		rests, span.To = min(next.To, span.To), span.From
	} else if ok {
		span.To = min(span.To, next.From)
	}
	var a *talk.Answer
	if err := r.borrow(ctx, span.From, func(w *worker) int64 {
		if a, err = w.ask(talk.Question{File: file, Scan: &talk.Scan{Path: path, Span: span}}); err != nil {
			return 0
		}
		return a.Scanned.Reached
	}); err != nil {
		return nil, err
	}
	if err != nil {
		return nil, err
	}
	a.Scanned.Reached = max(a.Scanned.Reached, rests)
	return a.Scanned, nil
}

// nextRest returns the first span that ends after a tick, in which the survey saw that a value did not change.
func (r *run) nextRest(path string, tick int64) (talk.Span, bool) {
	r.mu.Lock()
	spans, known := r.resting[path]
	done := r.done
	r.mu.Unlock()
	if !known {
		if a, err := r.surveyor.ask(talk.Question{Resting: &path}); err == nil { // without them a scan only takes longer
			spans = a.Resting
		}
	}
	if done && !known {
		r.mu.Lock()
		if len(r.resting) == maxRestingPaths {
			clear(r.resting)
		}
		r.resting[path] = spans
		r.mu.Unlock()
	}
	if i := slices.IndexFunc(spans, func(s talk.Span) bool { return s.To > tick }); i >= 0 {
		return spans[i], true
	}
	return talk.Span{}, false
}
