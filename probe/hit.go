package probe

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"

	"github.com/lockstep/lockstep/state"
)

// Hit is one passing of a probe. It is valid until the listener returns, and on the listener's goroutine only.
type Hit struct {
	Name string
	Hash uint64 // the same on every CPU

	text func() string
}

// Call is one entry of a call stack.
type Call struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
}

const (
	maxValueText = 4 << 10
	maxCalls     = 32
	// ownCalls allows for the listener's and this package's calls, which are above the game's.
	ownCalls = 16
)

// Value returns the value as text, cut off at 4 KiB.
func (h *Hit) Value() string {
	text := h.text()
	if len(text) > maxValueText {
		return strings.ToValidUTF8(text[:maxValueText], "") + "..."
	}
	return text
}

// Stack returns the game's calls, innermost first: at most depth of them, and at most 32. The first is the probe's line.
func (h *Hit) Stack(depth int) []Call {
	depth = min(depth, maxCalls)
	counters := make([]uintptr, ownCalls+max(0, depth))
	frames := runtime.CallersFrames(counters[:runtime.Callers(2, counters)])
	var calls []Call
	for passed, more := false, true; more && len(calls) < depth; {
		var frame runtime.Frame
		switch frame, more = frames.Next(); {
		case strings.HasPrefix(frame.Function, ownPrefix):
			passed = true
		case passed && strings.HasPrefix(frame.Function, simPrefix):
			return calls
		case passed:
			calls = append(calls, Call{frame.Function, frame.File, frame.Line})
		}
	}
	return calls
}

var (
	ownPrefix = reflect.TypeFor[Hit]().PkgPath() + "."
	simPrefix = strings.TrimSuffix(ownPrefix, "/probe.") + ".(*Sim["
)

func describe[T any](schema *state.Schema[T], value *T) string {
	switch v := reflect.ValueOf(value).Elem(); {
	case v.Kind() == reflect.String:
		return fmt.Sprintf("%q", v.String())
	case v.Kind() <= reflect.Complex128:
		return fmt.Sprintf("%v", *value)
	}
	var dump strings.Builder
	if err := schema.Dump(&dump, value); err != nil {
		return err.Error()
	}
	return strings.ReplaceAll(strings.TrimSpace(dump.String()), "\n", ", ")
}
