package trace

import (
	"slices"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
)

// Memory is told apart by field and by type, not by address. So a read depends on the last write to any such
// location, and on the last one that differed. That errs towards too many edges, and experiments decide.

// locals is what is known within one frame.
type locals struct {
	writers map[int32]int32
	parted  int32 // the last branch that went another way than in the other run
	called  int32 // the last call into code that is not rewritten, and that left something different
}

type linker struct {
	*run
	frames map[int32]*locals
	// reads is, by statement, what it reads itself or hands to a call.
	reads map[int][]int32
	// heads is each statement's latest value or return so far.
	heads map[int32]int32
	// compared is how many nodes there are before the other trace ends too soon.
	compared int
}

// link finds what each node depends on, and which are tainted.
func (r *run) link() {
	l := &linker{run: r, frames: map[int32]*locals{}, reads: map[int][]int32{}, heads: map[int32]int32{}, compared: len(r.nodes)}
	for site, flow := range r.code.Flows {
		if r.code.Sites[site].Kind == rewrite.Statement {
			l.reads[site] = append(l.reads[site], flow.Reads...)
		} else if flow.Traits.Has(rewrite.Calls) {
			l.reads[flow.Parent] = append(l.reads[flow.Parent], flow.Reads...)
		}
	}
	for r.other != nil && r.other.trace.Cut && l.compared > 0 && r.nodes[l.compared-1].twin == none {
		l.compared--
	}
	r.lastWriter = slices.Repeat([]int32{none}, len(r.code.Locations))
	r.lastTainted = slices.Clone(r.lastWriter)
	for i := range int32(len(r.nodes)) {
		r.nodes[i].firstEdge = int32(len(r.edges))
		l.linkNode(i)
	}
}

// dependencies returns the nodes that one depends on.
func (r *run) dependencies(n int32) []int32 {
	if int(n)+1 < len(r.nodes) {
		return r.edges[r.nodes[n].firstEdge:r.nodes[n+1].firstEdge]
	}
	return r.edges[r.nodes[n].firstEdge:]
}

func (r *run) anyTainted(nodes []int32) bool {
	return slices.ContainsFunc(nodes, func(n int32) bool { return r.nodes[n].tainted })
}

func (l *linker) localsOf(frame int32) *locals {
	if l.frames[frame] == nil {
		l.frames[frame] = &locals{writers: map[int32]int32{}, parted: none, called: none}
	}
	return l.frames[frame]
}

func (l *linker) linkNode(i int32) {
	n := &l.nodes[i]
	flow, own := &l.code.Flows[n.event.Site], l.localsOf(n.frame)
	isAlone := l.other != nil && n.twin == none && int(i) < l.compared
	isOpaque, writes := true, flow.Writes
	switch n.kind {
	case started:
		isOpaque, writes = false, nil
		l.linkStart(n, own, isAlone)
	case defined:
		writes = flow.Defines
		l.depend(n.parent)
		l.read(own, flow.Reads)
	case computed:
		isOpaque = l.linkValue(i, own, isAlone)
	case ended, returned:
		l.depend(n.parent)
		l.dependOnValues(n.parent, n.event.Site, flow.Traits.Has(rewrite.Calls))
		l.read(own, flow.Reads)
	case entered:
		writes = flow.Defines
		l.linkCall(n)
	}
	isExplained := l.anyTainted(l.edges[n.firstEdge:])
	n.tainted = isAlone || n.differs || isOpaque && isExplained
	if n.differs && flow.Traits.Has(rewrite.Branches) || isAlone && n.kind == started && !isExplained {
		own.parted = i
	}
	if _, isCall := l.calls[i]; isCall && n.tainted && flow.Traits.Has(rewrite.Opaque) {
		own.called = i
	}
	l.write(i, own, writes)
	switch n.kind {
	case computed:
		l.heads[n.parent] = i
	case returned:
		l.heads[l.nodes[n.frame].parent] = i
		delete(l.frames, n.frame)
	}
}

