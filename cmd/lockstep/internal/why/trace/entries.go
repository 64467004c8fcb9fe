package trace

import (
	"cmp"
	"slices"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
)

// Entry is a place where the runs differ although nothing that it depends on does.
type Entry struct {
	How How
	// Site is what differs, and Statement is the line that it entered at. For a callback, that is its caller's.
	Site, Statement rewrite.Site
	Traits          rewrite.Traits
	A, B            string // the two values, if they can be shown
	// OnTheWay is set if the field depends on it.
	OnTheWay bool
	// Memory is the variables and fields by which it got its value, nearest first.
	Memory []rewrite.Location
}

// How is a way in which a difference enters.
type How uint8

// The ways.
const (
	Called    How = iota // code that is not rewritten gave something else for the same
	Read                 // memory held something else
	Compared             // two pointers were equal in one run only, or a capacity differed
	Computed             // an operation gave other bits
	Yielded              // a loop over a map, a function or a channel got something else
	Resumed              // a coroutine went on from another place
	Scheduled            // the runs took other ways, with no value that says why
)

const (
	maxEntries = 64
	maxMemory  = 48
)

// Entries returns the first entry at each site, in the order of time.
func (c *Comparison) Entries() []Entry {
	type found struct {
		place
		onTheWay bool
		time     int32
	}
	first := map[int32]found{}
	for _, r := range c.runs {
		for n := range int32(len(r.nodes)) {
			p := place{r, n}
			if !p.isEntry() {
				continue
			}
			_, onTheWay := c.way.towards[p]
			if old, known := first[p.node().event.Site]; !known || onTheWay && !old.onTheWay {
				first[p.node().event.Site] = found{p, onTheWay, p.time(c.runs[0])}
			}
		}
	}
	var list []found
	for _, f := range first {
		if f.onTheWay || f.node().kind == computed {
			list = append(list, f)
		}
	}
	slices.SortFunc(list, func(a, b found) int {
		return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.node().event.Site, b.node().event.Site))
	})
	var entries []Entry
	for _, f := range list {
		if f.onTheWay || len(entries) < maxEntries {
			entries = append(entries, c.entryAt(f.place, f.onTheWay, len(entries) < 2*maxEntries))
		}
	}
	return entries
}

func (p place) isExplained() bool { return p.run.anyTainted(p.run.dependencies(p.n)) }

func (p place) isEntry() bool {
	switch n := p.node(); {
	case !n.tainted:
		return false
	case n.twin == none:
		return (n.kind == started || n.kind == entered) && n.parent != none && !p.isExplained()
	}
	return p.node().differs && (p.run.hasSameInputs(p.n) || !p.isExplained() && !p.twin().isExplained())
}

// time returns about when a node ran, as an index into one of the runs.
func (p place) time(in *run) int32 {
	for ; p.run != in && p.n > 0; p.n-- {
		if p.node().twin != none {
			return p.node().twin
		}
	}
	return p.n
}

// resumer returns the statement that resumed the coroutine in which a node ran, or in which its value came from one.
func (p place) resumer() (place, bool) {
	for ; p.n != none; p.n = p.node().parent {
		if n := p.node(); n.resumes || n.twin != none && p.twin().node().resumes {
			return p, true
		}
	}
	return p, false
}

func (c *Comparison) entryAt(p place, onTheWay, withMemory bool) Entry {
	n := p.node()
	e := Entry{Site: c.code.Sites[n.event.Site], Traits: c.code.Flows[n.event.Site].Traits, OnTheWay: onTheWay}
	e.A, e.B = c.values(p)
	statement := place{p.run, n.parent}
	if statement.node().kind == entered && statement.node().parent != none && e.Traits.Has(rewrite.Parameter) {
		statement.n = statement.node().parent
	}
	if n.kind == computed && !e.Traits.Has(rewrite.Parameter) {
		// What a statement such as v, ok := m[k] reads has no value of its own.
		e.Traits |= c.code.Flows[statement.node().event.Site].Traits & rewrite.Loads
	}
	resumer, isResumed := p.resumer()
	switch _, isCall := p.run.calls[p.n]; {
	case p.run.hasSameInputs(p.n):
		e.How = Called
	case isResumed && !c.code.Flows[n.event.Site].Traits.Has(rewrite.Loads) || isResumed && e.Traits.Has(rewrite.Dynamic):
		e.How, statement = Resumed, resumer
	case n.kind != computed && !n.differs:
		e.How = Scheduled
	case e.Traits.Has(rewrite.Entry), n.kind == started:
		e.How = Yielded
	case e.Traits.Has(rewrite.Compares):
		e.How = Compared
	case e.Traits.Has(rewrite.Parameter) && !c.callsOutside(statement):
		e.How = Read
	case e.Traits.Has(rewrite.Parameter), e.Traits.Has(rewrite.Dynamic), isCall && !p.run.calls[p.n].inputsKnown:
		e.How = Called
	case e.Traits.Has(rewrite.Loads), isCall, !e.Traits.Has(rewrite.Computes):
		e.How = Read
	default:
		e.How = Computed
	}
	if e.Statement = c.code.Sites[statement.node().event.Site]; withMemory {
		e.Memory = c.memoryOf(p)
	}
	return e
}

func (c *Comparison) callsOutside(statement place) bool {
	site := int(statement.node().event.Site)
	for i, flow := range c.code.Flows {
		if (i == site || flow.Parent == site && c.code.Sites[i].Kind != rewrite.Statement) && flow.Traits.Has(rewrite.Outside) {
			return true
		}
	}
	return false
}

// memoryOf looks only a short way back: a pointer to a package variable is seldom passed far.
func (c *Comparison) memoryOf(p place) (memory []rewrite.Location) {
	queue, seen := []int32{p.n}, map[int32]bool{p.n: true}
	for i := 0; i < len(queue) && i < 8*maxMemory && len(memory) < maxMemory; i++ {
		for _, index := range c.code.Flows[p.run.nodes[queue[i]].event.Site].Reads {
			if location := c.code.Locations[index]; location.Scope != rewrite.Local && location.Scope != rewrite.Element && !slices.Contains(memory, location) {
				memory = append(memory, location)
			}
		}
		for _, n := range append(slices.Clone(p.run.dependencies(queue[i])), p.run.nodes[queue[i]].parent) {
			if n != none && !seen[n] {
				seen[n], queue = true, append(queue, n)
			}
		}
	}
	return memory
}
