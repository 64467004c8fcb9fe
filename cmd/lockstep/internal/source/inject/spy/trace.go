package spy

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
)

// Event is one entry of a trace: a statement or a function that starts, or a value.
type Event struct {
	Site int32
	Kind reflect.Kind // of a number or a string
	Bits uint64       // the number, or else a hash
}

// What stands for the site in other events.
const (
	Left    = -1 - iota // a function returns, and Bits is its site
	Inputs              // the hash of what the next call was given, if all of that is known
	Outputs             // the hash of what it returned and wrote
	Key                 // the hash of the key that a loop over a map goes on with
	Written             // the watched value has changed
)

// Trace is what one call of New or Step did.
type Trace struct {
	Tick     int64
	Packed   []byte
	Texts    map[uint64]string // the starts of strings, by their hashes
	Watched  string            // the watched value afterwards
	Cut      bool              // it was too long, and its end is missing
	Returned bool
}

const (
	eventSize = 13
	// MaxEvents is the longest trace. All that a process keeps are together at most three times as long.
	MaxEvents = 1 << 21
	maxTexts  = 10_000
	textShown = 40
)

var (
	// comparing is set while the game does what the reference did. At start-up it does.
	comparing = func() (b *atomic.Bool) {
		b = new(atomic.Bool)
		b.Store(config.compares())
		return b
	}()
	tracing atomic.Bool
	trace   Trace
)

// Events unpacks the trace.
func (t *Trace) Events() []Event {
	events := make([]Event, 0, t.Len())
	for b := range slices.Chunk(t.Packed, eventSize) {
		events = append(events, Event{int32(binary.LittleEndian.Uint32(b)), reflect.Kind(b[4]), binary.LittleEndian.Uint64(b[5:])})
	}
	return events
}

// Len returns the number of events.
func (t *Trace) Len() int { return len(t.Packed) / eventSize }

func (t *Trace) add(e Event) {
	t.Packed = binary.LittleEndian.AppendUint64(append(binary.LittleEndian.AppendUint32(t.Packed, uint32(e.Site)), byte(e.Kind)), e.Bits)
}

func emit(e Event) {
	if !tracing.Load() {
		return
	}
	if trace.Cut = trace.Len() >= MaxEvents; trace.Cut {
		watching.Store(false)
		keepTrace()
	} else {
		trace.add(e)
	}
}

func emitLocked(e Event) {
	if tracing.Load() {
		mu.Lock()
		defer mu.Unlock()
		emit(e)
	}
}

func noteText(hash uint64, text string) {
	if tracing.Load() && len(trace.Texts) < maxTexts {
		if len(text) > textShown {
			text = strings.ToValidUTF8(text[:textShown], "") + "…"
		}
		trace.Texts[hash] = text
	}
}

// beginTrace is called with mu held.
func beginTrace(asInReference bool) {
	passes = nil
	clear(openCalls)
	if comparing.Store(asInReference); config.Twins && call.Hook == New && call.Run%2 == 1 {
		log.Traces = nil
	}
	if asInReference && config.Follow && call.Tick >= config.From && call.Tick <= config.To {
		trace = Trace{Tick: call.Tick, Texts: map[uint64]string{}}
		tracing.Store(true)
	}
}

func endTrace(state any, returned bool) {
	mu.Lock()
	defer mu.Unlock()
	if comparing.Store(false); tracing.Load() {
		if trace.Returned = returned; state != nil && config.Watch != "" {
			trace.Watched = shown(watched.read(nil, reflect.ValueOf(state)))
		}
		keepTrace()
	}
	writeRecords()
}

// keepTrace keeps the first trace of each tick, and one that differs from it: if it can, one that ends otherwise.
func keepTrace() {
	tracing.Store(false)
	var same []int
	size := len(trace.Packed)
	for i, kept := range log.Traces {
		if size += len(kept.Packed); kept.Tick == trace.Tick {
			same = append(same, i)
		}
	}
	switch {
	case len(same) == 0, len(same) == 1 && (!bytes.Equal(log.Traces[same[0]].Packed, trace.Packed) || !trace.EndsLike(&log.Traces[same[0]])):
		log.Traces = append(log.Traces, trace)
	case len(same) == 2 && log.Traces[same[1]].EndsLike(&log.Traces[same[0]]) && !trace.EndsLike(&log.Traces[same[0]]):
		log.Traces[same[1]] = trace
	default:
		return
	}
	for size > 3*MaxEvents*eventSize && log.Traces[0].Tick != trace.Tick {
		size -= len(log.Traces[0].Packed)
		log.Traces = slices.Delete(log.Traces, 0, 1)
	}
}

// EndsLike reports whether two traces leave the watched value the same, and both return or neither.
func (t *Trace) EndsLike(other *Trace) bool {
	return t.Watched == other.Watched && t.Returned == other.Returned
}
