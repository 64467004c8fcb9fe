package snap

import (
	"cmp"
	"slices"

	"github.com/lockstep/lockstep/state/internal/mem"
)

// join returns one delta that does what crossing near and then far does. It leaves both as they are.
func join(near, far *delta) *delta {
	d := &delta{reshapes: near.reshapes || far.reshapes}
	passing := joinMembers(d, near, far)
	d.runs = slices.DeleteFunc(slices.Concat(near.runs, far.runs), func(r run) bool { return passing[r.entry] })
	d.words = slices.DeleteFunc(slices.Concat(near.words, far.words), func(w word) bool { return passing[w.entry] })
	d.steered = slices.DeleteFunc(slices.Concat(near.steered, far.steered), func(e *entry) bool { return passing[e] })
	slices.SortFunc(d.steered, func(a, b *entry) int { return comparePlaces(a, b, 0, 0) })
	d.steered = slices.Clone(slices.Compact(d.steered))
	d.runs, d.words = slices.Clone(mergeRuns(d.runs)), slices.Clone(mergeWords(d.words))

	// Crossing both puts the right contents into all of those places, wherever the mirror stands.
	near.swapContents()
	far.swapContents()
	size := 0
	for _, r := range d.runs {
		size += int(r.size)
	}
	d.bytes = make([]byte, 0, size)
	for _, r := range d.runs {
		d.bytes = append(d.bytes, r.bytes()...)
	}
	for i := range d.words {
		d.words[i].value = *d.words[i].place()
	}
	far.swapContents()
	near.swapContents()
	return d
}

// joinMembers lists the blocks that d brings in and takes out. It returns those that exist only between near and far.
func joinMembers(d, near, far *delta) (passing map[*entry]bool) {
	lists := [...][]*entry{near.in, far.in, near.out, far.out}
	balance := map[*entry]int{}
	for i, list := range lists {
		for _, e := range list {
			balance[e] += 1 - i/2*2
		}
	}
	passing = map[*entry]bool{}
	for i, list := range lists {
		for _, e := range list {
			switch {
			case balance[e] > 0:
				d.bringIn(e)
			case balance[e] < 0:
				d.takeOut(e)
			case i == 0 && e.mentions == 2:
				passing[e] = true
			}
		}
	}
	return passing
}

func comparePlaces(a, b *entry, aOffset, bOffset uint32) int {
	if a == b {
		return cmp.Compare(aOffset, bOffset)
	}
	return cmp.Compare(uintptr(mem.Of(a)), uintptr(mem.Of(b)))
}

func mergeRuns(runs []run) []run {
	slices.SortFunc(runs, func(a, b run) int { return comparePlaces(a.entry, b.entry, a.offset, b.offset) })
	merged := runs[:0]
	for _, r := range runs {
		if n := len(merged) - 1; n >= 0 && merged[n].entry == r.entry && r.offset <= merged[n].offset+merged[n].size {
			merged[n].size = max(merged[n].size, r.offset+r.size-merged[n].offset)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

func mergeWords(words []word) []word {
	slices.SortFunc(words, func(a, b word) int { return comparePlaces(a.entry, b.entry, a.offset, b.offset) })
	return slices.CompactFunc(words, func(a, b word) bool { return a.entry == b.entry && a.offset == b.offset })
}
