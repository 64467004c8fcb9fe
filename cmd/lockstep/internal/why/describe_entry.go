package why

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/why/trace"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
)

const stateMachine = `Coroutines cannot be rolled back or saved. Write a state machine: keep its place and its variables in the state, as in
    type script struct{ step, wait int }
    func (s *script) next() {
        if s.wait > 0 { s.wait--; return }
        switch s.step {
        case 0: s.step, s.wait = 1, 30 // what came before the first yield, and how long it waits
        case 1: s.step = 0             // what came after it
        }
    }`

// entryFault words a fault that no table lists, from what the trace saw. The entry is nil for a call in an earlier tick.
func (l *lab) entryFault(site rewrite.Site, entry *trace.Entry, f report.Finding) hazard.Fault {
	if entry == nil || site.Kind == rewrite.Call && entry.Site != site {
		entry = &trace.Entry{How: trace.Called, Site: site, Traits: l.source.traits(site)}
	}
	values := ""
	if entry.A != "" {
		values = fmt.Sprintf(" (%s != %s)", entry.A, entry.B)
	}
	switch subject := site.Subject; entry.How {
	case trace.Resumed:
		return hazard.Fault{Cause: hazard.Coroutine, Does: "this resumes a coroutine, whose place no snapshot or save holds", Advice: stateMachine}
	case trace.Yielded:
		return hazard.Fault{
			Cause: hazard.MapOrder, Does: fmt.Sprintf("this loop gets its %s in another order each time%s", subject, values),
			Advice: "Collect what it yields, sort that, and range over the result.",
		}
	case trace.Compared:
		return identityFault(subject, firstGlobal(entry), f)
	case trace.Computed:
		return hazard.Fault{
			Cause: hazard.Arithmetic, Does: fmt.Sprintf("%s gives other bits from the same operands%s", subject, values),
			Advice: "Write it with types of a fixed width and with package dmath, and keep NaNs and infinities out of it.",
		}
	case trace.Read:
		if entry.Traits.Has(rewrite.Parameter) {
			subject = fmt.Sprintf("the argument %s of %s", subject, entry.Site.Function)
		}
		return readFault(subject+" reads memory that holds something else in each run"+values, entry, f)
	}
	return l.callFault(site, entry, values, f)
}

func (l *lab) callFault(site rewrite.Site, entry *trace.Entry, values string, f report.Finding) hazard.Fault {
	if row, listed := hazard.Lookup(site.Callee); listed && row.Cause != hazard.SideEffect {
		return hazard.Fault{Cause: row.Cause, Does: site.Subject + " " + row.Does, Advice: row.Advice}
	}
	fault := hazard.Fault{
		Cause: hazard.OutsideCall, Does: fmt.Sprintf("%s gives another result from the same arguments%s", site.Subject, values),
		Advice: "Work the value out from the state and the inputs. If it has to come from outside, read it before the match and pass it in Setup.Level, or send it as an input.",
	}
	if entry.Traits.Has(rewrite.Parameter) {
		fault.Does = fmt.Sprintf("this call hands %s another %s in each run%s", entry.Site.Function, site.Subject, values)
	}
	_, isCross := l.side(f.Check)
	switch {
	case entry.Traits.Has(rewrite.TakesMap):
		fault.Cause, fault.Advice = hazard.MapOrder, "It is given a map, and goes through that in another order each time. Give it the entries as a slice that is sorted by key."
	case isCross || f.Check == report.Process:
		fault.Cause = hazard.Environment
	}
	return fault
}

func firstGlobal(entry *trace.Entry) string {
	if i := slices.IndexFunc(entry.Memory, func(l rewrite.Location) bool { return l.Scope == rewrite.Global }); i >= 0 {
		return entry.Memory[i].Name
	}
	return ""
}

func readFault(does string, entry *trace.Entry, f report.Finding) hazard.Fault {
	fault := hazard.Fault{Cause: hazard.UnsavedState, Does: does, Advice: "Keep it in a field of the state that is compared and saved, or work it out anew in each tick."}
	switch f.Check {
	case report.Twin, report.Process:
		if name := firstGlobal(entry); name != "" {
			fault.Cause, fault.Advice = hazard.GlobalVar, fmt.Sprintf("It is reached through the package variable %s. Move that into the state.", name)
		}
	case report.Presentation:
		fault.Cause, fault.Advice = hazard.Presentation, "The drawing writes it. Have Step work out what it needs from the state and the inputs."
	case report.Rollback, report.SaveLoad:
	default:
		fault.Cause, fault.Advice = hazard.Environment, "It holds something else in another build. Make it the same in all, or keep it from the state."
	}
	return fault
}

func identityFault(subject, variable string, f report.Finding) hazard.Fault {
	switch {
	case strings.Contains(subject, "cap("):
		return hazard.Fault{Cause: hazard.UnsavedState, Does: subject + " depends on a capacity, which is not compared", Advice: "Use len, or keep the limit in a field."}
	case f.Check != report.SaveLoad && f.Check != report.Rollback:
		return hazard.Fault{Cause: hazard.Address, Does: subject + " " + hazard.UsesAddress.Does, Advice: hazard.UsesAddress.Advice}
	case variable == "":
		return hazard.Fault{Cause: hazard.UnsavedState, Does: subject + " compares pointers, and a load makes a copy of what one leads to", Advice: "Compare ids, and not pointers."}
	}
	return hazard.Fault{
		Cause: hazard.UnsavedState, Does: fmt.Sprintf("the state points to what %s does, and a load makes a copy of that", variable),
		Advice: fmt.Sprintf("Compare ids and not pointers, or add to Rules: state.Shared(%q, &%[1]s)", variable),
	}
}

// variableFault gives a rule only where the game's package can write it.
func (l *lab) variableFault(site rewrite.Site, entry *trace.Entry, f report.Finding) hazard.Fault {
	name, pkg := site.Subject, l.source.packageAt(site.Package)
	isOwn := site.Package == l.Workspace.Game.Package
	if !isOwn {
		name = pkg.Name + "." + name
	}
	fault := hazard.Fault{
		Cause: hazard.GlobalVar, Does: fmt.Sprintf("the package variable %s changes, and is not part of the state", name),
		Advice: fmt.Sprintf("Move %s into the state, or add to Rules: state.Global(%[1]q, &%[1]s)", name),
	}
	isIdentity := f.Check == report.SaveLoad && (site.ReadOnly || entry != nil && entry.How == trace.Compared)
	if isIdentity {
		fault = identityFault("", name, f)
	}
	switch {
	case isOwn || token.IsExported(site.Subject):
	case isIdentity:
		fault.Advice = fmt.Sprintf("Compare ids and not pointers. No rule outside package %s can name its %s.", pkg.Name, site.Subject)
	default:
		fault.Advice = fmt.Sprintf("No rule outside package %s can name its %s. Change that package to keep it in the state, or to start afresh at each use.", pkg.Name, site.Subject)
		if owner, field := ownerOf(pkg, f.Path); owner != "" && isOnlyStored(f) {
			fault.Advice += fmt.Sprintf(" Or, if the rules do not depend on %s, add to Rules: state.UnhashedNamed(%q, %q)", cmp.Or(f.Path, field), owner, field)
		}
	}
	return fault
}
