package spy

import (
	"reflect"
	"slices"
	"sync/atomic"
)

// Write is a change in the watched value.
type Write struct {
	Call
	Old, New string
	// Statements is the statement that was running, and then its callers. It is empty outside rewritten code.
	Statements []int
}

// The watched value is looked at before every statement. That sees writes through any pointer, and those
// made by code that is not rewritten, such as a sort.
var (
	watching  atomic.Bool
	watched   = parsePath(config.Watch)
	root      reflect.Value
	lastValue []byte
	nextValue []byte
	running   []int // a statement for each call in progress
)

const (
	maxWrites  = 2000
	maxCallers = 24
	noLine     = -1
)

func isWatched(state any, tick int64) bool {
	return config.Watch != "" && state != nil && tick >= config.From && tick <= config.To
}

// listWatched ties the path to what Pointees rules list before a hook. If they list something else there
// after it, the writes that were seen were to another value, and only the change itself is known.
func listWatched(state any, tick int64) (relist func()) {
	if !isWatched(state, tick) || !watched.listPointees(reflect.ValueOf(state)) {
		return func() {}
	}
	before := watched.read(nil, reflect.ValueOf(state))
	return func() {
		watched.listPointees(root)
		mu.Lock()
		defer mu.Unlock()
		after := watched.read(nil, root)
		if string(after) == string(lastValue) {
			return
		}
		log.Writes = slices.DeleteFunc(log.Writes, func(w Write) bool { return w.Serial == call.Serial })
		if string(after) != string(before) {
			log.Writes = append(log.Writes, Write{Call: call, Old: shown(before), New: shown(after)})
		}
	}
}

func beginWatch(state any) (end func()) {
	mu.Lock()
	defer mu.Unlock()
	if !isWatched(state, call.Tick) {
		return func() {}
	}
	root, running = reflect.ValueOf(state), running[:0]
	lastValue = watched.read(lastValue[:0], root)
	watching.Store(true)
	return func() {
		look(func() { watching.Store(false) })
	}
}

// look notes a change since the last look, and then lets the caller say what runs from now on.
func look(then func()) {
	mu.Lock()
	defer mu.Unlock()
	defer then()
	if nextValue = watched.read(nextValue[:0], root); string(nextValue) == string(lastValue) {
		return
	}
	emit(Event{Site: Written})
	write := Write{Call: call, Old: shown(lastValue), New: shown(nextValue)}
	for i := len(running) - 1; i >= 0 && len(write.Statements) < maxCallers; i-- {
		if running[i] != noLine {
			write.Statements = append(write.Statements, running[i])
		}
	}
	if len(log.Writes) == maxWrites { // the latest are the ones that explain a divergence
		log.Writes, log.Dropped = log.Writes[1:], log.Dropped+1
	}
	log.Writes = append(log.Writes, write)
	lastValue, nextValue = nextValue, lastValue
}

// Line comes before each statement.
func Line(statement int) {
	if config.Trace && (len(config.Focus) == 0 || slices.Contains(config.Focus, statement)) {
		hit(statement)
	}
	if watching.Load() {
		look(func() {
			if len(running) > 0 {
				running[len(running)-1] = statement
			}
		})
	}
	if comparing.Load() {
		linesRun.Add(1)
		emitLocked(Event{Site: int32(statement)})
	}
}

// Frame is a call in progress.
type Frame struct{ function, depth int }

// Enter comes at the start of each function, as in: defer Leave(Enter(site)).
func Enter(function int) Frame {
	frame := Frame{function: function}
	if watching.Load() {
		look(func() { frame.depth, running = len(running), append(running, noLine) })
	}
	emitLocked(Event{Site: int32(function)})
	return frame
}

// Leave comes at the end of each function.
func Leave(frame Frame) {
	if watching.Load() {
		look(func() { running = running[:min(frame.depth, len(running))] })
	}
	emitLocked(Event{Site: Left, Bits: uint64(frame.function)})
}
