// Package migrate reads a stored state whose types are not this build's: it loads one, compares one with a
// present state, and says how the layouts differ.
//
// As in package load, all memory gets its Go type from this program's own plans, and never from the file.
package migrate

import (
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// fit is how well stored values suit a type of this build.
type fit uint8

const (
	never   fit = iota
	byValue     // only some numbers do, so the hook must ask
	always      // though a struct's fields are judged one by one
)

// A pair is a stored type and the type that this build has in its place.
type pair struct {
	stored *wire.Type
	own    *plan.Plan
	fit    fit

	elem, key *pair
	cells     *pair     // where one is a paged array and the other a slice or an array; elem is nil then
	fields    *fieldMap // made on first use, so that a file's types cannot deepen the stack
	identical bool      // once known
	known     bool
}

type pairKey struct {
	stored *wire.Type
	own    *plan.Plan
}

// matcher makes and keeps the pairs of one file.
type matcher struct {
	compiler *plan.Compiler
	pairs    map[pairKey]*pair
	held     map[heldKey]heldType
	depth    int
}

func newMatcher(compiler *plan.Compiler) *matcher {
	return &matcher{compiler: compiler, pairs: map[pairKey]*pair{}, held: map[heldKey]heldType{}}
}

func (m *matcher) pair(stored *wire.Type, own *plan.Plan) *pair {
	key := pairKey{stored, own}
	if p := m.pairs[key]; p != nil {
		return p
	}
	p := &pair{stored: stored, own: own, fit: always} // for a type that leads to itself
	m.pairs[key] = p
	m.depth++
	p.fit = m.fitOf(p)
	m.depth--
	return p
}

func (m *matcher) fitOf(p *pair) fit {
	stored, own := p.stored, p.own
	switch {
	case isNumber(stored.Kind) && isNumber(own.Kind):
		return numberFit(stored.Kind, own.Kind)
	case m.depth > wire.MaxNesting:
		return never
	case changesPaging(stored, own.Wire):
		return m.pagingFit(p)
	case stored.Kind != own.Kind || stored.Form != own.Wire.Form:
		return never
	case stored.Elem == nil:
		return always
	}
	p.elem = m.pair(stored.Elem, own.Elem)
	if stored.Kind == wire.Map {
		p.key = m.pair(stored.Key, own.Key)
		return min(p.elem.fit, m.keyFit(p.key))
	}
	if stored.Kind == wire.Pointer && stored.Elem.Kind == wire.Array && p.elem.cells != nil {
		return never // it leads to the elements, and not to a value that could be converted
	}
	if stored.Form == pagedGrid {
		return m.gridFit(p.elem)
	}
	if key := m.orderedKey(p); key != nil {
		return min(p.elem.fit, m.keyFit(key))
	}
	return p.elem.fit
}

// isComparable reports whether values of the two types can be told to be equal or not.
func (p *pair) isComparable() bool { return p.fit != never || p.cells != nil && p.cells.fit != never }

// target returns the pair of what a pointer or a slice leads to.
func (p *pair) target() *pair {
	if p.stored.Kind == wire.Pointer && p.elem.stored.Kind == wire.Array {
		return p.elem.elem
	}
	return p.elem
}

// orderedKey returns the pair of the keys if p is an ordered.Map.
func (m *matcher) orderedKey(p *pair) *pair {
	if p.stored.Form != orderedMap || p.elem.stored.Kind != wire.Struct || p.elem.fit == never {
		return nil
	}
	for _, entries := range m.fieldsOf(p.elem).moves {
		if entry := entries.elem; entry != nil && entry.stored.IsOrderedEntry() && entry.own.Wire.IsOrderedEntry() {
			return m.pair(entry.stored.Fields[0].Type, entry.own.Fields[0].Plan)
		}
	}
	return nil
}

// keyFit wants a home for every part of a key, since entries would merge otherwise.
func (m *matcher) keyFit(key *pair) fit {
	f := key.fit
	for f > never && m.homed(key, f) < key.stored.Width {
		f--
	}
	return f
}

// homed returns how many bytes of a stored record have a home that fits at least so well.
func (m *matcher) homed(p *pair, least fit) (width int) {
	switch {
	case p.fit < least:
		return 0
	case p.stored.Kind == wire.Array && p.cells == nil:
		return min(p.stored.Len, p.own.Wire.Len) * m.homed(p.elem, least)
	case p.stored.Kind == wire.Struct:
		for _, f := range m.fieldsOf(p).moves {
			width += m.homed(f.pair, least)
		}
		return width
	}
	return p.stored.Width
}

// isIdentical reports whether a stored record is laid out as this build's is, leaving aside what it refers to.
func (m *matcher) isIdentical(p *pair) bool {
	if p.known {
		return p.identical
	}
	same := p.fit == always && p.cells == nil && p.stored.Kind == p.own.Kind && p.stored.Width == p.own.Width
	switch {
	case !same:
	case p.stored.Kind == wire.Array:
		same = p.stored.Len == p.own.Wire.Len && m.isIdentical(p.elem)
	case p.stored.Kind == wire.Struct:
		for _, f := range m.fieldsOf(p).moves {
			same = same && f.storedAt == f.ownAt && m.isIdentical(f.pair)
		}
		same = same && m.homed(p, always) == p.stored.Width
	}
	p.identical, p.known = same, true
	return same
}

func describe(t *wire.Type) string {
	switch {
	case t.Kind == wire.Form:
		return t.Name + " (" + t.Form + ")"
	case t.Kind <= wire.String && t.Name != t.Kind.String() && basicKinds[t.Name] != t.Kind:
		return t.Name + " (" + t.Kind.String() + ")"
	}
	return t.Name
}

// basicKinds holds Go's predeclared types by name.
var basicKinds = func() map[string]wire.Kind {
	kinds := map[string]wire.Kind{"int": wire.Int64, "uint": wire.Uint64, "uintptr": wire.Uint64}
	for k := wire.Bool; k <= wire.String; k++ {
		kinds[k.String()] = k
	}
	return kinds
}()
