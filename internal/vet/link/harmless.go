package link

import (
	"slices"

	"github.com/lockstep/lockstep/internal/vet/flow"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// harmless picks out the writes to lasting memory that no match can tell from another's: a table that New fills,
// a scratch buffer that is emptied before each use, a value that is filled once, and a cache that depends only on its key.
func (l *linker) harmless(writes []flow.Write) map[flow.Write]bool {
	found, resets, byGuard := map[flow.Write]bool{}, map[*flow.Node][]point{}, map[*flow.Node][]flow.Write{}
	for _, w := range l.Resets {
		if w.Phase.Simulates() {
			resets[w.Cell] = append(resets[w.Cell], point{w.Step, w.Index})
		}
	}
	for _, w := range l.Writes {
		if w.Phase.Simulates() {
			byGuard[guardOf(w.Step)] = append(byGuard[guardOf(w.Step)], w)
		}
	}
	isScratch := nodes{}
	for _, w := range writes {
		if _, known := isScratch[w.Cell]; !known {
			isScratch[w.Cell] = l.isScratch(w.Cell, resets)
		}
		found[w] = isScratch[w.Cell] || w.Phase == flow.Making && l.isSameInEveryNew(w)
	}
	// One cache may lie in another, or be filled from it.
	for settled := -1; settled < len(l.settled); {
		settled = len(l.settled)
		l.findFills(writes, found, byGuard)
		for _, w := range writes {
			if !isScratch[w.Cell] && !slices.ContainsFunc(l.writes[w.Cell], func(w flow.Write) bool { return !found[w] }) {
				l.settled[w.Cell] = true
			}
		}
	}
	return found
}

// findFills adds the writes that fill a cache or a table to those found.
func (l *linker) findFills(writes []flow.Write, found map[flow.Write]bool, byGuard map[*flow.Node][]flow.Write) {
	isWanted, tests := nodes{}, map[*summary.Op][]*flow.Step{}
	for _, w := range writes {
		isWanted[w.Cell] = isWanted[w.Cell] || !found[w]
	}
	for _, branch := range l.Branches {
		if branch.Phase.Simulates() && branch.Op.From != 0 && len(writes) > 0 {
			tests[branch.Op] = append(tests[branch.Op], branch)
		}
	}
	for _, instances := range tests {
		for _, test := range instances {
			tested := l.lookedUp(test)
			if !slices.ContainsFunc(tested, func(n *flow.Node) bool { return isWanted[n] }) {
				continue
			}
			if f := l.newFill(test, byGuard); slices.ContainsFunc(tested, f.fills) && f.isHarmless(instances) {
				for _, w := range f.writes {
					found[w] = true
				}
			}
		}
	}
}

// guardOf returns the innermost guard of a step.
func guardOf(s *flow.Step) *flow.Node {
	if s.Op.Guard == 0 {
		return s.Entry
	}
	return s.Node(s.Op.Guard)
}

func (l *linker) isScratch(cell *flow.Node, resets map[*flow.Node][]point) bool {
	var points []point
	for n := cell; n != nil; n = n.Parent {
		points = append(points, resets[n]...)
	}
	isKept := slices.ContainsFunc(points, func(p point) bool { return p.Op.Manner == summary.Removing }) &&
		slices.ContainsFunc(cell.Targets, func(array *flow.Node) bool { return l.state[array] })
	return len(points) > 0 && !l.state[cell] && !isKept && newOrder(points, false).precedesAll(l.readers(cell))
}

// isSameInEveryNew reports whether a write by New owes nothing to the match, or to an earlier one.
func (l *linker) isSameInEveryNew(w flow.Write) bool {
	values := []*flow.Node{w.Node(w.Op.From), w.Node(w.Op.Index), w.Node(w.Op.Guard), w.Entry}
	return !sources(values, isSimulated, func(n *flow.Node) (varies, end bool) {
		return n == w.Cell || l.varies(n), n.Object.Variable != ""
	})
}

// varies reports whether a node may be different in another match, or at another tick.
func (l *linker) varies(n *flow.Node) bool {
	if l.outlivesMatch(n) {
		return l.isWritten(n, isStepping) && !isPartOf(n, l.settled)
	}
	return l.isGiven[n] || l.ofMatch[n] && l.holder[n] == ""
}

func isStepping(p flow.Phase) bool { return p == flow.Stepping }
