// Package flow follows pointers and influence through a whole game.
//
// Every variable, intermediate result and piece of memory is a Node. A node has a child for each field or element that is
// ever named, and the set of nodes that it may point to (Andersen's analysis). An Edge says that one node can influence
// another. Small functions are copied for each call, so a helper that both the rules and the drawing use mixes nothing.
package flow

import (
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// Node is a value, or a piece of memory.
type Node struct {
	Parent   *Node
	Name     summary.Symbol // its step from the parent
	Children []*Node
	Targets  []*Node // what it may point to
	In, Out  []*Edge
	Object   *Object // of its outermost parent
	IsGuard  bool

	id, depth, sent int32
	copies          []*Edge
	watchers        []func(*Node) // of its targets
	wholes          [2]*Node      // of its parts; of those and all that they lead to
	isSource        bool
}

// Object tells where a piece of memory comes from.
type Object struct {
	Phase    Phase
	Variable summary.Symbol // if it is a package variable
	Owner    *Instance      // if it is a local variable or an intermediate result
	Maker    *Instance      // if it is made by an operation
	IsOutlet bool           // a file or a connection
	IsMap    bool
	Captures []*Node // if it is a closure

	// Unknown is set for memory that code which is not read has made. It may hold anything.
	Unknown *Origin
	Via     summary.Symbol // the field that first led to it
	reached summary.Type   // of the references that lead to it, if that is known

	code     summary.Symbol // of a closure
	typeArgs []summary.Type
	held     *summary.Type // by an interface
}

// Edge is an influence.
type Edge struct {
	From, To *Node
	Kind     EdgeKind
	Step     *Step // nil between a node and its parts
}

// EdgeKind is the way in which one node influences another.
type EdgeKind uint8

// The kinds of edge.
const (
	Data    EdgeKind = iota
	Choice           // a pointer or an index chooses the memory
	Control          // a guard decides whether it happens
)

// Step is an operation of an instance.
type Step struct {
	*Instance
	Op    *summary.Op
	Index int
}

// Write is a step's change to some memory.
type Write struct {
	*Step
	Cell *Node
}

// Real types nest less deeply than this. Mixed-up ones could do so without end.
const maxDepth = 6

type pair struct{ a, b int32 }

// graph holds the nodes, and passes targets along until nothing changes.
type graph struct {
	count    int32
	limit    int // of pointers
	pointing map[pair]struct{}
	copying  map[pair]struct{}
	changed  []*Node
	isExempt func(summary.Symbol) bool
	fields   map[summary.Symbol]summary.Field
}

func (g *graph) node(object *Object) *Node {
	g.count++
	return &Node{id: g.count, Object: object}
}

// Root returns the outermost parent.
func (n *Node) Root() *Node {
	for n.Parent != nil {
		n = n.Parent
	}
	return n
}

func (g *graph) child(n *Node, name summary.Symbol) *Node {
	for _, c := range n.Children {
		if c.Name == name {
			return c
		}
	}
	if n.depth == maxDepth {
		return n
	}
	c := g.node(n.Object)
	c.Parent, c.Name, c.depth, n.Children = n, name, n.depth+1, append(n.Children, c)
	g.edge(n, c, Data, nil)
	for _, e := range n.copies {
		g.copy(c, g.child(e.To, name), e.Step)
	}
	for _, target := range n.Targets[:n.sent] {
		g.inherit(c, target)
	}
	for reach, whole := range n.wholes {
		if whole != nil && !g.isExempt(name) {
			g.edge(g.whole(c, reach == 1), whole, Data, nil)
		}
	}
	return c
}

func (g *graph) descend(n *Node, path []summary.Symbol) *Node {
	for _, name := range path {
		n = g.child(n, name)
	}
	return n
}

func (g *graph) edge(from, to *Node, kind EdgeKind, step *Step) *Edge {
	if from == nil || from == to {
		return nil
	}
	e := &Edge{from, to, kind, step}
	from.Out, to.In = append(from.Out, e), append(to.In, e)
	return e
}

// copy makes one node hold all that another does.
func (g *graph) copy(from, to *Node, step *Step) {
	if from == nil || from == to {
		return
	}
	if _, known := g.copying[pair{from.id, to.id}]; known {
		return
	}
	g.copying[pair{from.id, to.id}] = struct{}{}
	e := g.edge(from, to, Data, step)
	from.copies = append(from.copies, e)
	g.fillUnknown(from)
	for _, target := range from.Targets[:from.sent] {
		g.point(to, target)
	}
	for _, c := range from.Children {
		g.copy(c, g.child(to, c.Name), step)
	}
}

func (g *graph) point(n, target *Node) {
	if _, known := g.pointing[pair{n.id, target.id}]; known {
		return
	}
	g.pointing[pair{n.id, target.id}] = struct{}{}
	if int(n.sent) == len(n.Targets) {
		g.changed = append(g.changed, n)
	}
	n.Targets = append(n.Targets, target)
}

// watch calls a function for each target that a node has or gets.
func (g *graph) watch(n *Node, visit func(target *Node)) {
	if n == nil {
		return
	}
	n.watchers = append(n.watchers, visit)
	for _, target := range n.Targets[:n.sent] {
		visit(target)
	}
}

// maxPointers bounds the work, at about a minute and 3 GiB. A dependency that makes most of them gets far less.
const (
	maxPointers            = 12_000_000
	maxPointersInLibraries = 1_000_000
)

// GaveUp reports whether the program was too tangled to follow to the end.
func (g *graph) GaveUp() bool { return len(g.pointing) > g.limit }

func (g *graph) propagate() {
	for len(g.changed) > 0 && !g.GaveUp() {
		n := g.changed[0]
		g.changed = g.changed[1:]
		for int(n.sent) < len(n.Targets) {
			// What is added meanwhile has already been given this target.
			target, copies, watchers, children := n.Targets[n.sent], n.copies, n.watchers, n.Children
			n.sent++
			for _, e := range copies {
				g.point(e.To, target)
			}
			for _, visit := range watchers {
				visit(target)
			}
			for _, c := range children {
				g.inherit(c, target)
			}
		}
	}
}

var ofWholes = &Object{}

// IsWhole reports whether a node only stands for all the parts of another.
func (n *Node) IsWhole() bool { return n.Object == ofWholes }

// whole returns a node that all of another's compared parts influence and, if deep, all that those lead to.
func (g *graph) whole(n *Node, deep bool) *Node {
	reach := 0
	if deep {
		reach = 1
	}
	if n == nil {
		return nil
	}
	if n.wholes[reach] != nil {
		return n.wholes[reach]
	}
	whole := g.node(ofWholes)
	n.wholes[reach] = whole
	g.edge(n, whole, Data, nil)
	for _, c := range n.Children {
		if !g.isExempt(c.Name) {
			g.edge(g.whole(c, deep), whole, Data, nil)
		}
	}
	if deep {
		g.watch(n, func(target *Node) { g.edge(g.whole(target, true), whole, Data, nil) })
	}
	return whole
}

// Reachable marks and returns some nodes, their parts and what they point to, apart from those already marked.
func Reachable(roots []*Node, marked map[*Node]bool, enters func(*Node) bool) (found []*Node) {
	add := func(list []*Node) {
		for _, n := range list {
			if !marked[n] && (enters == nil || enters(n)) {
				marked[n], found = true, append(found, n)
			}
		}
	}
	add(roots)
	for i := 0; i < len(found); i++ {
		add(found[i].Children)
		add(found[i].Targets)
		add(found[i].Object.Captures)
	}
	return found
}
