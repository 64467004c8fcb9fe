package trial

import (
	"fmt"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/toolbox"
	"github.com/lockstep/lockstep/state"
)

const adviceForStrayStep = "Write with Set, or ask Edit, Write or WriteRow again on each tick. " +
	"What Read and ReadRow return, and a pointer or slice from an earlier tick, must only be read."

func (r *run[S, I]) strayWrite() (since func(before *state.Capture) state.Difference) {
	r.With(func(v *S) { since = toolbox.Of(r.Schema()).FindStrayWrite(v) })
	return since
}

// findsStray reports a write round a paged array by the hook that has just run. Checksums are blind to it, so
// the other checks would pass, or fail ticks later. before gives the state as it was before the hook.
func (t *trial[S, I]) findsStray(r *run[S, I], hook report.Hook, before func() *state.Capture) bool {
	since := r.strayWrite()
	if since == nil {
		return false
	}
	f := report.Finding{Check: r.check, Seed: r.seed, Tick: r.Tick(), Culprit: hook, Advice: adviceForStrayStep}
	f.Message = fmt.Sprintf("%s writes to a paged array without telling it at tick %d, so no checksum or rollback sees the write", hook, f.Tick)
	if hook != report.Step {
		f.Advice = string(hook) + " must only read the state. Work on a copy of the cells."
	}
	f.SetDiff(state.Diff{Differences: []state.Difference{since(before())}})
	t.report.Findings = append(t.report.Findings, f)
	return true
}

// captureAt returns the reference's state at the tick where a run stands, or failing that the run's own.
func (ref *reference[S, I]) captureAt(r *run[S, I]) *state.Capture {
	if r.Tick() < int64(len(ref.captures)) {
		return ref.captures[r.Tick()]
	}
	if again, _, err := ref.replay(r.check, r.Tick()); err == nil {
		return again.Capture()
	}
	return r.Capture()
}
