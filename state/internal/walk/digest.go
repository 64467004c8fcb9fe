package walk

import (
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// How many references deep map entries are looked at to tell them apart.
// Each depth is tried only on the entries that the one before left tied.
var depths = [...]int{1, 4, 16}

// orderer is the working memory for ordering map entries.
type orderer struct {
	items  []keyed
	listed []uint64 // a bit for each slot
	sorter sorter
	sorted int    // the most items that this walk has sorted
	stack  []byte // the unfinished digests' input
	memo   map[digestKey]digest

	// The first numbered blocks are those that a key can point into during this round.
	numbered int
	indexed  bool
	regions  regionFinder
}

type digestKey struct {
	at           mem.Ptr
	plan         *plan.Plan
	count, depth int
}

// A digest stands for a value: its content, with the numbers of the blocks that have one.
type digest struct {
	hash uint64
	open bool // it reaches a block with no number, so equal digests need not mean interchangeable values
}

// orderByContent splits the waiting entries into those with a canonical order and those without.
func (w *Walker) orderByContent(d *deferredMap) (settled, tied []keyed) {
	w.order.memo = nil
	for i, e := range d.waiting {
		d.waiting[i].key = w.digest(d.plan.Key, d.entries.Key(int(e.item)), 1, 0).hash
	}
	var refine func(group []keyed, level int, open map[int32]bool)
	refine = func(group []keyed, level int, open map[int32]bool) {
		slices.SortFunc(group, byKey)
		for len(group) > 0 {
			n := 1
			for n < len(group) && group[n].key == group[0].key {
				n++
			}
			equal := group[:n]
			switch group = group[n:]; {
			case n == 1 || level > 0 && !open[equal[0].item]:
				settled = append(settled, equal...)
			case level == len(depths):
				tied = append(tied, equal...)
			default:
				deeper := make(map[int32]bool, n)
				for i, e := range equal {
					entry := w.entryDigest(d.plan, &d.entries, int(e.item), depths[level])
					equal[i].key, deeper[e.item] = entry.hash, entry.open
				}
				refine(equal, level+1, deeper)
			}
		}
	}
	refine(d.waiting, 0, nil)
	w.order.memo = nil
	return settled, tied
}

func (w *Walker) entryDigest(p *plan.Plan, entries *mem.Entries, i, depth int) digest {
	start := len(w.order.stack)
	keyOpen := w.pushValues(p.Key, entries.Key(i), 1, depth)
	valueOpen := w.pushValues(p.Elem, entries.Value(i), 1, depth)
	return digest{w.order.pop(start), keyOpen || valueOpen}
}

func (w *Walker) digest(p *plan.Plan, at mem.Ptr, count, depth int) digest {
	start := len(w.order.stack)
	open := w.pushValues(p, at, count, depth)
	return digest{w.order.pop(start), open}
}

func (o *orderer) pop(start int) uint64 {
	hash := xxh3.Hash(o.stack[start:])
	o.stack = o.stack[:start]
	return hash
}

// Markers that keep the different kinds of reference apart in a digest.
const (
	markNil = iota
	markEmpty
	markNumbered
	markInside
	markShared
	markTooDeep
	markContent
	markHandle
)

func (o *orderer) push(words ...uint64) {
	for _, word := range words {
		o.stack = binary.LittleEndian.AppendUint64(o.stack, word)
	}
}

func (w *Walker) pushValues(p *plan.Plan, at mem.Ptr, count, depth int) (open bool) {
	o := &w.order
	for p.Kind == wire.Array && len(p.Parts) > 1 {
		p, count = p.Elem, count*p.Wire.Len
	}
	for i := 0; i < count && p.Width > 0; i++ {
		value := mem.Add(at, i*p.Size)
		for j := range p.Parts {
			part, start := &p.Parts[j], len(o.stack)
			o.stack = append(o.stack, make([]byte, part.Width)...)
			writeNumbers(o.stack[start:], part, value)
			for _, slot := range part.Slots {
				open = w.pushSlot(slot.Plan, mem.Add(value, slot.Offset), depth) || open
			}
			if part.Array != nil {
				open = w.pushValues(part.Array, mem.Add(value, part.ArrayOffset), 1, depth) || open
			}
		}
	}
	return open
}

func (w *Walker) pushSlot(p *plan.Plan, at mem.Ptr, depth int) (open bool) {
	o := &w.order
	switch {
	case p.Kind == wire.String:
		o.push(xxh3.HashString(*mem.As[string](at)))
	case p.Kind == wire.Opaque:
		o.push(uint64(isSet(p, at)))
	case p.Kind == wire.Form:
		return w.pushContent(digestKey{p.Form.Get(at), p.Elem, 1, depth}, false)
	case *mem.As[mem.Ptr](at) == nil:
		o.push(markNil)
	case p.Kind == wire.Interface:
		held, value := w.heldBy(p, at)
		if o.push(held.plan.NameHash); held.plan.Kind.IsRef() {
			return w.pushSlot(held.plan, value, depth)
		}
		return w.pushContent(digestKey{value, held.plan, 1, depth}, false)
	case p.Kind == wire.Pointer:
		if place := w.handles.Find(p.Go, *mem.As[mem.Ptr](at)); place != nil || p.Handle {
			o.push(markHandle, idOf(place))
			return false
		}
		return w.pushRef(block{At: *mem.As[mem.Ptr](at), Plan: p.Target, Count: p.TargetCount, Role: uint8(wire.AsData)}, depth)
	case p.Kind == wire.Map:
		return w.pushRef(block{At: *mem.As[mem.Ptr](at), Plan: p.Target, Role: uint8(wire.AsMap)}, depth)
	case mem.As[mem.Slice](at).Len == 0:
		o.push(markEmpty)
	default:
		s := mem.As[mem.Slice](at)
		return w.pushRef(block{At: s.Data, Plan: p.Elem, Count: s.Len, Role: uint8(wire.AsData)}, depth)
	}
	return false
}

func (w *Walker) pushRef(b block, depth int) (open bool) {
	o, isMap := &w.order, b.Role == uint8(wire.AsMap)
	if o.push(uint64(b.Count)); !isMap && b.Plan.Size*b.Count == 0 {
		o.push(markEmpty)
		return false
	}
	if position, found := w.index.Find(w.blocks, b.At, b.Plan, b.Count); found {
		o.push(markNumbered, uint64(position))
		return false
	}
	if host, offset, found := w.tables.find(b); found {
		o.push(markShared, uint64(host), uint64(offset))
		return false
	}
	if !o.indexed {
		o.regions.find(w.blocks[:o.numbered])
		o.indexed = true
	}
	if host, place, found := o.regions.locate(w.blocks, b.At, b.Plan); found && !isMap && place.Room >= b.Count {
		o.push(markInside, uint64(host), uint64(place.At))
		return false
	}
	w.pushContent(digestKey{b.At, b.Plan, b.Count, depth}, isMap)
	return true
}

// pushContent remembers each digest, or a graph of many paths to the same blocks would take exponential time.
func (w *Walker) pushContent(key digestKey, isMap bool) (open bool) {
	o := &w.order
	if key.depth == 0 {
		o.push(markTooDeep)
		return true
	}
	d, known := o.memo[key]
	if !known {
		if isMap {
			d = w.mapDigest(key)
		} else {
			d = w.digest(key.plan, key.at, key.count, key.depth-1)
		}
		if o.memo == nil {
			o.memo = map[digestKey]digest{}
		}
		o.memo[key] = d
	}
	o.push(markContent, d.hash)
	return d.open
}

func (w *Walker) mapDigest(key digestKey) digest {
	entries := w.arena.Read(key.plan.Map, key.at)
	sum := digest{uint64(entries.Len), true}
	for i := range entries.Len {
		sum.hash += w.entryDigest(key.plan, &entries, i, key.depth-1).hash
	}
	return sum
}
