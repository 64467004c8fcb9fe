package explore

import (
	"time"

	"github.com/lockstep/lockstep/internal/harness/report"
)

// phase is what the time is being spent on.
type phase int

const (
	searching phase = iota
	stepping
	snapshotting
	checking
	phases
)

// stopwatch splits time by phase. Reading the clock takes as long as a small game's tick, so it runs only for a sample of the work,
// and takes its own cost off.
type stopwatch struct {
	running bool
	now     phase
	origin  time.Time
	last    time.Duration
	spent   [phases]time.Duration
	cost    time.Duration
}

func (w *stopwatch) start() {
	if w.origin.IsZero() {
		w.calibrate()
	}
	w.running, w.now, w.last = true, searching, time.Since(w.origin)
}

func (w *stopwatch) calibrate() {
	const laps = 64
	w.origin = time.Now()
	least := time.Hour
	for range 16 {
		w.spent, w.last = [phases]time.Duration{}, time.Since(w.origin)
		for range laps {
			w.lap()
		}
		least = min(least, w.spent[w.now]/laps)
	}
	w.cost, w.spent = least, [phases]time.Duration{}
}

func (w *stopwatch) stop() {
	w.begin(searching)
	w.running = false
}

// begin starts a phase, and returns the one before.
func (w *stopwatch) begin(next phase) (was phase) {
	if w.running {
		w.lap()
	}
	was, w.now = w.now, next
	return was
}

//go:noinline
func (w *stopwatch) lap() {
	now := time.Since(w.origin)
	w.spent[w.now] += now - w.last - w.cost
	w.last = now
}

// take returns the seconds in each phase, and starts again from none.
func (w *stopwatch) take() report.TimeShares {
	seconds := func(p phase) float64 { return max(0, w.spent[p].Seconds()) }
	shares := report.TimeShares{Step: seconds(stepping), Snapshots: seconds(snapshotting), Checks: seconds(checking), Search: seconds(searching)}
	w.spent = [phases]time.Duration{}
	return shares
}
