package physics

import (
	"iter"
	"math/bits"
)

// bitset is a set of slots.
type bitset []uint64

// cover makes room for a slot, which the other methods need.
func (s *bitset) cover(slot uint32) {
	for int(slot/64) >= len(*s) {
		*s = append(*s, 0)
	}
}

func (s bitset) has(slot uint32) bool { return s[slot/64]>>(slot%64)&1 != 0 }
func (s bitset) add(slot uint32)      { s[slot/64] |= 1 << (slot % 64) }
func (s bitset) remove(slot uint32)   { s[slot/64] &^= 1 << (slot % 64) }

func (s bitset) isEmpty() bool {
	for range s.all() {
		return false
	}
	return true
}

func (s bitset) all() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(uint32(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
