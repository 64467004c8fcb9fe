package trial

import (
	"fmt"

	"github.com/lockstep/lockstep/internal/harness/report"
)

// breaksInvariant reports a state that the game says must never occur, with what its tick has changed.
func (t *trial[S, I]) breaksInvariant(ref *reference[S, I], r *run[S, I]) bool {
	if t.game.Invariant == nil {
		return false
	}
	var problem error
	r.call(report.InvariantHook, r.Tick(), func() { r.With(func(v *S) { problem = t.game.Invariant(v) }) })
	f, tick := report.Finding{Check: report.Invariant, Seed: r.seed, Tick: r.Tick()}, r.Tick()
	switch {
	case problem != nil:
		f.Message = fmt.Sprintf("the invariant is broken at tick %d: %v", tick, problem)
		if tick > ref.first && tick < int64(len(ref.captures)) {
			f.SetDiff(ref.captures[tick-1].Diff(ref.captures[tick], shownDifferences))
			f.Advice = "The values are from before and after that tick. lockstep why --watch FIELD lists the lines that write one."
		}
	case r.Checksum() != ref.checksums[tick]:
		f.Message, f.Advice = fmt.Sprintf("Invariant changes the state at tick %d", tick), "Only the checks call Invariant, so it must only read the state."
		f.SetDiff(ref.captureAt(r).Diff(r.Capture(), shownDifferences))
	default:
		return false
	}
	t.report.Findings = append(t.report.Findings, f)
	return true
}
