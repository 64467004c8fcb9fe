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
	isScratch, isWanted := map[*flow.Node]bool{}, nodes{}
	for _, w := range writes {
		if _, known := isScratch[w.Cell]; !known {
			isScratch[w.Cell] = l.isScratch(w.Cell, resets)
		}
		found[w] = isScratch[w.Cell] || w.Phase == flow.Making && l.isFixed([]flow.Write{w}, nil, nil, nil)
		isWanted[w.Cell] = isWanted[w.Cell] || !found[w]
	}
	tests := map[*summary.Op][]*flow.Step{}
	for _, branch := range l.Branches {
		if branch.Phase.Simulates() && branch.Op.From != 0 {
			tests[branch.Op] = append(tests[branch.Op], branch)
		}
	}
	for _, instances := range tests {
		for _, test := range instances {
			if tested := l.lookedUp(test); slices.ContainsFunc(tested, func(n *flow.Node) bool { return isWanted[n] }) {
				for _, w := range l.fills(test, tested, instances, byGuard) {
					found[w] = true
				}
			}
		}
	}
	return found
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
	return len(points) > 0 && !l.state[cell] && newOrder(points, false).precedesAll(l.readers(cell))
}

// lookedUp returns the memory that a test reads.
func (l *linker) lookedUp(test *flow.Step) (cells []*flow.Node) {
	const maxSearched = 200
	seen := nodes{}
	for queue := []*flow.Node{test.Node(test.Op.From)}; len(queue) > 0 && len(seen) < maxSearched; queue = queue[1:] {
		for _, e := range queue[0].In {
			if e.Kind != flow.Data || seen[e.From] {
				continue
			}
			if seen[e.From] = true; l.outlivesMatch(e.From) && (e.From.Object.Variable != "" || e.From.Object.Maker != nil || e.From.Object.Owner != nil || e.From.Object.Unknown != nil) {
				for n := e.From; n != nil; n = n.Parent {
					cells = append(cells, n)
				}
			} else {
				queue = append(queue, e.From)
			}
		}
	}
	return cells
}

// region returns a test's guard, and all the guards and calls under it.
func region(test *flow.Step) nodes {
	guards := nodes{test.Node(test.Op.To): true}
	for queue := []*flow.Node{test.Node(test.Op.To)}; len(queue) > 0; queue = queue[1:] {
		for _, e := range queue[0].Out {
			if e.Kind == flow.Control && !guards[e.To] && e.To.IsGuard {
				guards[e.To], queue = true, append(queue, e.To)
			}
		}
	}
	return guards
}

// fills returns the writes under a test, if they only fill in what the test found missing, and always with the same.
func (l *linker) fills(test *flow.Step, tested []*flow.Node, instances []*flow.Step, byGuard map[*flow.Node][]flow.Write) (fills []flow.Write) {
	guards, filled, isFill := region(test), nodes{}, map[*summary.Op]bool{}
	isNew := func(n *flow.Node) bool {
		maker := n.Object.Maker
		return maker != nil && n.Object.Phase.Simulates() && (guards[maker.Entry] || maker.Code == test.Code)
	}
	var under []flow.Write
	for guard := range guards {
		under = append(under, byGuard[guard]...)
		if owner := guard.Object.Owner; owner.Entry == guard { // a function's own guards do not hang from its entry
			for _, op := range owner.Code.Ops {
				if op.Kind == summary.Branch {
					guards[owner.Node(op.To)] = true
					under = append(under, byGuard[owner.Node(op.To)]...)
				}
			}
		}
	}
	for _, w := range under {
		if l.outlivesMatch(w.Cell) {
			fills, filled[w.Cell], isFill[w.Op] = append(fills, w), true, true
		} else if l.state[w.Cell] && !isNew(w.Cell) && l.holder[w.Cell] == "" {
			return nil
		}
	}
	if !slices.ContainsFunc(tested, func(n *flow.Node) bool { return filled[n] }) {
		return nil
	}
	if !slices.ContainsFunc(fills, func(w flow.Write) bool { return w.Op.Manner != summary.Removing }) {
		return fills // to forget is harmless wherever to remember is, and the other is reported if it is not
	}
	for _, n := range flow.Reachable(storedBy(fills), nodes{}, func(n *flow.Node) bool { return n.Object.Phase.Simulates() }) {
		if slices.ContainsFunc(l.writes[n], func(w flow.Write) bool {
			return !isFill[w.Op] && !slices.Contains(under, w) && isNew(n) && w.Code == test.Code
		}) {
			return nil // what it keeps goes on changing
		}
	}
	keys := nodes{}
	for _, v := range test.Op.Args {
		keys[test.Node(v)] = true
	}
	if !l.isFixed(fills, guards, filled, keys, test.Node(test.Op.From)) {
		return nil
	}
	var points []point
	for _, each := range instances {
		points = append(points, point{each, int(each.Op.Index)})
	}
	order, isAnswer := newOrder(points, len(keys) == 0), false
	for cell := range filled {
		reads := slices.DeleteFunc(l.readers(cell), func(e *flow.Edge) bool { return guards[guardOf(e.Step)] && !l.reachesState(e.To, l.isPartOf(filled)) })
		if cell.Name != onceFlag && (len(reads) > 0 && !l.isOnlyFilled(cell, isFill) || !order.precedesAll(reads)) {
			return nil
		}
		isAnswer = isAnswer || l.reachesState(cell, func(n *flow.Node) bool { return guards[n] })
	}
	// Hit or miss may decide which line returns the value, but must not be the answer itself.
	if !isAnswer && l.reachesState(test.Node(test.Op.To), func(n *flow.Node) bool { return l.isPartOf(filled)(n) || isNew(n) }) {
		return nil
	}
	return fills
}

