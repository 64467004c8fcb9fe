package inspect

import (
	"github.com/lockstep/lockstep/internal/harness/inspect/talk"
	"github.com/lockstep/lockstep/state"
	"github.com/lockstep/lockstep/state/harness"
)

// An index knows which parts of the state rested in each stretch of a match. Without it, finding
// the last write to a value that seldom changes would mean playing the whole match again.
type index struct {
	length    int64 // of a stretch, in ticks
	stretches []stretch
	memory    int
	isFull    bool
}

type stretch struct {
	*harness.Stretch
	talk.Span
}

const (
	maxStretches    = 400
	shortestStretch = 256
	// The index ends where it would take more memory, or at a state so large that capturing each tick would slow the survey.
	maxIndexMemory  = 256 << 20
	maxIndexedState = 2 << 20
)

func newIndex(ticks int64) *index { return &index{length: max(shortestStretch, ticks/maxStretches)} }

// add takes the state of each tick in turn. A stretch ends on the tick at which the next begins.
func (x *index) add(tick int64, capture func() *state.Capture) {
	if x.isFull {
		return
	}
	data := capture().Bytes()
	tree, err := harness.NewTree(data)
	if x.isFull = err != nil || len(data) > maxIndexedState || x.memory > maxIndexMemory; x.isFull {
		return
	}
	if n := len(x.stretches); n > 0 {
		last := &x.stretches[n-1]
		last.Add(tree)
		last.To = tick
		if tick-last.From < x.length {
			return
		}
	}
	x.stretches, x.memory = append(x.stretches, stretch{harness.NewStretch(tree), talk.Span{From: tick, To: tick}}), x.memory+3*len(data)
}

// resting returns the spans, in order, in each of which the value at a path is the same on every tick.
func (x *index) resting(path string) (spans []talk.Span) {
	for _, s := range x.stretches {
		switch n := len(spans); {
		case !s.Constant(path):
		case n > 0 && spans[n-1].To == s.From:
			spans[n-1].To = s.To
		default:
			spans = append(spans, s.Span)
		}
	}
	return spans
}
