package migrate

import (
	"encoding/binary"

	"github.com/lockstep/lockstep/state/internal/inspect"
	"github.com/lockstep/lockstep/state/internal/wire"
)

type entry struct{ key, value wire.Value }

// entriesOf also counts the entries that have no records.
func entriesOf(f *file, n int) (list []entry, size int) {
	for _, b := range f.Parts(n) {
		size += b.Count
		for i := 0; i < b.Count && b.HoldsEntries() && b.Stride() > 0; i++ {
			key, value := b.Entry(i)
			list = append(list, entry{key, value})
		}
	}
	return list, size
}

// maps pairs entries by key, since their stored order depends on the layout.
func (c *comparer) maps(p *pair, slot wire.Value, na, nb int) {
	if c.seen[visit{p, na, nb}] && na+nb > 0 {
		return
	}
	c.seen[visit{p, na, nb}] = true
	compare := func() {
		inA, sizeA := entriesOf(c.a, na)
		inB, sizeB := entriesOf(c.b, nb)
		if len(inA) != sizeA || len(inB) != sizeB || sizeA+sizeB == 0 {
			c.lengths(slot, sizeA, sizeB)
		} else {
			c.matchEntries(p, slot, inA, inB)
		}
	}
	if p.key.own.Refs {
		c.late = append(c.late, compare)
	} else {
		c.queue = append(c.queue, compare)
	}
}

// How far a key that leads to an object with no other path is told from others by its contents.
const keyDepth = 4

func (c *comparer) matchEntries(p *pair, slot wire.Value, inA, inB []entry) {
	byKey := map[string][]int{}
	for i, e := range inB {
		key := string(c.appendKey(nil, c.b, p.key, e.key.At, keyDepth))
		byKey[key] = append(byKey[key], i)
	}
	// All are looked up before any is compared, which would pair more objects.
	partners, taken := make([]int, len(inA)), make([]bool, len(inB))
	for i, e := range inA {
		key := string(c.appendKey(nil, c.a, p.key, e.key.At, keyDepth))
		if partners[i] = -1; len(byKey[key]) > 0 {
			partners[i], byKey[key] = byKey[key][0], byKey[key][1:]
			taken[partners[i]] = true
		}
	}
	path := func(f *file, e entry) string { return c.b.PathOf(slot).Then(f.KeyStep(e.key)).String() }
	for i, e := range inA {
		if j := partners[i]; j >= 0 {
			c.value(p.key, e.key.At, inB[j].key.At)
			c.value(p.elem, e.value.At, inB[j].value.At)
		} else {
			c.report(func() inspect.Difference { return inspect.Difference{Path: path(c.a, e), A: literal(c.a, e.value)} })
		}
	}
	for i, e := range inB {
		if !taken[i] {
			c.report(func() inspect.Difference { return inspect.Difference{Path: path(c.b, e), B: literal(c.b, e.value)} })
		}
	}
}

// appendKey appends bytes that are the same in both files for keys that are the same.
func (c *comparer) appendKey(b []byte, f *file, p *pair, at, depth int) []byte {
	v := wire.Value{Type: p.stored, At: at}
	if f == c.b {
		v.Type = p.own.Wire
	}
	switch kind := p.stored.Kind; {
	case p.fit == never || p.cells != nil || p.stored.Width == 0 || p.own.Width == 0:
	case kind == wire.Struct:
		for _, field := range c.fieldsOf(p).moves {
			offset := field.storedAt
			if f == c.b {
				offset = field.ownAt
			}
			b = c.appendKey(b, f, field.pair, at+offset, depth)
		}
	case kind == wire.Array:
		for i := range min(p.stored.Len, p.own.Wire.Len) {
			b = c.appendKey(b, f, p.elem, v.Index(i).At, depth)
		}
	case kind == wire.Interface:
		return c.appendHeld(b, f, p, v, depth)
	case kind == wire.Pointer || kind == wire.Form:
		return c.appendTarget(b, f, p, v, depth)
	case !kind.IsRef():
		return appendScalar(b, f, v)
	}
	return b
}

func (c *comparer) appendHeld(b []byte, f *file, p *pair, v wire.Value, depth int) []byte {
	t := f.HeldType(v)
	if t == nil || depth == 0 {
		return append(b, 0)
	}
	held := c.heldIn(p.own.Go, t)
	if held.pair == nil {
		return append(b, t.Name...)
	}
	b = append(b, held.own.Wire.Name...)
	common := c.former[held.own.Wire.Name]
	if common == nil || common.own != held.own || f == c.a && common.stored != t || f == c.b && !c.hasItsFields(held.pair) {
		return b
	}
	inside, _ := f.Held(v)
	return c.appendKey(b, f, common, inside.At, depth-1)
}

func (c *comparer) appendTarget(b []byte, f *file, p *pair, v wire.Value, depth int) []byte {
	n := f.Block(v)
	switch block := &f.Blocks[n]; {
	case n == 0:
		return append(b, 0)
	case block.Shared:
		return binary.AppendUvarint(binary.AppendUvarint(append(b, 1), uint64(block.Host)), uint64(block.Offset/max(1, block.Type.Width)))
	case block.Size() == 0 || p.target().stored.Width == 0 || p.target().own.Width == 0:
		return append(b, 2)
	}
	target := f.elem(n, 0)
	at, isPaired := c.ab[spotOf(target)]
	if f == c.b {
		_, isPaired = c.ba[spotOf(target)]
		at = target.At
	}
	switch {
	case isPaired:
		return binary.AppendUvarint(append(b, 3), uint64(at))
	case depth == 0:
		return append(b, 2)
	}
	return c.appendKey(append(b, 4), f, p.target(), target.At, depth-1)
}

// appendScalar appends bytes that are equal for equal values, whatever their widths.
func appendScalar(b []byte, f *file, v wire.Value) []byte {
	switch kind := v.Type.Kind; {
	case kind == wire.String:
		return append(binary.AppendUvarint(b, uint64(len(f.String(v)))), f.String(v)...)
	case isComplex(kind):
		re, imaginary := v.Halves()
		return appendScalar(appendScalar(b, f, re), f, imaginary)
	case !isNumber(kind):
		return append(b, f.Bytes(v)...)
	}
	n, sign := readNumber(f.Image, v), byte('+')
	if n.negative {
		sign = '-'
	}
	return binary.AppendUvarint(binary.AppendUvarint(append(b, sign), n.magnitude), n.fraction)
}
