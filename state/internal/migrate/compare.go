package migrate

import (
	"bytes"
	"strconv"

	"github.com/lockstep/lockstep/state/internal/inspect"
	"github.com/lockstep/lockstep/state/internal/load"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// Comparison is what differs among the values that two layouts have in common.
type Comparison struct {
	Differences []inspect.Difference
	More        int
	Values      int // how many were compared
}

// comparer walks an old file, a, beside a capture of this build, b.
type comparer struct {
	*matcher
	Comparison
	a, b  *file
	limit int

	queue    []func()
	late     []func()       // what needs the rest of the graph to be paired first
	seen     map[visit]bool // by block
	compared map[visit]bool // by record, among the targets

	ab, ba  map[spot]int     // where the same object lies in the other file
	targets map[spot]bool    // in a, what references lead into the middle of
	former  map[string]*pair // the types in a's interfaces, by their present names
}

type visit struct {
	*pair
	a, b int
}

// A spot is a record. A struct and its first field start at the same one.
type spot struct {
	at, width int
	kind      wire.Kind
}

func spotOf(v wire.Value) spot { return spot{v.At, v.Type.Width, v.Type.Kind} }

// Compare lists up to limit differences between an old state and a capture that the target's plans made.
func Compare(old, now *wire.Image, target load.Target, limit int) (Comparison, error) {
	c := comparer{
		matcher: newMatcher(target.Compiler), limit: limit,
		seen: map[visit]bool{}, compared: map[visit]bool{}, ab: map[spot]int{}, ba: map[spot]int{}, targets: map[spot]bool{}, former: map[string]*pair{},
	}
	var err error
	if c.a, err = newFile(old); err != nil {
		return Comparison{}, err
	}
	if c.b, err = newFile(now); err != nil {
		return Comparison{}, err
	}
	for _, alias := range old.Aliases {
		c.targets[spotOf(c.a.elem(alias.Block, 0))] = true
	}
	for _, t := range old.Dynamic {
		if held := c.heldIn(anyType, t); held.pair != nil {
			c.former[held.own.Wire.Name] = held.pair
		}
	}
	for i, n := range c.matchRoots(old, target.Roots) {
		if n != 0 {
			p, a, b := c.pair(old.Blocks[n].Type, target.Roots[i].Plan), old.Blocks[n].Elem(0), now.Blocks[i+1].Elem(0)
			c.bind(a, b)
			c.enqueue(p, n, i+1, 1)
		}
	}
	for len(c.queue)+len(c.late) > 0 {
		next := &c.queue
		if len(c.queue) == 0 {
			next = &c.late
		}
		work := (*next)[0]
		*next = (*next)[1:]
		work()
	}
	return c.Comparison, nil
}

func (c *comparer) report(describe func() inspect.Difference) {
	if len(c.Differences) < c.limit {
		c.Differences = append(c.Differences, describe())
	} else {
		c.More++
	}
}

const maxLiteral = 200

func literal(f *file, v wire.Value) string {
	text := []rune(f.Literal(v, nil))
	if len(text) > maxLiteral {
		return string(text[:maxLiteral]) + "…"
	}
	return string(text)
}

func (c *comparer) expect(same bool, a, b wire.Value, detail string) {
	if c.Values++; !same {
		c.report(func() inspect.Difference {
			return inspect.Difference{Path: c.b.PathOf(b).String(), A: literal(c.a, a), B: literal(c.b, b), Detail: detail}
		})
	}
}

func (c *comparer) lengths(b wire.Value, lenA, lenB int) {
	if c.Values++; lenA != lenB {
		c.report(func() inspect.Difference {
			return inspect.Difference{Path: c.b.PathOf(b).String(), A: "length " + strconv.Itoa(lenA), B: "length " + strconv.Itoa(lenB)}
		})
	}
}

// bind makes a and b the same object, and reports whether neither was another before.
func (c *comparer) bind(a, b wire.Value) bool {
	toB, hasA := c.ab[spotOf(a)]
	toA, hasB := c.ba[spotOf(b)]
	if !hasA && !hasB {
		c.ab[spotOf(a)], c.ba[spotOf(b)] = b.At, a.At
	}
	return (!hasA || toB == b.At) && (!hasB || toA == a.At)
}

// enqueue compares the first elements of two blocks.
func (c *comparer) enqueue(p *pair, na, nb, count int) {
	if c.seen[visit{p, na, nb}] || p.stored.Width == 0 || p.own.Width == 0 {
		return
	}
	c.seen[visit{p, na, nb}] = true
	c.queue = append(c.queue, func() {
		for i := range count {
			c.value(p, c.a.elem(na, i).At, c.b.elem(nb, i).At)
		}
	})
}

func (c *comparer) value(p *pair, atA, atB int) {
	a, b := wire.Value{Type: p.stored, At: atA}, wire.Value{Type: p.own.Wire, At: atB}
	if !p.isComparable() || p.stored.Width == 0 || p.own.Width == 0 {
		return
	}
	if c.targets[spotOf(a)] {
		c.bind(a, b)
		if c.compared[visit{p, atA, atB}] { // through another view
			return
		}
		c.compared[visit{p, atA, atB}] = true
	}
	switch kind := p.stored.Kind; {
	case p.cells != nil:
		c.cells(p, a, b)
	case kind == wire.Struct:
		for _, f := range c.fieldsOf(p).moves {
			c.value(f.pair, atA+f.storedAt, atB+f.ownAt)
		}
	case kind == wire.Array:
		for i := range min(p.stored.Len, p.own.Wire.Len) {
			c.value(p.elem, a.Index(i).At, b.Index(i).At)
		}
	case kind == wire.Interface:
		c.held(p, a, b)
	case kind.IsRef():
		c.reference(p, a, b)
	default:
		c.expect(bytes.Equal(appendScalar(nil, c.a, a), appendScalar(nil, c.b, b)), a, b, "")
	}
}

func (c *comparer) held(p *pair, a, b wire.Value) {
	ta, tb := c.a.HeldType(a), c.b.HeldType(b)
	if ta == nil || tb == nil {
		c.expect(ta == tb, a, b, "")
		return
	}
	inA, inB := c.heldIn(p.own.Go, ta), c.heldIn(p.own.Go, tb)
	if inA.pair == nil || inB.pair == nil {
		c.expect(ta.Name == tb.Name, a, b, "")
		return
	}
	// Only a type with b's own layout may be laid over its records.
	isSame := inA.own == inB.own && c.hasItsFields(inB.pair)
	if c.expect(isSame, a, b, ""); isSame {
		heldA, _ := c.a.Held(a)
		heldB, _ := c.b.Held(b)
		c.queue = append(c.queue, func() { c.value(inA.pair, heldA.At, heldB.At) })
	}
}

const elsewhere = "they are not the same object"

func (c *comparer) reference(p *pair, a, b wire.Value) {
	na, nb := c.a.Block(a), c.b.Block(b)
	blockA, blockB := &c.a.Blocks[na], &c.b.Blocks[nb]
	switch kind := p.stored.Kind; {
	case blockA.Shared || blockB.Shared:
		c.expect(sameEntry(blockA, blockB), a, b, "")
	case kind == wire.Slice: // what slices share depends on how append has grown them, and so on the size of their elements
		c.lengths(b, blockA.Count, blockB.Count)
		c.enqueue(p.elem, na, nb, min(blockA.Count, blockB.Count))
	case kind == wire.Map:
		c.maps(p, b, na, nb)
	case kind == wire.Form:
		c.enqueue(p.elem, na, nb, 1)
	case na == 0 || nb == 0 || blockA.Size() == 0 || blockB.Size() == 0:
		c.expect((na == 0) == (nb == 0), a, b, "")
	default:
		follow := func() {
			isSame := c.bind(c.a.elem(na, 0), c.b.elem(nb, 0))
			if c.expect(isSame, a, b, elsewhere); isSame {
				c.enqueue(p.target(), na, nb, min(blockA.Count, blockB.Count))
			}
		}
		if blockA.Host == 0 && blockB.Host == 0 {
			follow()
		} else {
			c.late = append(c.late, follow)
		}
	}
}

// sameEntry compares references into shared tables, whose records may have another width now.
func sameEntry(a, b *wire.Block) bool {
	if !a.Shared || !b.Shared || a.Host != b.Host || a.Count != b.Count {
		return false
	}
	if _, isHandle := a.Handle(); isHandle {
		return a.Offset == b.Offset
	}
	return rescale(a.Offset, a.Type.Width, b.Type.Width) == b.Offset
}
