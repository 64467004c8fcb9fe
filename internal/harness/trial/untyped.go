package trial

import (
	"slices"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/state"
)

const adviceForUntyped = "Tell the types with a state.Pointees rule: a function that returns the same addresses as typed pointers. " +
	"docs/libraries.md has one for donburi. If the pointer is a handle to something outside the game, " +
	"point to a struct that holds it, and list those with state.Handles."

// reportUntyped makes a finding of an unsafe.Pointer to memory that no check can see, once for a whole run.
// Listing it as unseen would call a game ok whose components were never compared.
func (t *trial[S, I]) reportUntyped(r *run[S, I], u state.Unseen) {
	if slices.ContainsFunc(t.report.Findings, func(f report.Finding) bool { return f.Advice == adviceForUntyped }) {
		return
	}
	t.report.Findings = append(t.report.Findings, report.Finding{
		Check: report.Twin, Seed: r.seed, Tick: r.Tick(), Path: u.Path, Advice: adviceForUntyped,
		Message: u.Path + " is an unsafe.Pointer to memory that no typed reference reaches, so nothing there is compared, restored or saved",
	})
}
