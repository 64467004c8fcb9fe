package replay

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/lockstep/lockstep/probe"
	"github.com/lockstep/lockstep/replay/internal/chunk"
)

// Outcome is what a game's Outcome function says.
type Outcome struct {
	Result string `json:"result"` // cut off at 8 KiB
	Over   bool   `json:"over"`
}

func newOutcome(result string, over bool) Outcome { return Outcome{clip(result), over} }

func (o Outcome) String() string {
	switch {
	case o.Over:
		return fmt.Sprintf("%q", o.Result)
	case o.Result == "":
		return "not over"
	}
	return fmt.Sprintf("%q, not over", o.Result)
}

func (o Outcome) append(b []byte) []byte {
	return chunk.AppendFlag(chunk.AppendText(b, clip(o.Result)), o.Over)
}

func readOutcome(f *chunk.Fields) Outcome { return Outcome{f.Text(maxTextSize), f.Flag()} }

// Panic describes a panic in a game.
type Panic struct {
	Tick    int64        `json:"tick"`
	Message string       `json:"message"`
	Stack   []probe.Call `json:"stack"` // the game's calls, innermost first
}

const maxCalls = 32

// describePanic must be called while the panic's stack is still there, from a deferred function.
func describePanic(tick int64, value any) *Panic {
	p := &Panic{Tick: tick, Message: clip(fmt.Sprint(value))}
	counters := make([]uintptr, 4*maxCalls)
	frames := runtime.CallersFrames(counters[:runtime.Callers(1, counters)])
	for below, more := false, true; more && len(p.Stack) < maxCalls; {
		var frame runtime.Frame
		switch frame, more = frames.Next(); {
		case frame.Function == "runtime.gopanic":
			below, p.Stack = true, nil
		case !below || strings.HasPrefix(frame.Function, "runtime."):
		case strings.HasPrefix(frame.Function, libraryPath+".(*Sim["):
			return p
		default:
			p.Stack = append(p.Stack, probe.Call{Function: frame.Function, File: frame.File, Line: frame.Line})
		}
	}
	return p
}

func (p *Panic) append(b []byte) []byte {
	return new(nameTable).appendStack(chunk.AppendText(b, p.Message), p.Stack)
}

func readPanic(f *chunk.Fields, tick int64) *Panic {
	return &Panic{tick, f.Text(maxTextSize), new(nameTable).readStack(f)}
}
