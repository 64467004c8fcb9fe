package snap

import (
	"cmp"
	"slices"

	"github.com/lockstep/lockstep/state/internal/mem"
)

// Up to this many bytes, saving a slice's elements again is cheaper than finding out whether another has them too.
const smallSlice = 256

// extent is the memory of a slice, up to its capacity.
type extent struct {
	at   mem.Ptr
	size int
	plan *Plan
}

func (e extent) end() uintptr { return uintptr(e.at) + uintptr(e.size) }

func compareExtents(a, b extent) int {
	if a.plan != b.plan {
		return a.plan.id - b.plan.id
	}
	return cmp.Compare(uintptr(a.at), uintptr(b.at))
}

// overlaps has each element saved once, however many slices show it.
// Rows cut from one buffer each have the whole rest of it as capacity.
type overlaps struct {
	// Slices that lead nowhere wait until all others are done, so that they are sorted only once.
	linked, leaves []extent

	covered []extent // disjoint and sorted
	fresh   []extent
}

// The first slices do not wait. They tend to list a game's objects in the order of their addresses,
// which is a much quicker way to visit them than the order of a map.
const promptSlices = 256

func (o *overlaps) add(e extent, blocks *[]block) {
	if len(e.plan.links) == 0 {
		o.leaves = append(o.leaves, e)
		return
	}
	o.linked = append(o.linked, e)
	if len(o.covered) < promptSlices {
		o.flush(blocks)
	}
}

// flush appends the parts of waiting slices that no earlier one covered. It reports whether any were waiting.
func (o *overlaps) flush(blocks *[]block) bool {
	waiting := &o.linked
	if len(o.linked) == 0 {
		waiting = &o.leaves
	}
	if len(*waiting) == 0 {
		return false
	}
	slices.SortFunc(*waiting, compareExtents)
	for list := *waiting; len(list) > 0; {
		joined := list[0]
		for list = list[1:]; len(list) > 0 && list[0].plan == joined.plan && uintptr(list[0].at) < joined.end(); list = list[1:] {
			joined.size = int(max(joined.end(), list[0].end()) - uintptr(joined.at))
		}
		o.addUncovered(joined)
	}
	for _, e := range o.fresh {
		*blocks = append(*blocks, block{At: e.at, Plan: e.plan, Count: e.size / e.plan.size})
	}
	if waiting == &o.linked {
		o.coverFresh()
	}
	*waiting, o.fresh = emptied(*waiting), emptied(o.fresh)
	return true
}

func (o *overlaps) addUncovered(e extent) {
	i, _ := slices.BinarySearchFunc(o.covered, e, compareExtents)
	start := uintptr(e.at)
	keep := func(end uintptr) {
		if start < end {
			o.fresh = append(o.fresh, extent{mem.Add(e.at, int(start-uintptr(e.at))), int(end - start), e.plan})
		}
	}
	if i > 0 && o.covered[i-1].plan == e.plan {
		start = max(start, o.covered[i-1].end())
	}
	for ; i < len(o.covered) && o.covered[i].plan == e.plan && uintptr(o.covered[i].at) < e.end(); i++ {
		keep(uintptr(o.covered[i].at))
		start = o.covered[i].end()
	}
	keep(e.end())
}

// coverFresh merges from the back, which moves little, because newer memory tends to have higher addresses.
func (o *overlaps) coverFresh() {
	old, fresh := len(o.covered)-1, len(o.fresh)-1
	o.covered = append(o.covered, o.fresh...)
	for to := len(o.covered) - 1; fresh >= 0; to-- {
		if old >= 0 && compareExtents(o.covered[old], o.fresh[fresh]) > 0 {
			o.covered[to] = o.covered[old]
			old--
		} else {
			o.covered[to] = o.fresh[fresh]
			fresh--
		}
	}
}

// reset keeps no garbage alive.
func (o *overlaps) reset() {
	o.linked, o.leaves, o.covered = emptied(o.linked), emptied(o.leaves), emptied(o.covered)
}

func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}
