package walk

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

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

	// A map of flat keys and values has these in its place.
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
	case (len(known.order) != count || !w.isInOrder(known.order)) && !w.sortSlots(known):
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

// rank maps a key other than a string to a number that gives its place.
func (w *Walker) rank(key *plan.Plan, at mem.Ptr) uint64 {
	switch {
	case key.Kind.IsInteger():
		return integerRank(key, at)
	case key.Plain:
		return xxh3.Hash(mem.Bytes(at, key.Size))
	}
	return w.digest(key, at, 1, 0).hash
}

// isInOrder reports whether the slots are full, and their keys rise. As many of them as the map is long are then its order.
func (w *Walker) isInOrder(order []int32) bool {
	s := &w.slots
	var last uint64
	for i, number := range order {
		switch {
		case !s.isFull(number):
			return false
		case s.plan.Key.Kind == wire.String:
			if i > 0 && s.name(order[i-1]) >= s.name(number) {
				return false
			}
		default:
			rank := w.rank(s.plan.Key, s.key(number))
			if i > 0 && rank <= last {
				return false
			}
			last = rank
		}
	}
	return true
}

func (w *Walker) sortSlots(known *knownMap) bool {
	s, o := &w.slots, &w.order
	byName := s.plan.Key.Kind == wire.String
	o.items = o.items[:0]
	for table, groups := range s.tables {
		for i := range groups.Len {
			group := s.group(table, i)
			for slot := range mem.FullSlots(group) {
				item := keyed{item: int32(table*mem.MaxSlots + i*mem.GroupSlots + slot)}
				if key := s.layout.Key.In(group, slot); byName {
					item.key = prefixRank(*mem.As[string](key))
				} else {
					item.key = w.rank(s.plan.Key, key)
				}
				o.items = append(o.items, item)
			}
		}
	}
	o.items = o.sorter.sort(o.items)
	known.order, known.records = slices.Grow(known.order[:0], len(o.items)), known.records[:0]
	for rest := o.items; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].key == rest[0].key {
			n++
		}
		if n > 1 && !byName {
			return false
		} else if n > 1 {
			slices.SortFunc(rest[:n], func(a, b keyed) int { return strings.Compare(s.name(a.item), s.name(b.item)) })
		}
		for _, item := range rest[:n] {
			known.order = append(known.order, item.item)
		}
		rest = rest[n:]
	}
	return true
}

// prefixRank orders strings by their first eight bytes.
func prefixRank(text string) uint64 {
	var prefix [8]byte
	copy(prefix[:], text)
	return binary.BigEndian.Uint64(prefix[:])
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
	known.order = known.order[:0]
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
