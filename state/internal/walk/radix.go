package walk

import (
	"cmp"
	"math/bits"
	"slices"
)

// keyed is an item to be sorted by key.
type keyed struct {
	key  uint64
	item int32
}

func byKey(a, b keyed) int { return cmp.Compare(a.key, b.key) }

// sorter orders addresses and map keys in linear time.
type sorter struct {
	spare  []keyed
	counts [1 << digitBits]uint32
}

const (
	digitBits  = 11
	fewToCount = 200 // below this, clearing the counts costs more than comparing
)

// sort may return other storage than it was given, which is then the caller's to reuse.
func (s *sorter) sort(items []keyed) []keyed {
	var varying uint64
	sorted := true
	for i := 1; i < len(items); i++ {
		varying |= items[i].key ^ items[0].key
		sorted = sorted && items[i-1].key <= items[i].key
	}
	if sorted {
		return items
	}
	if len(items) < fewToCount {
		slices.SortFunc(items, byKey)
		return items
	}
	s.spare = slices.Grow(s.spare[:0], len(items))[:len(items)]
	const mask = 1<<digitBits - 1
	for varying != 0 {
		shift := uint(bits.TrailingZeros64(varying)) & 63
		varying &^= mask << shift
		clear(s.counts[:])
		for i := range items {
			s.counts[items[i].key>>shift&mask]++
		}
		var total uint32
		for digit, n := range &s.counts {
			s.counts[digit], total = total, total+n
		}
		spare := s.spare
		for _, it := range items {
			next := &s.counts[it.key>>shift&mask]
			spare[*next] = it
			*next++
		}
		items, s.spare = spare, items
	}
	return items
}