func (l *linker) linkStart(n *node, own *locals, isAlone bool) {
	parent := &l.nodes[n.parent]
	if isAlone {
		l.depend(own.parted)
	}
	if head, ok := l.heads[n.parent]; ok && parent.kind == started {
		l.depend(head)
	}
	// That a function's arguments differ is no reason for it to take another way.
	if parent.kind == started || parent.twin == none {
		l.depend(n.parent)
	}
	if isAlone && parent.kind == started {
		l.read(own, l.reads[int(parent.event.Site)])
	}
}

// linkValue reports whether the value can differ unseen.
func (l *linker) linkValue(i int32, own *locals, isAlone bool) (isOpaque bool) {
	n := &l.nodes[i]
	flow := &l.code.Flows[n.event.Site]
	l.dependOnValues(n.parent, n.event.Site, flow.Traits.Has(rewrite.Calls))
	if l.read(own, flow.Reads); l.nodes[n.parent].kind == started || isAlone {
		l.depend(n.parent)
	}
	if flow.Traits.Has(rewrite.Ranged) {
		l.depend(l.head(l.nodes[n.parent].parent))
	}
	if isAlone {
		l.depend(own.parted)
		l.depend(n.previous)
	}
	if l.hasSameInputs(i) {
		return false
	}
	// One object may hold another, as an encoder does its writer.
	if l.calls[i].inputsKnown {
		l.depend(own.called)
	}
	return flow.Traits.Has(rewrite.Opaque)
}

// hasSameInputs reports whether a node is a call that both runs gave the same.
func (r *run) hasSameInputs(n int32) bool {
	if r.nodes[n].twin == none || r.nodes[n].kind != computed {
		return false
	}
	own, other := r.calls[n], r.other.calls[r.nodes[n].twin]
	return own.inputsKnown && other.inputsKnown && own.inputs == other.inputs
}

func (l *linker) linkCall(n *node) {
	if n.parent == none {
		return
	}
	caller := &l.nodes[n.parent]
	l.depend(n.parent)
	for v, steps := l.head(n.parent), 0; v != none && steps < maxValues; v, steps = l.nodes[v].previous, steps+1 {
		// What an earlier call in the statement returned is an argument at most of the next.
		if l.depend(v); l.nodes[v].kind == returned {
			break
		}
	}
	l.read(l.localsOf(caller.frame), l.reads[int(caller.event.Site)])
}

func (l *linker) head(statement int32) int32 {
	if head, ok := l.heads[statement]; ok {
		return head
	}
	return none
}

// A loop's condition, or a sort's comparisons, can give one statement any number of values.
const maxValues = 24

// dependOnValues links to the values of a statement that a site uses, and to what its calls returned.
func (l *linker) dependOnValues(statement, site int32, calls bool) {
	for v, steps := l.head(statement), 0; v != none && steps < maxValues; v, steps = l.nodes[v].previous, steps+1 {
		switch n := &l.nodes[v]; {
		case n.kind == returned && calls, n.kind == computed && l.code.Flows[n.event.Site].Within == int(site):
			l.depend(v)
		case n.event.Site == site:
			return
		}
	}
}

func (l *linker) depend(on int32) {
	if on != none {
		l.edges = append(l.edges, on)
	}
}

func (l *linker) read(own *locals, locations []int32) {
	for _, location := range locations {
		if l.code.Locations[location].Scope != rewrite.Local {
			l.depend(l.lastTainted[location])
			l.depend(l.lastWriter[location])
		} else if writer, ok := own.writers[location]; ok {
			l.depend(writer)
		}
		if alias := l.code.Locations[location].Alias; alias != location {
			l.depend(l.lastTainted[alias])
		}
	}
}

func (l *linker) write(n int32, own *locals, locations []int32) {
	for _, location := range locations {
		if l.lastWriter[location] = n; l.code.Locations[location].Scope == rewrite.Local {
			own.writers[location] = n
		}
		if l.nodes[n].tainted {
			l.lastTainted[location], l.lastTainted[l.code.Locations[location].Alias] = n, n
		}
	}
}
