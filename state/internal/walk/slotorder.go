package walk

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// rank returns a slot with a number that gives its key's place. Only for strings can two keys rightly share one.
func (w *Walker) rank(number int32) keyed {
	key, at := w.slots.plan.Key, w.slots.key(number)
	switch {
	case key.Kind.IsInteger():
		return keyed{integerRank(key, at), number}
	case key.Kind == wire.String:
		var prefix [8]byte
		copy(prefix[:], *mem.As[string](at))
		return keyed{binary.BigEndian.Uint64(prefix[:]), number}
	case key.Plain:
		return keyed{xxh3.Hash(mem.Bytes(at, key.Size)), number}
	}
	return keyed{w.digest(key, at, 1, 0).hash, number}
}

func (s *slots) compare(a, b keyed) int {
	if a.key == b.key && s.plan.Key.Kind == wire.String {
		return strings.Compare(s.name(a.item), s.name(b.item))
	}
	return cmp.Compare(a.key, b.key)
}

// putInOrder makes the known order that of the map's count entries. It sorts only those that it lacked.
// It reports false if two keys tie.
func (w *Walker) putInOrder(known *knownMap, count int) bool {
	known.order, known.records = w.keepRising(known.order), known.records[:0]
	if len(known.order) == count { // so they are all of the full slots
		return true
	}
	if len(known.order) < count/8*7 { // a search for each of so many would take longer
		known.order = known.order[:0]
	}
	fresh, tied := w.sortOthers(known.order, count)
	end := len(known.order)
	known.order = slices.Grow(known.order, len(fresh))[:count]
	for i := len(fresh) - 1; i >= 0 && !tied; i-- {
		var place int
		place, tied = sort.Find(end, func(j int) int { return w.slots.compare(fresh[i], w.rank(known.order[j])) })
		copy(known.order[place+i+1:], known.order[place:end])
		known.order[place+i], end = fresh[i].item, place
	}
	if tied {
		known.order = known.order[:0]
	}
	return !tied
}

// keepRising leaves the slots that are still full and in order.
func (w *Walker) keepRising(order []int32) []int32 {
	s, kept := &w.slots, order[:0]
	var last keyed
	for _, number := range order {
		if !s.isFull(number) {
			continue
		}
		if item := w.rank(number); len(kept) == 0 || last.key < item.key || s.compare(last, item) < 0 {
			kept, last = append(kept, number), item
		} else if kept = kept[:len(kept)-1]; len(kept) > 0 { // either slot may be the one that has another key now
			last = w.rank(kept[len(kept)-1])
		}
	}
	return kept
}

// sortOthers returns the full slots that are not listed.
func (w *Walker) sortOthers(listed []int32, count int) (others []keyed, tied bool) {
	s, o := &w.slots, &w.order
	if len(listed) > 0 {
		size := len(s.tables) * mem.MaxSlots / 64
		o.listed = slices.Grow(o.listed[:0], size)[:size]
		clear(o.listed)
	}
	for _, number := range listed {
		o.listed[number/64] |= 1 << (number % 64)
	}
	o.items = slices.Grow(o.items[:0], count-len(listed))
	for table, groups := range s.tables {
		for i := range groups.Len {
			for slot := range mem.FullSlots(s.group(table, i)) {
				if number := table*mem.MaxSlots + i*mem.GroupSlots + slot; len(listed) == 0 || o.listed[number/64]>>(number%64)&1 == 0 {
					o.items = append(o.items, w.rank(int32(number)))
				}
			}
		}
	}
	o.items, o.sorted = o.sorter.sort(o.items), max(o.sorted, len(o.items))
	for rest, n := o.items, 0; len(rest) > 0; rest = rest[n:] {
		n = 1
		for n < len(rest) && rest[n].key == rest[0].key {
			n++
		}
		if n > 1 && s.plan.Key.Kind != wire.String {
			return o.items, true
		} else if n > 1 {
			slices.SortFunc(rest[:n], s.compare)
		}
	}
	return o.items, false
}
