package link

import (
	"maps"
	"slices"

	"github.com/lockstep/lockstep/internal/vet/flow"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

type nodes = map[*flow.Node]bool

// memory says whose each piece of memory is.
type memory struct {
	state   nodes                         // what a checksum covers
	ofMatch nodes                         // that, and what skipped fields and callbacks hold
	owned   nodes                         // that, apart from what lies behind older memory
	ruled   nodes                         // what a rule such as Global or Shared covers
	matters nodes                         // what can influence the state
	holder  map[*flow.Node]summary.Symbol // a package variable that leads to it
	writes  map[*flow.Node][]flow.Write   // by the simulation
	isGiven nodes                         // the setups and ticks
}

// survey takes the adopted variables for state, as if Global rules declared them.
func survey(p *flow.Program, adopted []summary.Symbol) *memory {
	m := &memory{
		state: nodes{}, ofMatch: nodes{}, owned: nodes{}, ruled: nodes{}, matters: nodes{}, isGiven: nodes{},
		holder: map[*flow.Node]summary.Symbol{}, writes: map[*flow.Node][]flow.Write{},
	}
	roots, held := append(slices.Clone(p.States), p.Anywhere), nodes{}
	for _, pkg := range p.Packages {
		for _, variable := range pkg.Globals {
			roots = append(roots, p.Variable(variable))
		}
		if pkg.HasPointees {
			roots = append(roots, p.Untyped...)
		}
		for _, variable := range pkg.Declared {
			flow.Reachable([]*flow.Node{p.Variable(variable)}, m.ruled, nil)
		}
	}
	for _, variable := range adopted {
		roots = append(roots, p.Variable(variable))
		flow.Reachable([]*flow.Node{p.Variable(variable)}, m.ruled, nil)
	}
	// The game's own variables come first, since a finding in their terms says the most.
	for _, own := range []bool{true, false} {
		for _, pkg := range p.Packages {
			for _, variable := range slices.Sorted(maps.Keys(pkg.Variables)) {
				if p.IsOwn(pkg) == own {
					for _, n := range flow.Reachable([]*flow.Node{p.Variable(variable)}, held, nil) {
						m.holder[n] = variable
					}
				}
			}
		}
	}
	for _, w := range p.Writes {
		if w.Phase.Simulates() {
			m.writes[w.Cell] = append(m.writes[w.Cell], w)
		}
	}
	for _, n := range p.Given {
		m.isGiven[n] = true
	}
	flow.Reachable(roots, m.ofMatch, nil)
	flow.Reachable(p.States, m.owned, func(n *flow.Node) bool { return n.Object.Phase.Simulates() })
	queue := flow.Reachable(roots, m.state, p.IsCompared)
	for ; len(queue) > 0; queue = queue[1:] {
		for _, e := range queue[0].In {
			if isSimulated(e) && !m.matters[e.From] && !m.state[e.From] {
				m.matters[e.From], queue = true, append(queue, e.From)
			}
		}
	}
	maps.Copy(m.matters, m.state)
	return m
}

func isSimulated(e *flow.Edge) bool { return e.Step == nil || e.Step.Phase != flow.FrontEnd }

// outlivesMatch reports whether memory was there before the match or is held by a package variable alone.
func (m *memory) outlivesMatch(n *flow.Node) bool {
	if n.Object.Phase.Simulates() {
		return m.holder[n] != "" && !m.owned[n] && n.Object.Owner == nil
	}
	return n.Object.Unknown == nil || n.Object.Unknown.Kind == flow.FromLibrary
}

// isWritten reports whether the simulation writes a node, or something that it is a part of.
func (m *memory) isWritten(n *flow.Node, in func(flow.Phase) bool) bool {
	for ; n != nil; n = n.Parent {
		if slices.ContainsFunc(m.writes[n], func(w flow.Write) bool { return in(w.Phase) }) {
			return true
		}
	}
	return false
}

// readers returns the simulation's reads of a piece of memory that can influence the state.
func (m *memory) readers(cell *flow.Node) []*flow.Edge {
	return readsOf(cell, func(to *flow.Node) bool { return m.matters[to] })
}

func readsOf(cell *flow.Node, counts func(to *flow.Node) bool) (reads []*flow.Edge) {
	seen := nodes{cell: true}
	for queue := []*flow.Node{cell}; len(queue) > 0; queue = queue[1:] {
		for _, e := range queue[0].Out {
			switch {
			case !counts(e.To):
			case e.Step == nil && !seen[e.To]:
				seen[e.To], queue = true, append(queue, e.To)
			case e.Step != nil && e.Step.Phase.Simulates():
				reads = append(reads, e)
			}
		}
	}
	return reads
}

// reachesState reports whether a node influences the state without passing through any that are barred.
func (m *memory) reachesState(from *flow.Node, isBarred func(*flow.Node) bool) bool {
	seen := nodes{from: true}
	for stack := []*flow.Node{from}; len(stack) > 0; {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, e := range n.Out {
			if !m.matters[e.To] || seen[e.To] || !isSimulated(e) || isBarred(e.To) {
				continue
			}
			if m.state[e.To] {
				return true
			}
			seen[e.To], stack = true, append(stack, e.To)
		}
	}
	return false
}

// sources visits what some values, and the memory that they lead to, are computed from. It stops at the first node
// that is judged to be tainted, and goes no further back from one that is judged to be an end.
func sources(values []*flow.Node, follows func(*flow.Edge) bool, judge func(*flow.Node) (tainted, end bool)) (tainted bool) {
	type visit struct {
		*flow.Node
		deep bool
	}
	seen := map[visit]bool{}
	var stack []visit
	add := func(n *flow.Node, deep bool) {
		if v := (visit{n, deep}); n != nil && !seen[v] {
			seen[v], stack = true, append(stack, v)
		}
	}
	for _, n := range values {
		add(n, true)
	}
	for len(stack) > 0 {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if tainted, end := judge(n.Node); tainted {
			return true
		} else if end {
			continue
		}
		for _, e := range n.In {
			if follows(e) {
				add(e.From, false)
			}
		}
		if n.deep {
			for _, part := range slices.Concat(n.Children, n.Targets) {
				add(part, true)
			}
		}
	}
	return false
}

func isPartOf(n *flow.Node, wholes nodes) bool {
	for ; n != nil; n = n.Parent {
		if wholes[n] {
			return true
		}
	}
	return false
}
