package probe

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/state"
)

// Hit is one passing of a probe. It is valid until the listener returns, and on the listener's goroutine only.
type Hit struct {
	Name string
	Hash uint64 // the same on every CPU

	text   func() string
	stacks map[stackKey][]Call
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
	key := stackKey{depth: max(0, min(depth, maxCalls))}
	key.used = runtime.Callers(2, key.counters[:ownCalls+key.depth])
	calls, known := h.stacks[key]
	if !known {
		if len(h.stacks) == maxKnownStacks {
			clear(h.stacks)
		}
		calls = key.resolve()
		h.stacks[key] = calls
	}
	return slices.Clone(calls)
}

// A stackKey spares looking the same names and lines up again, which costs several times the rest of a probe.
type stackKey struct {
	counters    [ownCalls + maxCalls]uintptr
	used, depth int
}

const maxKnownStacks = 4096

func (k stackKey) resolve() (calls []Call) {
	frames := runtime.CallersFrames(k.counters[:k.used])
	for passed, more := false, true; more && len(calls) < k.depth; {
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
