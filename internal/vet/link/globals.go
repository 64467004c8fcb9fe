package link

import (
	"fmt"
	"go/token"
	"path/filepath"
	"slices"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/vet/flow"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// findGlobals reports the memory that outlives a match, and that the simulation both writes and depends on.
func (l *linker) findGlobals() {
	writes := l.harmfulWrites()
	isHabit := map[*summary.Code]bool{} // of a library, however many of its objects the game keeps
	for _, w := range writes {
		isHabit[w.Code] = isHabit[w.Code] || !l.IsOwn(w.Package) && !isStandardOrOurs(w.Package) && l.hasSeveralHolders(w.Cell)
	}
	type subject struct {
		variable summary.Symbol
		captured *flow.Node
		code     *summary.Code
	}
	reported, judged := map[subject]bool{}, map[*flow.Node]bool{}
	for _, w := range writes {
		at, variable, key := w.Step, l.holder[w.Cell], subject{}
		switch {
		case judged[w.Cell]:
			continue
		case w.Cell.Object.Owner != nil && w.Op.Direct:
			key.captured = w.Cell.Root()
		case isHabit[w.Code]:
			key.code = w.Code
		default:
			at, variable = l.mention(w)
			key.variable = variable
		}
		if l.isAllowedWrite(w, at, variable) {
			continue
		}
		if judged[w.Cell] = true; !reported[key] {
			reported[key] = true
			message, advice := l.wordsForGlobal(w, at, variable, key.code != nil)
			l.findings = append(l.findings, Finding{Site: siteAt(at, hazard.GlobalVar, message, advice), Chain: chain(at.Instance), Excused: l.isExcused(w), Holder: l.adoptable(variable)})
		}
	}
}

// isLasting reports whether the simulation writes to memory that outlives the match, and that no rule covers.
func (l *linker) isLasting(w flow.Write) bool {
	return w.Phase.Simulates() && l.outlivesMatch(w.Cell) && !l.ruled[w.Cell] && !w.Cell.Object.IsOutlet && (l.holder[w.Cell] != "" || w.Cell.Object.Owner != nil)
}

func (l *linker) isDependedOn(w flow.Write) bool {
	return l.state[w.Cell] || len(l.readers(w.Cell)) > 0
}

func (l *linker) harmfulWrites() (writes []flow.Write) {
	for _, w := range l.Writes {
		if l.isLasting(w) && l.isDependedOn(w) {
			writes = append(writes, w)
		}
	}
	harmless := l.harmless(writes)
	return slices.DeleteFunc(writes, func(w flow.Write) bool { return harmless[w] })
}

func (l *linker) isAllowedWrite(w flow.Write, mention *flow.Step, variable summary.Symbol) bool {
	return l.isAllowed(position(mention), hazard.GlobalVar) || l.isAllowed(position(w.Step), hazard.GlobalVar) || l.isAllowed(l.variables[variable].At, hazard.GlobalVar)
}

func (l *linker) isExcused(w flow.Write) bool {
	return l.Restores && !l.IsOwn(w.Package) && !isStandardOrOurs(w.Package)
}

func isStandardOrOurs(pkg *summary.Package) bool {
	return pkg.Module == "" || pkg.Module == "std" || pkg.Module == report.Module
}

func (l *linker) wordsForGlobal(w flow.Write, at *flow.Step, variable summary.Symbol, isHabit bool) (message, advice string) {
	declared, where := l.variables[variable], fmt.Sprintf("%s:%d", filepath.Base(w.Code.File), w.Op.At.Line)
	switch name := declared.Name; {
	case w.Cell.Object.Owner != nil && w.Op.Direct:
		return "this callback is made before the match, so the variable that it changes outlives the match and is not rolled back", "Move it into the state."
	case isHabit:
		return "this writes to objects that package variables such as " + name + " hold, which outlive the match and are not rolled back",
			"Keep those objects in the state, or have the game's Restored drop what they remember. Lockstep's docs/libraries.md has recipes."
	case l.state[w.Cell] && at != w.Step && w.Cell.Object.Variable == "":
		return "this shares the memory of " + name + " between matches, and the simulation writes to it at " + where, "Give each match a copy of its own."
	}
	if message = "the simulation writes and reads " + declared.Name + ", which outlives the match and is not rolled back"; at.Code != w.Code && !isStandardOrOurs(w.Package) {
		message += " (it is written at " + where + ")"
	}
	if !l.IsOwn(declared.pkg) && !token.IsExported(declared.Name) {
		return message, "No rule can name it. Keep what it gives out of the state, with state.Unhashed if the rules never depend on it."
	}
	return message, fmt.Sprintf("Move it into the state, or add to Rules: state.Global(%q, &%[1]s).", declared.Name)
}

// mention returns the step that names the package variable by way of which a write finds its memory.
func (l *linker) mention(w flow.Write) (*flow.Step, summary.Symbol) {
	if w.Op.Direct {
		return w.Step, l.holder[w.Cell]
	}
	var queue []*flow.Node
	for _, pointer := range writesThrough(w.Op) {
		if n := w.Node(pointer); n != nil {
			queue = append(queue, n)
		}
	}
	for seen := (nodes{}); len(queue) > 0; queue = queue[1:] {
		if m, ok := l.Mentions[queue[0]]; ok && m.Phase.Simulates() && l.heldBy(m.Variable)[w.Cell] {
			return m.Step, m.Variable
		}
		for _, e := range queue[0].In {
			if e.Kind != flow.Control && isSimulated(e) && !seen[e.From] && (len(e.From.Targets) > 0 || len(e.From.Children) > 0) {
				seen[e.From], queue = true, append(queue, e.From)
			}
		}
	}
	return w.Step, l.holder[w.Cell]
}

// writesThrough returns the values that may point to what an operation writes. Only a call that is not followed writes by itself.
func writesThrough(op *summary.Op) []summary.Value {
	switch op.Kind {
	case summary.Invoke:
		return []summary.Value{op.From}
	case summary.Call, summary.CallValue:
		return append([]summary.Value{op.From}, op.Args...)
	}
	return []summary.Value{op.To}
}

func (l *linker) heldBy(variable summary.Symbol) nodes {
	if l.held[variable] == nil {
		l.held[variable] = nodes{}
		flow.Reachable([]*flow.Node{l.Variable(variable)}, l.held[variable], nil)
	}
	return l.held[variable]
}

func (l *linker) hasSeveralHolders(cell *flow.Node) bool {
	for variable, declared := range l.variables {
		if variable != l.holder[cell] && l.IsOwn(declared.pkg) && l.heldBy(variable)[cell] {
			return true
		}
	}
	return false
}
