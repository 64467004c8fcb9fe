package inspect

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/why"
	"github.com/lockstep/lockstep/internal/harness/inspect/talk"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/replay"
)

// A run is one build's playing of one match. One process surveys it from end to end, one shows the present tick,
// and a few more scan it for plots and searches, so that none of them waits for another.
type run struct {
	Match
	id    int
	build *Build
	edits []talk.Edit
	// trusted is set if the file's keyframes are taken to be this run's, until the survey finds otherwise.
	trusted bool
	stored  *replay.Side // what a desync file says that this side had

	ctx              context.Context
	cancel           context.CancelFunc
	began, ended     chan struct{} // the survey
	surveyor, viewer *worker
	scanners         scanners
	moments          moments
	// noLoads is set once a keyframe has led to another state than the survey had, as when a save leaves out a cache.
	noLoads, triedNoLoads atomic.Bool
	drawStop              atomic.Pointer[stopped] // Draw has hung, and is not called again

	mu sync.Mutex
	progress
	resting map[string][]talk.Span
}

// progress is what the survey has found so far.
type progress struct {
	ticks    []talk.Measure // from the file's first tick
	own      string         // its recording
	recorded int64
	saves    bool
	done     bool
	mismatch *replay.Mismatch
	stop     *report.Finding
}

var errReplaced = errors.New("this run has been replaced by a newer one")

func (r *run) start(ctx context.Context) {
	r.ctx, r.cancel = context.WithCancel(ctx)
	r.own, r.began, r.ended = filepath.Join(r.build.Temp, fmt.Sprint("run", r.id)), make(chan struct{}), make(chan struct{})
	r.surveyor, r.viewer, r.recorded = r.newWorker(), r.newWorker(), -1
	r.scanners.turns, r.resting = make(chan struct{}, maxScanners), map[string][]talk.Span{}
	go r.survey()
}

func (r *run) newWorker() *worker {
	return &worker{ctx: r.ctx, program: r.Side.Program, timeout: r.build.Timeout, noLoads: &r.noLoads}
}

func (r *run) close() {
	r.cancel()
	<-r.ended
	r.surveyor.close()
	r.viewer.close()
	r.scanners.close()
	_ = os.Remove(r.own) // or else it goes with the build
}

func (r *run) survey() {
	defer close(r.ended)
	begin := sync.OnceFunc(func() { close(r.began) })
	defer begin()
	request := talk.Survey{Output: r.surveyor.pathOf(r.own), Edits: r.edits, Until: r.File.lastToPlay()}
	for known := 0; !r.now().done; begin() {
		a, err := r.surveyor.ask(talk.Question{File: r.File.Path, Survey: &request})
		stop, isStop := errors.AsType[*stopped](err)
		r.mu.Lock()
		if isStop {
			r.stop = &stop.Finding
		} else if err != nil {
			r.stop = &report.Finding{Check: report.Inspect, Tick: r.File.FirstTick + int64(len(r.ticks)), Message: err.Error()}
		}
		switch {
		case a != nil && a.Surveyed != nil:
			r.take(a.Surveyed, known)
			known += len(a.Surveyed.Ticks)
		case isStop && stop.Tick > r.File.FirstTick && stop.Tick <= request.Until:
			// The process has gone with its last ticks, so another plays up to the tick before.
			r.own, r.recorded, known = r.own+"-", -1, 0
			request.Until, request.Output = stop.Tick-1, r.surveyor.pathOf(r.own)
		default:
			r.done = true
		}
		r.mu.Unlock()
	}
}

// take adds a part of the survey, which follows the ticks that are known to its process.
func (r *run) take(s *talk.Surveyed, known int) {
	if known < len(r.ticks) {
		r.ticks = r.ticks[:known:known] // readers may still hold the rest
	}
	r.ticks = append(r.ticks, s.Ticks...)
	r.recorded, r.saves, r.done, r.mismatch = s.Recorded, s.Saves, s.Done, s.Mismatch
}

// warm makes the build that finds writes once the survey is over, so that the first click need not wait for it.
func (r *run) warm() {
	<-r.ended
	_ = r.build.trace(r.Side, func(*why.Watcher) error { return nil }) // a click reports what went wrong
}

func (r *run) now() progress {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.progress
}

// last returns the last tick that can be shown, as far as is known.
func (r *run) last(p progress) int64 {
	last := min(r.File.LastTick, r.File.lastToPlay())
	if p.done {
		last = p.recorded
	} else if p.stop != nil {
		last = p.stop.Tick - 1
	}
	return max(r.File.FirstTick, last)
}

// errPending asks the page to try again, because the survey has not come so far yet.
var errPending = errors.New("the tick has not been played yet")

// source returns a file from which a tick can be played, and the last tick for which it will do.
func (r *run) source(tick int64) (path string, upTo int64, err error) {
	p := r.now()
	upTo = min(r.last(p), r.File.LastTick)
	switch {
	case r.ctx.Err() != nil:
		return "", 0, errReplaced
	case tick < r.File.FirstTick || tick > r.last(p):
		return "", 0, fmt.Errorf("there is no tick %d; the match runs from tick %d to %d", tick, r.File.FirstTick, r.last(p))
	// With no keyframes to gain, a change of file would only cost the moments that a player has in memory.
	case r.trusted && tick <= upTo && p.mismatch == nil && (!p.done || !p.saves):
		return r.File.Path, upTo, nil
	case tick <= p.recorded:
		return p.own, p.recorded, nil
	case p.done:
		return "", 0, &stopped{*p.stop}
	}
	return "", 0, errPending
}

// findings returns what is marked on the timeline.
func (r *run) findings(p progress) (findings []report.Finding) {
	if m := p.mismatch; m != nil && r.trusted {
		findings = append(findings, report.Finding{
			Check: report.Replay, Tick: m.Tick, Message: fmt.Sprintf("This build differs from the recording %v", m),
			Advice: "From there on, the page shows what this build makes of the recorded inputs. " +
				"If the source has not changed since the recording, the game is not deterministic, and why finds the cause.",
		})
	}
	if p.stop != nil {
		findings = append(findings, shortFinding(*p.stop))
	} else if r.File.Stop != nil && len(r.edits) == 0 {
		findings = append(findings, shortFinding(*r.File.Stop))
	} else if then := r.File.Panic; then != nil && p.done {
		findings = append(findings, shortFinding(report.Finding{
			Check: report.Replay, Tick: then.Tick, Stack: then.Stack,
			Message: fmt.Sprintf("Tick %d panicked when it was recorded, and does not now: %s", then.Tick, then.Message),
		}))
	}
	return findings
}
