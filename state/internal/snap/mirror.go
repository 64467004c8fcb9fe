package snap

import (
	"slices"

	"github.com/lockstep/lockstep/state/internal/mem"
)

// mirror is one copy of a state, block by block. An update brings it up to date, and tells what it was before.
type mirror struct {
	saver  *Saver
	roots  []Root
	index  entryIndex
	trail  trail
	list   []*entry // the live entries
	size   int      // of those
	round  uint32   // never 0
	steady bool     // the list is in the order of a walk, and only a change in its memory can make another differ

	// During an update.
	undo    *delta
	found   int  // the entries that the walk has found are moved to the front of the list
	tracing bool // all that the present block has led to so far is in the trail
	waiting []block
	scratch mem.Arena
}

// update adds to undo what turns the mirror back.
func (m *mirror) update(roots []Root, shared func(mem.Ptr) bool, undo *delta) {
	m.round++
	if m.round == 0 {
		for _, e := range m.list {
			e.compared = 0
		}
		m.round = 1
	}
	m.undo = undo
	if !m.steady || !slices.Equal(roots, m.roots) || !m.scan() {
		m.roots, undo.reshapes = append(m.roots[:0], roots...), true
		m.walk(shared)
	}
	m.undo = nil
}

// scan is an update with no walk. It gives up at the first reference that has changed, since later blocks may
// have left the state, and then are not for it to read.
func (m *mirror) scan() bool {
	for _, e := range m.list {
		if !m.compare(e) {
			return false
		}
	}
	return true
}

// compare brings a copy up to date, and reports whether the block still leads where it did.
func (m *mirror) compare(e *entry) (steady bool) {
	e.compared = m.round
	switch e.role {
	case inMemory:
		steady = m.undo.takeValues(e, 0, e.len())
		if !steady {
			e.steered, m.undo.steered = true, append(m.undo.steered, e)
		}
		return steady
	case inMap, inSyncMap:
		return e.entries().Match(mapOf(e.block()), &m.scratch)
	case inPages:
		e.pages().update(func(offset int, live []byte) { m.undo.takeBytes(e, offset, live) })
	}
	return true
}

func (m *mirror) walk(shared func(mem.Ptr) bool) {
	s := m.saver
	s.begin(&m.waiting, shared)
	m.found = 0
	for _, r := range m.roots {
		if r.Plan.size > 0 {
			m.visit(block{At: r.At, Plan: r.Plan, Count: 1})
		}
	}
	for next, waited := 0, 0; next < m.found || waited < len(m.waiting) || s.flush(waited); {
		if next < m.found {
			m.enter(m.list[next])
			next++
		} else {
			m.admit(m.waiting[waited])
			waited++
		}
	}
	for len(m.list) > m.found {
		e := m.list[len(m.list)-1]
		m.remove(e)
		m.undo.bringIn(e)
	}
	s.end()
	m.trail.tidy(m.list)
	m.waiting, m.steady = emptied(m.waiting), !s.unsteady
}

func (m *mirror) enter(e *entry) {
	switch e.role {
	case inMemory:
		if e.compared != m.round {
			m.compare(e)
		}
		if len(e.plan.links) > 0 && !m.retrace(e) {
			m.trace(e)
		}
	case inMap, inSyncMap:
		entries := e.entries()
		m.saver.follow(e.plan.key, entries.Keys, entries.Len, inBox)
		m.saver.follow(e.plan.elem, entries.Values, entries.Len, inBox)
	case inPages:
		m.compare(e)
	}
}

// retrace lists what a block led to the last time, and reports whether that is all that it leads to now.
func (m *mirror) retrace(e *entry) bool {
	if e.trail == 0 || e.steered {
		return false
	}
	for _, next := range m.trail.edges[e.trail:] {
		switch {
		case next == nil:
			return true
		case !next.live:
			return false
		case int(next.place) >= m.found:
			m.enlist(next)
		}
	}
	return true
}

func (m *mirror) trace(e *entry) {
	m.trail.drop(e)
	start := m.trail.begin()
	e.steered, m.tracing = false, true
	m.saver.follow(e.plan, e.at, e.len(), inMemory)
	if m.tracing {
		m.trail.keep(e, start)
	} else {
		m.trail.abandon(start)
	}
	m.tracing = false
}

// A large slice is kept in pieces that end at multiples of this address. They stay the same when it is resliced.
const pieceSize = 8 << 10

// admit takes a block that the saver has queued.
func (m *mirror) admit(b block) {
	switch b.Role {
	case inBox:
		m.saver.follow(b.Plan, b.At, b.Count, inBox)
	case inMemory:
		for done, n := 0, 0; done < b.Count; done += n {
			at := mem.Add(b.At, done*b.Plan.size)
			n = min(b.Count-done, (pieceSize-1-int(uintptr(at)%pieceSize))/b.Plan.size+1)
			m.visit(block{At: at, Plan: b.Plan, Count: n})
		}
	default:
		m.visit(b)
	}
}

// visit lists a block, unless this walk has.
func (m *mirror) visit(b block) {
	e := m.index.find(b)
	if b.Role == inMap || b.Role == inSyncMap {
		m.tracing = false
		if e != nil && int(e.place) >= m.found && !m.compare(e) {
			m.remove(e)
			m.undo.bringIn(e)
			e = nil
		}
	}
	if e == nil {
		e = newEntry(b)
		m.add(e)
		e.compared = m.round
		m.undo.takeOut(e)
	}
	if m.tracing {
		m.trail.edges = append(m.trail.edges, e)
	}
	if int(e.place) >= m.found {
		m.enlist(e)
	}
}

func (m *mirror) enlist(e *entry) {
	if int(e.place) != m.found {
		m.move(e, m.found)
	}
	m.found++
}

func (m *mirror) move(e *entry, place int) {
	other := m.list[place]
	m.list[place], m.list[e.place] = e, other
	e.place, other.place = uint32(place), e.place
}

func (m *mirror) add(e *entry) {
	m.index.add(e)
	e.live, e.place, e.compared = true, uint32(len(m.list)), 0
	m.list, m.size = append(m.list, e), m.size+e.size()
}

func (m *mirror) remove(e *entry) {
	m.index.remove(e)
	m.trail.drop(e)
	m.move(e, len(m.list)-1)
	m.list, m.size, e.live = slices.Delete(m.list, len(m.list)-1, len(m.list)), m.size-e.size(), false
}

// cross takes the mirror to the other side of a delta, which then leads back.
func (m *mirror) cross(d *delta) {
	d.swapContents()
	for _, r := range d.runs {
		if r.entry.role == inPages {
			r.entry.pages().altered(int(r.offset), int(r.size))
		}
	}
	for _, e := range d.steered {
		e.steered = true
	}
	for _, e := range d.out {
		m.remove(e)
	}
	for _, e := range d.in {
		m.add(e)
	}
	d.in, d.out, d.inSize, d.outSize = d.out, d.in, d.outSize, d.inSize
	m.steady = m.steady && !d.reshapes
}

// restore writes the copies back, as [Snapshot.Restore] does.
func (m *mirror) restore() {
	others := false
	for _, e := range m.list {
		if e.role == inMemory {
			e.plan.transfer(e.at, e.copy, e.len())
		}
		others = others || e.role != inMemory
	}
	for i := 0; others && i < len(m.list); i++ {
		switch e := m.list[i]; e.role {
		case inMemory:
		case inPages:
			e.pages().restore()
		case inMap, inSyncMap:
			restoreEntries(e.block(), e.entries(), &m.scratch)
		default:
			release(e.block())
		}
	}
}
