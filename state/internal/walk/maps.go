package walk

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// A deferredMap has keys whose order depends on the rest of the graph, so it waits until that is numbered.
type deferredMap struct {
	number  int
	plan    *plan.Plan
	entries mem.Entries
	waiting []keyed // the entries not yet written, with their latest digests
}

// Writing one map's entries can tell apart the keys of another, so tied keys are tried this many times.
const maxRounds = 8

func (w *Walker) writeMap(b block) {
	p, o := b.Plan, &w.order
	if p.Map.Layout != nil && !p.Key.Refs && w.writeInPlace(p, b.At) {
		return
	}
	entries := w.arena.Read(p.Map, b.At)
	o.items = slices.Grow(o.items[:0], entries.Len)[:entries.Len]
	o.sorted = max(o.sorted, entries.Len)
	for i := range o.items {
		o.items[i] = keyed{item: int32(i)}
	}
	if entries.Len > 0 && (p.Key.Refs || !w.sortByKey(p.Key, &entries)) {
		w.deferred = append(w.deferred, deferredMap{w.next + 1, p, entries, slices.Clone(o.items)})
		o.items = o.items[:0]
	}
	w.mapped += Footprint(wire.AsMap, p, len(o.items))
	w.words(uint32(len(o.items)))
	w.writeEntries(p, &entries, o.items)
}

// sortByKey orders the entries by keys that refer to nothing. It reports whether that settles the order.
func (w *Walker) sortByKey(key *plan.Plan, entries *mem.Entries) bool {
	o := &w.order
	switch {
	case key.Kind == wire.String:
		slices.SortFunc(o.items, func(a, b keyed) int {
			return strings.Compare(*mem.As[string](entries.Key(int(a.item))), *mem.As[string](entries.Key(int(b.item))))
		})
		return true
	case key.Kind.IsInteger():
		for i := range o.items {
			o.items[i].key = integerRank(key, entries.Key(i))
		}
		o.items = o.sorter.sort(o.items)
		return true
	}
	for i := range o.items {
		o.items[i].key = w.digest(key, entries.Key(i), 1, 0).hash
	}
	o.items = o.sorter.sort(o.items)
	for i := 1; i < len(o.items); i++ {
		if o.items[i].key != o.items[i-1].key {
			continue
		}
		// A NaN is not equal to itself, and any number of such keys can be loaded.
		if k := mem.Value(key.Go, entries.Key(int(o.items[i].item))); k.Equal(k) { //nolint:gocritic // that is the test for NaN
			w.flaw(w.next+1, whyLostKeys)
		}
		return false
	}
	return true
}

// integerRank maps an integer to a number with the same order.
func integerRank(key *plan.Plan, at mem.Ptr) uint64 {
	var bits uint64
	switch key.Size {
	case 1:
		bits = uint64(*mem.As[uint8](at))
	case 2:
		bits = uint64(*mem.As[uint16](at))
	case 4:
		bits = uint64(*mem.As[uint32](at))
	default:
		bits = *mem.As[uint64](at)
	}
	if key.Kind.IsSigned() {
		bits ^= 1 << (8*key.Size - 1)
	}
	return bits
}

func (w *Walker) writeEntries(p *plan.Plan, entries *mem.Entries, order []keyed) {
	for _, e := range order {
		w.writeEntry(p, entries.Key(int(e.item)), entries.Value(int(e.item)))
	}
}

func (w *Walker) writeEntry(p *plan.Plan, key, value mem.Ptr) {
	if len(p.Key.Parts) > 1 || len(p.Elem.Parts) > 1 {
		w.writeValues(p.Key, key, 1)
		w.writeValues(p.Elem, value, 1)
		return
	}
	record := w.reserve(p.Key.Width + p.Elem.Width)
	w.writePart(record, &p.Key.Parts[0], key)
	w.writePart(record[p.Key.Width:], &p.Elem.Parts[0], value)
}

func (w *Walker) writeDeferred() {
	for round, progress := 0, true; progress && round < maxRounds && len(w.deferred) > 0; round++ {
		w.order.numbered, w.order.indexed, progress = len(w.blocks), false, false
		// Writing entries finds more maps, so the list grows.
		for i := 0; i < len(w.deferred); i++ {
			d := w.deferred[i]
			settled, tied := w.orderByContent(&d)
			if w.deferred[i].waiting = tied; len(settled) > 0 {
				progress = true
				w.startPart(&d, wire.AsEntries, len(settled), 0)
				w.writeEntries(d.plan, &d.entries, settled)
				w.next++
				w.drain()
			}
		}
		w.deferred = slices.DeleteFunc(w.deferred, func(d deferredMap) bool { return len(d.waiting) == 0 })
	}
	// Numbering tied keys would make up an order, so only their digests are written.
	for _, d := range w.deferred {
		w.flaw(d.number, whyTied)
		w.startPart(&d, wire.AsTies, len(d.waiting), wire.Flag)
		for _, e := range d.waiting {
			binary.LittleEndian.PutUint64(w.reserve(wire.TieWidth), e.key)
		}
		w.next++
	}
}

func (w *Walker) startPart(d *deferredMap, role wire.Role, count int, flag uint32) {
	w.blocks = append(w.blocks, block{Plan: d.plan, Count: count, Role: uint8(role)})
	w.words(uint32(d.number), uint32(count)|flag)
}
