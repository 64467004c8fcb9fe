package replay

import (
	"fmt"
	"slices"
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

	// LayoutChanged means that the state has other fields now, so no checksum holds, but those that both versions have
	// agree at every keyframe, and the outcome is true. [Upgrade] writes a replay that verifies again.
	LayoutChanged Status = "layout-changed"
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

	Layout    []string `json:"layout,omitempty" lockstep:"added"` // how the types of the state differ from the recording's
	Changes   []Change `json:"changes,omitempty"`
	Unchecked []string `json:"unchecked,omitempty"` // what could not be compared, and why
}

// OK reports whether the status is Verified.
func (v *Verdict) OK() bool { return v.Status == Verified }

// SamePlay reports whether the match went as it was recorded, as far as the file goes, whatever the layout of the state.
func (v *Verdict) SamePlay() bool {
	return slices.Contains([]Status{Verified, LayoutChanged, Incomplete, Excerpt}, v.Status) || v.Reproduced()
}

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
	for i, change := range v.Layout {
		if i == shownDifferences {
			l.add("  layout: and %d more", len(v.Layout)-i)
			break
		}
		l.add("  layout: %s", change)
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
	case LayoutChanged:
		return fmt.Sprintf("the layout of the state has changed, and the play is the same to tick %d, outcome %v", v.Tick, v.Outcome)
	case Diverged:
		if len(v.Layout) > 0 && !v.Diff.Empty() {
			return fmt.Sprintf("the play has changed, and not only the layout: the state differs from the recording %v", v.Mismatch)
		}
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
