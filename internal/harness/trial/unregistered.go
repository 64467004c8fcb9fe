package trial

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/input"
	"github.com/lockstep/lockstep/internal/toolbox"
)

const shownRules = 3

// addRules says how to add rules, and lists them only if they are few.
func addRules(rules []string) string {
	const command = "lockstep check PKG --write-rules FILE"
	if len(rules) > shownRules {
		return fmt.Sprintf("add to Rules: the %d that %s writes", len(rules), command)
	}
	return fmt.Sprintf("add to Rules: %s (%s writes them)", strings.Join(rules, ", "), command)
}

func rulesOf(types []toolbox.UnregisteredType) (rules []string) {
	for _, t := range types {
		rules = append(rules, t.Rule)
	}
	return rules
}

// noteUnregistered collects types that need a rule.
func (t *trial[S, I]) noteUnregistered(types []toolbox.UnregisteredType) {
	for _, found := range types {
		if !slices.ContainsFunc(t.unregistered, func(u toolbox.UnregisteredType) bool { return u.Package == found.Package && u.Name == found.Name }) {
			t.unregistered = append(t.unregistered, found)
		}
	}
}

// noteMatchTypes collects those of a match's states and inputs.
func (t *trial[S, I]) noteMatchTypes(ref *reference[S, I]) {
	if t.Only != nil || ref.schema == nil {
		return
	}
	t.noteUnregistered(toolbox.Of(ref.schema).UnregisteredTypes())
	codec, err := input.NewCodec[I](ref.schema)
	if err != nil {
		return // and so did NewSim
	}
	for _, frame := range ref.frames {
		for _, in := range frame.Inputs {
			_, _ = codec.Clone(in) // the step reports an input that cannot be encoded
		}
	}
	t.noteUnregistered(toolbox.Of(codec.Schema).UnregisteredTypes())
}

// warnOfUnregistered is for the types that did not stop a load, such as those of inputs.
func (t *trial[S, I]) warnOfUnregistered() {
	if len(t.unregistered) > 0 && t.Only == nil && len(t.report.Findings) == 0 && !t.report.WasSkipped(report.SaveLoad) {
		t.report.Warn("another process may be unable to read some types in the interfaces of the state or the inputs until you " + addRules(rulesOf(t.unregistered)))
	}
}
