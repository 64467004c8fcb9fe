package mem

// Block is Count values side by side, which Plan describes.
type Block[P comparable] struct {
	At    Ptr
	Plan  P
	Count int
	Role  uint8 // what the block is to the list's owner
}

// Index finds a block in a list by address, plan and count.
// It is several times faster than a Go map, and is emptied without freeing anything.
type Index[P comparable] struct {
	slots []uint32 // position in the list, plus one
	shift uint
	used  int
}

const minSlots = 64

// Reset empties the index.
func (x *Index[P]) Reset() {
	// Clearing a table left by one huge graph would slow down every small one after it.
	if x.slots == nil || len(x.slots) > 1<<16 && x.used < len(x.slots)/64 {
		x.resize(minSlots)
	}
	clear(x.slots)
	x.used = 0
}

// Intern returns the position of b in the list, and appends b if it was not there.
func (x *Index[P]) Intern(list *[]Block[P], b Block[P]) (position int, added bool) {
	slot := x.slot(*list, b.At, b.Plan, b.Count)
	if *slot != 0 {
		return int(*slot - 1), false
	}
	*list = append(*list, b)
	*slot = uint32(len(*list))
	if x.used++; x.used*3 > len(x.slots) {
		x.grow(*list)
	}
	return len(*list) - 1, true
}

// Find returns the position of a block that Intern has added.
func (x *Index[P]) Find(list []Block[P], at Ptr, plan P, count int) (position int, found bool) {
	slot := *x.slot(list, at, plan, count)
	return int(slot) - 1, slot != 0
}

func (x *Index[P]) slot(list []Block[P], at Ptr, plan P, count int) *uint32 {
	i := int((uint64(uintptr(at)) + uint64(count)<<40) * 0x9e3779b97f4a7c15 >> (x.shift & 63))
	for ; ; i = (i + 1) & (len(x.slots) - 1) {
		slot := &x.slots[i]
		if *slot == 0 {
			return slot
		}
		if b := &list[*slot-1]; b.At == at && b.Plan == plan && b.Count == count {
			return slot
		}
	}
}

func (x *Index[P]) grow(list []Block[P]) {
	old := x.slots
	x.resize(2 * len(old))
	for _, position := range old {
		if position != 0 {
			b := &list[position-1]
			*x.slot(list, b.At, b.Plan, b.Count) = position
		}
	}
}

func (x *Index[P]) resize(slots int) {
	x.slots, x.shift = make([]uint32, slots), 64
	for ; slots > 1; slots >>= 1 {
		x.shift--
	}
}
