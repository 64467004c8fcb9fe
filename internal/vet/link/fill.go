package link

import (
	"slices"

	"github.com/lockstep/lockstep/internal/vet/flow"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// fill is what runs under a test of lasting memory. It may be the filling of a cache or a table that was found empty.
type fill struct {
	*linker
	test   *flow.Step
	guards nodes        // the test's own, and those of all the branches and calls under it
	under  []flow.Write // all the writes under them
	writes []flow.Write // those to lasting memory
	cells  nodes        // that memory
	ops    map[*summary.Op]bool
}

// lookedUp returns the lasting memory that a test reads.
func (l *linker) lookedUp(test *flow.Step) (cells []*flow.Node) {
	const maxSearched = 200
	seen := nodes{}
	for queue := []*flow.Node{test.Node(test.Op.From)}; len(queue) > 0 && len(seen) < maxSearched; queue = queue[1:] {
		for _, e := range queue[0].In {
			if e.Kind != flow.Data || seen[e.From] {
				continue
			}
			seen[e.From] = true
			if !l.outlivesMatch(e.From) || e.From.IsWhole() {
				queue = append(queue, e.From)
				continue
			}
			for n := e.From; n != nil; n = n.Parent {
				cells = append(cells, n)
			}
		}
	}
	return cells
}

func (l *linker) newFill(test *flow.Step, byGuard map[*flow.Node][]flow.Write) *fill {
	f := &fill{linker: l, test: test, guards: nodes{}, cells: nodes{}, ops: map[*summary.Op]bool{}}
	for queue := []*flow.Node{test.Node(test.Op.To)}; len(queue) > 0; queue = queue[1:] {
		guard := queue[0]
		if f.guards[guard] {
			continue
		}
		f.guards[guard], f.under = true, append(f.under, byGuard[guard]...)
		for _, e := range guard.Out {
			if e.Kind == flow.Control && e.To.IsGuard {
				queue = append(queue, e.To)
			}
		}
		if owner := guard.Object.Owner; owner.Entry == guard { // a function's branches do not hang from its entry
			for _, op := range owner.Code.Ops {
				if op.Kind == summary.Branch {
					queue = append(queue, owner.Node(op.To))
				}
			}
		}
	}
	for _, w := range f.under {
		if l.outlivesMatch(w.Cell) {
			f.writes, f.cells[w.Cell], f.ops[w.Op] = append(f.writes, w), true, true
		}
	}
	return f
}

// isHarmless is given all the instances of the test.
func (f *fill) isHarmless(tests []*flow.Step) bool {
	if slices.ContainsFunc(f.under, func(w flow.Write) bool {
		return f.state[w.Cell] && !f.makes(w.Cell) && f.holder[w.Cell] == "" && !f.cells[w.Cell]
	}) {
		return false
	}
	// To forget is harmless wherever to remember is, and the other is reported if it is not.
	if !slices.ContainsFunc(f.writes, func(w flow.Write) bool { return w.Op.Manner != summary.Removing }) {
		return true
	}
	if len(f.test.Op.Args) > 0 && slices.ContainsFunc(f.writes, func(w flow.Write) bool { return w.Op.Name == summary.ADraw }) {
		return false // each key gets what the earlier ones have left of the generator
	}
	return f.dependsOnKeyAlone(tests) && !f.countsEntries() && !f.changesLater() && f.precedesReads(tests) && !f.leaksMiss()
}

// makes reports whether some memory is made for the fill.
func (f *fill) makes(n *flow.Node) bool {
	maker := n.Object.Maker
	return maker != nil && n.Object.Phase.Simulates() && (f.guards[maker.Entry] || maker.Code == f.test.Code)
}

func (f *fill) fills(n *flow.Node) bool { return isPartOf(n, f.cells) }

func (f *fill) dependsOnKeyAlone(tests []*flow.Step) bool {
	keys, values := nodes{}, []*flow.Node{f.test.Node(f.test.Op.From)}
	for _, test := range tests { // a recursive call has another
		for _, v := range test.Op.Args {
			keys[test.Node(v)] = true
		}
	}
	for _, w := range f.writes {
		values = append(values, w.Node(w.Op.From), w.Node(w.Op.Index), guardOf(w.Step))
	}
	// What decides whether the test is made at all does not decide what is stored.
	follows := func(e *flow.Edge) bool { return isSimulated(e) && (e.Kind != flow.Control || f.guards[e.From]) }
	return !sources(values, follows, func(n *flow.Node) (varies, end bool) {
		isJudgedApart := f.makes(n) && f.outlivesMatch(n) && len(f.memory.writes[n]) > 0 // as the entries of a map that is made on demand
		if isPartOf(n, keys) || f.fills(n) || isJudgedApart {
			return false, true
		}
		return f.varies(n), n.Object.Variable != ""
	})
}

// countsEntries reports whether what is stored under a key is made from the cache as a whole, as an id from its length is.
func (f *fill) countsEntries() bool {
	var stored []*flow.Node
	for _, w := range f.writes {
		if w.Op.Index != 0 && w.Op.Scalar && len(f.test.Op.Args) > 0 && f.test.Op.Manner != summary.Growing {
			stored = append(stored, w.Node(w.Op.From))
		}
	}
	return sources(stored, func(e *flow.Edge) bool { return isSimulated(e) && e.Kind == flow.Data }, func(n *flow.Node) (counts, end bool) {
		isCount := func(e *flow.Edge) bool {
			return f.cells[e.From] && e.Step != nil && e.Step.Op.Kind == summary.Load && e.Step.Op.Index == 0
		}
		return slices.ContainsFunc(n.In, isCount), f.outlivesMatch(n) || f.ofMatch[n]
	})
}

// changesLater reports whether what is stored does not stay as it is: a toggle, or an object that the function goes on to update.
func (f *fill) changesLater() bool {
	var stored []*flow.Node
	for _, w := range f.writes {
		if w.Op.Kind == summary.Store && w.Op.From != 0 {
			stored = append(stored, w.Node(w.Op.From))
		}
	}
	for _, n := range flow.Reachable(stored, nodes{}, func(n *flow.Node) bool { return n.Object.Phase.Simulates() }) {
		if f.makes(n) && !f.outlivesMatch(n) && slices.ContainsFunc(f.memory.writes[n], func(w flow.Write) bool { return w.Code == f.test.Code && !f.guards[guardOf(w.Step)] && !f.ops[w.Op] }) {
			return true
		}
	}
	for cell := range f.cells {
		if cell.Name != summary.OnceFlag && slices.ContainsFunc(f.memory.writes[cell], func(w flow.Write) bool {
			return !f.ops[w.Op] && w.Op.Kind == summary.Store && w.Op.Scalar && w.Op.Index == 0 && w.Op.Manner != summary.Removing
		}) {
			return true
		}
	}
	return false
}

// precedesReads reports whether nothing can read the memory before the test has run.
func (f *fill) precedesReads(tests []*flow.Step) bool {
	var points []point
	for _, test := range tests {
		points = append(points, point{test, int(test.Op.Index)})
	}
	order := newOrder(points, len(f.test.Op.Args) == 0)
	for cell := range f.cells {
		// A read that changes no state can still panic, in a process that has loaded a save and has not filled the table.
		reads := readsOf(cell, func(to *flow.Node) bool { return f.matters[to] || f.Sealed })
		reads = slices.DeleteFunc(reads, func(e *flow.Edge) bool { return f.guards[guardOf(e.Step)] && !f.reachesState(e.To, f.fills) })
		if cell.Name != summary.OnceFlag && !order.precedesAll(reads) {
			return false
		}
	}
	return true
}

// leaksMiss reports whether hit or miss is the answer itself, and does not only decide which line returns the value.
func (f *fill) leaksMiss() bool {
	for cell := range f.cells {
		if f.reachesState(cell, func(n *flow.Node) bool { return f.guards[n] }) {
			return false
		}
	}
	return f.reachesState(f.test.Node(f.test.Op.To), func(n *flow.Node) bool { return f.fills(n) || f.makes(n) })
}
