package snap

import (
	"math/bits"

	"github.com/lockstep/lockstep/state/internal/mem"
)

// entryIndex finds the entry of a block. It is several times faster than a Go map. The zero entryIndex is empty.
type entryIndex struct {
	slots []*entry
	used  int
}

func (x *entryIndex) home(at mem.Ptr, count int) int {
	return int((uint64(uintptr(at)) + uint64(count)<<40) * 0x9e3779b97f4a7c15 >> (bits.LeadingZeros64(uint64(len(x.slots)-1)) & 63))
}

func (x *entryIndex) after(i int) int { return (i + 1) & (len(x.slots) - 1) }

func (x *entryIndex) find(b block) *entry {
	if x.used == 0 {
		return nil
	}
	for i := x.home(b.At, b.Count); ; i = x.after(i) {
		if e := x.slots[i]; e == nil || e.is(b) {
			return e
		}
	}
}

func (x *entryIndex) add(e *entry) {
	x.used++
	if x.used*3 > 2*len(x.slots) {
		x.resize(max(minSlots, 2*len(x.slots)))
	}
	x.place(e)
}

const minSlots = 64

func (x *entryIndex) place(e *entry) {
	i := x.home(e.at, e.len())
	for x.slots[i] != nil {
		i = x.after(i)
	}
	x.slots[i] = e
}

// remove closes the gap, so that a search can still end at the first empty slot.
func (x *entryIndex) remove(e *entry) {
	gap := x.home(e.at, e.len())
	for x.slots[gap] != e {
		gap = x.after(gap)
	}
	mask := len(x.slots) - 1
	for i := x.after(gap); x.slots[i] != nil; i = x.after(i) {
		if next := x.slots[i]; (i-x.home(next.at, next.len()))&mask >= (i-gap)&mask {
			x.slots[gap], gap = next, i
		}
	}
	x.slots[gap] = nil
	x.used--
	if len(x.slots) > minSlots && x.used*16 < len(x.slots) {
		x.resize(len(x.slots) / 2)
	}
}

func (x *entryIndex) resize(slots int) {
	old := x.slots
	x.slots = make([]*entry, slots)
	for _, e := range old {
		if e != nil {
			x.place(e)
		}
	}
}
