package replay

import (
	"fmt"
	"strings"

	"github.com/lockstep/lockstep/internal/plain"
	"github.com/lockstep/lockstep/probe"
	"github.com/lockstep/lockstep/state"
)

// Status is the gist of a [Verdict]. Treat any but Verified as a failure, since more may be added.
type Status string

// The statuses.
const (
	Verified     Status = "verified"      // it ran from tick 0 to its end, and all that it claims is true
	Diverged     Status = "diverged"      // the state differs from the recorded checksums
	ProbeDiffers Status = "probe-differs" // a probe differs, is missing or is extra
	WrongOutcome Status = "wrong-outcome" // the match does not end as claimed
	BadKeyframe  Status = "bad-keyframe"  // a stored state is not the one that the inputs lead to
	Panicked     Status = "panicked"      // the game panicked
	Incomplete   Status = "incomplete"    // it agrees as far as it goes, but was cut short
	Excerpt      Status = "excerpt"       // it agrees, but starts from a stored state that nothing vouches for
)

// Verdict is the result of re-running a replay.
type Verdict struct {
	Status   Status   `json:"status"`
	Tick     int64    `json:"tick"`            // how far the run got
	Checksum uint64   `json:"checksum,string"` // of the state at that tick; 0 after a panic
	Outcome  *Outcome `json:"outcome"`         // the true one; nil unless the run went from tick 0 to the end
	Claim    *Outcome `json:"claim"`

	Mismatch *Mismatch `json:"mismatch,omitempty"`
	// Diff is the recording (A) against this run (B) at DiffTick, the first keyframe from the mismatch on.
	Diff     state.Diff     `json:"diff,omitzero"`
	DiffTick int64          `json:"diff_tick,omitempty"`
	Probe    *ProbeMismatch `json:"probe,omitempty"`
	Probes   int64          `json:"probes,omitempty"` // how many matched

	Panic         *Panic `json:"panic,omitempty"`
	RecordedPanic *Panic `json:"recorded_panic,omitempty"`

	Changes   []Change `json:"changes,omitempty"`
	Unchecked []string `json:"unchecked,omitempty"` // what could not be compared, and why
}

// OK reports whether the status is Verified.
func (v *Verdict) OK() bool { return v.Status == Verified }

// Reproduced reports whether the game panicked on the tick and in the function that the recording did.
func (v *Verdict) Reproduced() bool {
	now, then := v.Panic, v.RecordedPanic
	if v.Status != Panicked || then == nil || now.Tick != then.Tick {
		return false
	}
	// A message may hold an address, and a function's name differs between a shipped binary and a test.
	return now.Message == then.Message || len(now.Stack) > 0 && len(then.Stack) > 0 && shortName(now.Stack[0]) == shortName(then.Stack[0])
}

// shortName returns a function's name without its package.
func shortName(call probe.Call) string {
	generic, _, _ := strings.Cut(call.Function, "[")
	_, name, _ := strings.Cut(call.Function[strings.LastIndex(generic, "/")+1:], ".")
	return name
}

// String explains the verdict: one line of summary, and then indented details. It is safe to print.
func (v *Verdict) String() string {
	var l lines
	l.add("%s", v.summary())
	if v.Probe != nil {
		v.Probe.explain(&l)
	}
	if v.Mismatch != nil && v.Status != Diverged {
		l.add("  the state differs from the recording %v", v.Mismatch)
	}
	if !v.Diff.Empty() {
		l.add("  at tick %d, recorded != now:", v.DiffTick)
		for line := range strings.Lines(v.Diff.String()) {
			l.add("    %s", strings.TrimSuffix(line, "\n"))
		}
	}
	if v.Panic != nil {
		if v.Status != Panicked {
			l.add("  the game then panics at tick %d: %s", v.Panic.Tick, v.Panic.Message)
		}
		l.addStack("  ", v.Panic.Stack)
	}
	if p := v.RecordedPanic; p != nil && v.Panic == nil && v.Tick >= p.Tick {
		l.add("  tick %d panicked when it was recorded, and does not now: %s", p.Tick, p.Message)
	} else if p != nil && !v.Reproduced() {
		l.add("  the recording ends with a panic at tick %d: %s", p.Tick, p.Message)
	}
	for _, change := range v.Changes {
		l.add("  %v", change)
	}
	for _, unchecked := range v.Unchecked {
		l.add("  not checked: %s", unchecked)
	}
	return strings.Join(l, "\n")
}

func (v *Verdict) summary() string {
	switch v.Status {
	case Verified:
		summary := fmt.Sprintf("verified to tick %d, checksum %016x", v.Tick, v.Checksum)
		if v.Probes > 0 {
			summary += fmt.Sprintf(", %d probes", v.Probes)
		}
		return fmt.Sprintf("%s, outcome %v", summary, v.Outcome)
	case Diverged:
		return fmt.Sprintf("the state differs from the recording %v", v.Mismatch)
	case ProbeDiffers:
		return v.Probe.summary()
	case WrongOutcome:
		return fmt.Sprintf("it claims the outcome %v, but at tick %d the match is %v", v.Claim, v.Tick, v.Outcome)
	case BadKeyframe:
		return fmt.Sprintf("the state stored for tick %d is not the one that its inputs lead to; the file was altered", v.Tick)
	case Panicked:
		if v.Reproduced() {
			return fmt.Sprintf("the recorded panic happens again at tick %d: %s", v.Panic.Tick, v.Panic.Message)
		}
		return fmt.Sprintf("the game panics at tick %d: %s", v.Panic.Tick, v.Panic.Message)
	case Incomplete:
		return fmt.Sprintf("it is incomplete: it agrees up to tick %d, where the file was cut short", v.Tick)
	case Excerpt:
		return fmt.Sprintf("it agrees up to tick %d, but starts from a stored state, so it proves no outcome", v.Tick)
	}
	return plain.Line(string(v.Status))
}

type lines []string

func (l *lines) add(format string, args ...any) {
	*l = append(*l, plain.Line(fmt.Sprintf(format, args...)))
}

func (l *lines) addStack(indent string, stack []probe.Call) {
	for _, call := range stack {
		l.add("%s%s:%d  %s", indent, call.File, call.Line, shortName(call))
	}
}
