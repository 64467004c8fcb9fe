// Package numbers reads a state as a list of numbers, each under the path where it was found.
package numbers

import (
	"cmp"
	"encoding/binary"
	"math"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/lockstep/lockstep/state/internal/walk"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// Limits that keep a read cheap, however large the state is.
const (
	maxNodes    = 1 << 14
	maxHops     = 16  // references on the way to a value
	ownElements = 24  // of a list, that have nodes of their own
	maxCell     = 16  // the size up to which all elements do, since on a board it matters which cell has changed
	maxElements = 256 // of a list, that are read; a longer list of plain values is hashed
)

// Reader reads one game's states. Call UseSchema first.
type Reader struct {
	top   node
	nodes int
	values

	state        walk.Bare
	isSameChoice bool // of fields, as in the last read
	all          bool
	held         map[uint64]*wire.Type // in this state
	hashes       map[*wire.Type]uint64
	queue        []visit
	met          []bool // by block
	hops         int
}

// visit is a block that waits to be read. Going breadth first gives each its shortest path.
type visit struct {
	node  *node
	block int
	t     *wire.Type // of the reference, or of what an interface holds
	boxed bool
	hops  int
}

// Read returns the numbers of a state.
func (r *Reader) Read(state walk.Bare, roots []walk.Root, all bool) []float64 {
	r.state, r.all, r.isSameChoice, r.queue = state, all, r.isSameChoice && r.all == all, r.queue[:0]
	r.met = append(r.met[:0], make([]bool, len(state.Starts)+1)...)
	r.begin()
	if len(r.held) > 0 {
		clear(r.held)
	}
	for i, root := range roots {
		n := r.top.part(i)
		if n == nil {
			n = r.addPart(&r.top, i, root.Name, root.Name, root.Plan.Wire)
		}
		r.enqueue(visit{n, i + 1, root.Plan.Wire, true, 0})
	}
	for i := 0; i < len(r.queue); i++ {
		r.block(r.queue[i])
	}
	r.end()
	r.isSameChoice = true
	return r.numbers
}

func (r *Reader) enqueue(v visit) {
	if !r.met[v.block] && v.hops <= maxHops {
		r.met[v.block], r.queue = true, append(r.queue, v)
	}
}

func (r *Reader) word(at int) uint32 { return binary.LittleEndian.Uint32(r.state.Records[at:]) }

func (r *Reader) block(v visit) {
	start := r.state.Starts[v.block-1]
	count, at := int(r.word(start)), start+4
	switch r.hops = v.hops; {
	case v.boxed:
		r.value(v.node, v.t, at)
	case v.t.Kind == wire.Map:
		r.entries(v.node, v.t, count, at)
	case v.t.Kind == wire.Slice:
		r.elements(v.node, v.t.Elem, count, at)
	default:
		target := v.node.part(0)
		if target == nil {
			target = r.addPart(v.node, 0, "^", "^", v.t.Elem)
		}
		r.value(target, v.t.Elem, at)
	}
}

func (r *Reader) value(n *node, t *wire.Type, at int) {
	if n == nil || t.Width == 0 || n.quiet && !r.all {
		return
	}
	switch records := r.state.Records; t.Kind {
	case wire.Struct:
		for i := range t.Fields {
			f, part := &t.Fields[i], n.part(i)
			if part == nil && r.nodes < maxNodes {
				part = r.addPart(n, i, "."+f.Name, "."+f.Name, f.Type)
			}
			r.value(part, f.Type, at+f.At)
		}
	case wire.Array:
		r.elements(n, t.Elem, t.Len, at)
	case wire.Float32, wire.Complex64:
		r.put(n, finite(float64(math.Float32frombits(r.word(at)))), false, true)
	case wire.Float64, wire.Complex128:
		r.put(n, finite(math.Float64frombits(binary.LittleEndian.Uint64(records[at:]))), false, true)
	case wire.String:
		r.put(n, label(r.text(at)), true, false)
	case wire.Interface:
		r.inside(n, at)
	case wire.Pointer, wire.Slice, wire.Map, wire.Form:
		r.reference(n, t, at)
	default:
		r.put(n, integer(t.Kind, records[at:]), false, false)
	}
}

func (r *Reader) text(at int) []byte { return r.state.Text[r.word(at):][:r.word(at+4)] }

func integer(kind wire.Kind, record []byte) float64 {
	switch kind {
	case wire.Int8:
		return float64(int8(record[0]))
	case wire.Int16:
		return float64(int16(binary.LittleEndian.Uint16(record)))
	case wire.Uint16:
		return float64(binary.LittleEndian.Uint16(record))
	case wire.Int32:
		return float64(int32(binary.LittleEndian.Uint32(record)))
	case wire.Uint32:
		return float64(binary.LittleEndian.Uint32(record))
	case wire.Int64:
		return float64(int64(binary.LittleEndian.Uint64(record)))
	case wire.Uint64:
		return float64(binary.LittleEndian.Uint64(record))
	}
	return float64(record[0])
}

// finite keeps every value equal to itself, and every sum finite.
func finite(x float64) float64 {
	if math.Abs(x) < 1e30 {
		return x
	}
	return 1e30
}

// label returns 0 for no bytes, and is small enough for sums to be exact.
func label(data []byte) float64 {
	if len(data) == 0 {
		return 0
	}
	return float64(xxh3.Hash(data) >> 24)
}

// reference gives a list its length as its own number, and a pointer 1.
func (r *Reader) reference(n *node, t *wire.Type, at int) {
	block := r.word(at)
	if block == wire.Nil || block == wire.EmptySlice {
		r.put(n, 0, false, false)
		return
	}
	start := r.state.Starts[block-1]
	switch count := r.word(start); {
	case count&wire.Flag != 0: // a handle, or a place in a shared table
		r.put(n, label(r.state.Records[start:start+12]), true, false)
		r.fields[n.field].Label = true
	default:
		r.put(n, float64(count), false, false)
		r.enqueue(visit{n, int(block), t, false, r.hops + 1})
	}
}

func (r *Reader) inside(n *node, at int) {
	hash := binary.LittleEndian.Uint64(r.state.Records[at:])
	r.put(n, float64(hash>>24), true, false)
	t := r.heldType(hash)
	if t == nil {
		return
	}
	part := n.keyed[hash]
	if part == nil {
		part = r.addKeyed(n, hash, ".("+t.Name+")", ".("+t.Name+")", t)
	}
	if t.Kind.IsRef() {
		r.value(part, t, at+8)
	} else {
		r.enqueue(visit{part, int(r.word(at + 8)), t, true, r.hops + 1})
	}
}

// heldType returns nil for a nil interface, and for types that share a name, since their hashes depend on the order of the walk.
func (r *Reader) heldType(hash uint64) *wire.Type {
	if hash != 0 && len(r.held) == 0 {
		for _, t := range r.state.Dynamic {
			own, known := r.hashes[t]
			if !known {
				own = wire.NameHash(t.Name, 0)
				r.hashes[t] = own
			}
			if _, isTaken := r.held[own]; isTaken {
				t = nil
			}
			r.held[own] = t
		}
	}
	return r.held[hash]
}

// UseSchema says that the following states are of another schema, whose types are other objects.
func (r *Reader) UseSchema() { r.held, r.hashes = map[uint64]*wire.Type{}, map[*wire.Type]uint64{} }

func (r *Reader) elements(n *node, elem *wire.Type, count, at int) {
	switch size := count * elem.Width; {
	case size == 0:
	case size < leastMemo || elem.Indirect || n.summed || r.inList != nil:
		r.eachElement(n, elem, count, at)
	case r.beginList(&n.memo, r.state.Records[at:at+size], r.isSameChoice):
		r.eachElement(n, elem, count, at)
		r.inList = nil
	}
}

func (r *Reader) eachElement(n *node, elem *wire.Type, count, at int) {
	for i := range min(count, maxElements+1) {
		var part *node
		if !n.summed && i < maxElements && (i < ownElements || elem.Width <= maxCell && !elem.Indirect) {
			part = r.element(n, i, elem)
		}
		if part != nil {
			r.value(part, elem, at+i*elem.Width)
			continue
		}
		switch rest := r.restOf(n, elem); {
		case rest == nil || rest.quiet && !r.all:
			return
		case count > maxElements && !elem.Indirect:
			r.put(rest, label(r.state.Records[at+i*elem.Width:at+count*elem.Width]), true, false)
			return
		default:
			r.value(rest, elem, at+i*elem.Width)
		}
	}
}

func (r *Reader) entries(n *node, t *wire.Type, count, at int) {
	for range min(count, maxElements) {
		key := r.state.Records[at : at+t.Key.Width]
		if t.Key.Kind == wire.String {
			key = r.text(at)
		}
		hash := xxh3.Hash(key)
		entry := n.keyed[hash]
		if entry == nil && len(n.keyed) < 2*ownElements && !n.summed {
			name := strconv.Quote(string(key))
			if t.Key.Kind.IsInteger() {
				name = strconv.FormatFloat(integer(t.Key.Kind, key), 'f', -1, 64)
			}
			entry = r.addKeyed(n, hash, "["+name+"]", "[]", t)
		}
		if entry == nil {
			entry = r.restOf(n, t)
		}
		if entry == nil {
			return
		}
		// In a set, that an entry exists is all there is to it. A key may also be the id that an input has to name.
		own := 1.0
		if t.Key.Kind.IsInteger() {
			own = cmp.Or(integer(t.Key.Kind, key), 1)
		}
		r.put(entry, own, false, false)
		value := entry.part(0)
		if value == nil {
			value = r.addPart(entry, 0, "^", "^", t.Elem)
		}
		r.value(value, t.Elem, at+t.Key.Width)
		at += t.Key.Width + t.Elem.Width
	}
}
