package seal

import (
	"sync/atomic"
	"time"
	"unsafe"
)

// A profile label is the only thing that the runtime keeps for each goroutine and lets a library read.
// It keeps these two functions for libraries.

//go:linkname setLabels runtime/pprof.runtime_setProfLabel
func setLabels(labels unsafe.Pointer)

//go:linkname getLabels runtime/pprof.runtime_getProfLabel
func getLabels() unsafe.Pointer

// Hook is one call of a game's hook. To a profiler it is an empty list of labels.
type Hook struct {
	labels [][2]string // empty, and at marker
	before unsafe.Pointer
	match  atomic.Pointer[Match] // nil once the hook has returned, since a goroutine that it started may live on
	now    time.Time
	tick   any // what Step was given
}

var marker [1][2]string

// Enter makes the match that of this goroutine, and of those that it starts, until Leave. For a nil match it does nothing.
func (m *Match) Enter(seed uint64, tick int64, rate int, given any) *Hook {
	if m == nil {
		return nil
	}
	h := &Hook{labels: marker[:0], before: getLabels(), now: timeOf(seed, tick, rate), tick: given}
	h.match.Store(m)
	setLabels(unsafe.Pointer(h))
	return h
}

// Leave ends the call.
func (h *Hook) Leave() {
	if h != nil {
		h.match.Store(nil)
		setLabels(h.before)
	}
}

func current() *Hook {
	labels := getLabels()
	if labels == nil || *(*unsafe.Pointer)(labels) != unsafe.Pointer(&marker) {
		return nil
	}
	return (*Hook)(labels)
}

// Running returns the match whose hook this goroutine is in, or nil, and the time there.
func Running() (*Match, time.Time) {
	if h := current(); h != nil {
		return h.match.Load(), h.now
	}
	return nil, time.Time{}
}

// Tick returns the pointer that the running Step was given, or nil.
func Tick() any {
	if h := current(); h != nil {
		return h.tick
	}
	return nil
}
