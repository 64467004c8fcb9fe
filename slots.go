package lockstep

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"
)

// MaxPlayers is the most slots that a match can have.
const MaxPlayers = 64

// Slots is a set of player slots. Bit n stands for slot n.
type Slots uint64

// SlotsOf returns the set of the given slots. It panics if one is outside 0 to MaxPlayers-1.
func SlotsOf(slots ...int) Slots {
	var set Slots
	for _, slot := range slots {
		if slot < 0 || slot >= MaxPlayers {
			panic("lockstep: a slot must be between 0 and 63")
		}
		set |= 1 << slot
	}
	return set
}

// Has reports whether slot is in the set.
func (s Slots) Has(slot int) bool { return slot >= 0 && s>>slot&1 != 0 }

// Len returns the number of slots in the set.
func (s Slots) Len() int { return bits.OnesCount64(uint64(s)) }

// All yields the slots in rising order.
func (s Slots) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := uint64(s); rest != 0; rest &= rest - 1 {
			if !yield(bits.TrailingZeros64(rest)) {
				return
			}
		}
	}
}

// String lists the slots, as in "[0 3]".
func (s Slots) String() string { return fmt.Sprint(slices.Collect(s.All())) }

func firstSlots(n int) Slots { return 1<<n - 1 }