func storedBy(writes []flow.Write) (values []*flow.Node) {
	for _, w := range writes {
		if w.Op.Kind == summary.Store && w.Op.From != 0 {
			values = append(values, w.Node(w.Op.From))
		}
	}
	return values
}

const onceFlag = "sync.Once.done"

func (l *linker) isPartOf(cells nodes) func(*flow.Node) bool {
	return func(n *flow.Node) bool {
		for ; n != nil; n = n.Parent {
			if cells[n] {
				return true
			}
		}
		return false
	}
}

// isOnlyFilled reports whether nothing else gives a variable a value, as the other half of a toggle would.
func (l *linker) isOnlyFilled(cell *flow.Node, isFill map[*summary.Op]bool) bool {
	return !slices.ContainsFunc(l.writes[cell], func(w flow.Write) bool {
		return !isFill[w.Op] && w.Op.Kind == summary.Store && w.Op.Scalar && w.Op.Index == 0 && w.Op.Manner != summary.Removing
	})
}

// isFixed reports whether some writes, and some more values, owe nothing to the match apart from some keys.
// With guards, only the conditions among them count.
func (l *linker) isFixed(writes []flow.Write, guards, filled, keys nodes, values ...*flow.Node) bool {
	for _, w := range writes {
		if values = append(values, w.Node(w.Op.From), w.Node(w.Op.Index)); guards == nil {
			values = append(values, w.Node(w.Op.Guard), w.Entry)
		} else if guards[guardOf(w.Step)] {
			values = append(values, guardOf(w.Step))
		}
	}
	isFilled := l.isPartOf(filled)
	return !sources(values, func(e *flow.Edge) bool {
		return isSimulated(e) && (guards == nil || e.Kind != flow.Control || guards[e.From] || e.Step.Node(e.Step.Op.Guard) == e.From && !e.To.IsGuard && guards[e.Step.Entry])
	}, func(n *flow.Node) (varies, end bool) {
		switch {
		case keys[n] || isFilled(n):
			return false, true
		case l.outlivesMatch(n):
			return l.isWritten(n, flow.Phase.Simulates) && (guards != nil || l.isWritten(n, isStepping) || n == writes[0].Cell) && !l.isLoadedTable(n, guards), n.Object.Owner == nil && n.Object.Variable != ""
		}
		return l.isAnswer[n] || l.ofMatch[n] && l.holder[n] == "", false
	})
}

func isStepping(p flow.Phase) bool { return p == flow.Stepping }

// isLoadedTable lets a cache read a table that New fills, which is judged on its own.
func (l *linker) isLoadedTable(n *flow.Node, guards nodes) bool {
	return guards != nil && !l.isWritten(n, isStepping)
}
