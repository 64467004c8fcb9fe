package walk

import (
	"bytes"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// A map whose keys refer to nothing is read where it lies, if the runtime's layout is known. A slot is numbered by
// its table and its place there. What a checksum remembers of a map is checked against the map before it is used.

// slots is the map that is being written.
type slots struct {
	plan   *plan.Plan
	layout *mem.MapLayout
	tables []mem.Groups
}

func (s *slots) group(table, i int) mem.Ptr { return mem.Add(s.tables[table].At, i*s.layout.GroupSize) }

func (s *slots) find(number int32) (group mem.Ptr, slot int) {
	n := uint(number)
	return s.group(int(n/mem.MaxSlots), int(n%mem.MaxSlots/mem.GroupSlots)), int(n % mem.GroupSlots)
}

func (s *slots) isFull(number int32) bool {
	n := uint(number)
	return n/mem.MaxSlots < uint(len(s.tables)) && int(n%mem.MaxSlots/mem.GroupSlots) < s.tables[n/mem.MaxSlots].Len && mem.IsFull(s.find(number))
}

func (s *slots) key(number int32) mem.Ptr { return s.layout.Key.In(s.find(number)) }

func (s *slots) name(number int32) string { return *mem.As[string](s.key(number)) }

// stamp changes whenever a table does.
func (s *slots) stamp(table int) uint64 {
	return xxh3.Hash(mem.Bytes(s.tables[table].At, s.tables[table].Len*s.layout.GroupSize))
}

type mapKey struct {
	at   uintptr // so that the cache keeps no map alive
	plan *plan.Plan
}

// knownMap is what the last checksum found in a map.
type knownMap struct {
	order []int32 // the slots, by key

	// A map of flat keys and values has these too.
	records []byte
	tables  []knownTable
}

type knownTable struct {
	stamp  uint64
	places []int32 // of each slot's entry among the records, plus one
}

// Smaller maps are sorted more quickly than they are looked up.
const minKnownMap = 24

// writeInPlace reports false, and writes nothing, if the keys' own values do not settle their order.
func (w *Walker) writeInPlace(p *plan.Plan, m mem.Ptr) bool {
	s, count := &w.slots, mem.MapLen(m)
	s.plan, s.layout, s.tables = p, p.Map.Layout, mem.AppendGroups(s.tables[:0], m)
	defer clear(s.tables)
	known := &w.passing
	if w.hashing && count >= minKnownMap {
		known = w.maps.use(mapKey{uintptr(m), p})
	} else {
		known.order = known.order[:0]
	}
	flat := known != &w.passing && p.Key.Flat && p.Elem.Flat && !s.layout.Key.Indirect && !s.layout.Value.Indirect && !p.Key.Parts[0].Interned && p.Key.Width > 0
	switch {
	case flat && len(known.records) == count*(p.Key.Width+p.Elem.Width) && w.refresh(known):
	case !w.putInOrder(known, count):
		return false
	case flat:
		w.remember(known)
	}
	w.mapped += Footprint(wire.AsMap, p, count)
	w.words(uint32(count))
	if flat {
		w.write(known.records)
	} else {
		w.writeSlots(known.order)
	}
	return true
}

func (w *Walker) writeSlots(order []int32) {
	s := &w.slots
	for _, number := range order {
		group, slot := s.find(number)
		w.writeEntry(s.plan, s.layout.Key.In(group, slot), s.layout.Value.In(group, slot))
	}
}

// remember keeps the records of a flat map, and which slot each is from.
func (w *Walker) remember(known *knownMap) {
	s := &w.slots
	known.records = slices.Grow(known.records[:0], len(known.order)*(s.plan.Key.Width+s.plan.Elem.Width))
	known.records = w.recordsOf(known.records, func() { w.writeSlots(known.order) })
	known.tables = slices.Grow(known.tables[:0], len(s.tables))[:len(s.tables)]
	for i := range known.tables {
		t, size := &known.tables[i], s.tables[i].Len*mem.GroupSlots
		t.stamp, t.places = s.stamp(i), slices.Grow(t.places[:0], size)[:size]
		clear(t.places)
	}
	for place, number := range known.order {
		known.tables[number/mem.MaxSlots].places[number%mem.MaxSlots] = int32(place + 1)
	}
}

// refresh rewrites the values from each table that has changed. It reports false if any key has.
func (w *Walker) refresh(known *knownMap) bool {
	s := &w.slots
	if len(known.tables) != len(s.tables) {
		return false
	}
	key, value := &s.plan.Key.Parts[0], &s.plan.Elem.Parts[0]
	w.aside = slices.Grow(w.aside[:0], key.Width)[:key.Width]
	for i := range known.tables {
		t, stamp := &known.tables[i], s.stamp(i)
		if t.stamp == stamp {
			continue
		}
		if len(t.places) != s.tables[i].Len*mem.GroupSlots {
			return false
		}
		for n, place := range t.places {
			group, slot := s.find(int32(i*mem.MaxSlots + n))
			if mem.IsFull(group, slot) != (place > 0) {
				return false
			}
			if place == 0 {
				continue
			}
			record := known.records[int(place-1)*(key.Width+value.Width):]
			writeNumbers(w.aside, key, s.layout.Key.In(group, slot))
			if !bytes.Equal(w.aside, record[:key.Width]) {
				return false
			}
			writeNumbers(record[key.Width:], value, s.layout.Value.In(group, slot))
		}
		t.stamp = stamp
	}
	return true
}
