// Package bulk turns long runs of flat values into their records with vector instructions.
package bulk

const (
	scanStep = 128 // bytes that one turn of the NaN scan covers
	laneSize = 16  // bytes that one shuffle covers
	// Tables repeat with the value's size, and larger values would push the data out of the cache.
	maxSize = 512
)

// Kernel holds the tables for one type.
type Kernel struct {
	// Group is how many values the kernel handles at a time.
	Group int

	floats []byte // ones over the top four bytes of every float
	pairs  []lanePair
}

// A shuffle works on two lanes at once, but moves no byte from one to the other.
type lanePair struct {
	shuffle            [2][laneSize]byte
	keptFirst, keptAll uint64
	_                  [2]uint64
}

// New returns a kernel for values of len(kept) bytes, or nil if this CPU has none.
// kept marks the bytes that go into a record; floatTops lists where the top four bytes of each float start.
func New(kept []bool, floatTops []int) *Kernel {
	size := len(kept)
	if !available || size > maxSize {
		return nil
	}
	k := &Kernel{Group: 1}
	for k.Group*size%scanStep != 0 {
		k.Group *= 2
	}
	period := k.Group * size
	if len(floatTops) > 0 {
		k.floats = make([]byte, period)
	}
	for start := 0; start < period; start += size {
		for _, top := range floatTops {
			copy(k.floats[start+top:], "\xff\xff\xff\xff")
		}
	}
	k.pairs = make([]lanePair, period/laneSize/2)
	for at := range period {
		pair, lane := &k.pairs[at/laneSize/2], at/laneSize%2
		if !kept[at%size] {
			continue
		}
		pair.shuffle[lane][pair.keptAll-uint64(lane)*pair.keptFirst] = byte(at % laneSize)
		if pair.keptAll++; lane == 0 {
			pair.keptFirst++
		}
	}
	return k
}

// MayHoldNaN is false only if no float in the whole groups of src is a NaN. The top half of a float64
// is tested as a float32, which also stops at infinities and at values of 2^1017 and more.
func (k *Kernel) MayHoldNaN(src []byte) bool {
	return k.floats != nil && len(src) > 0 && scan(src, k.floats)
}

// Slack is how many bytes past the records Pack may overwrite.
const Slack = laneSize

// Pack copies the kept bytes of the whole groups of src to dst.
func (k *Kernel) Pack(dst, src []byte) {
	if len(src) > 0 {
		pack(dst, src, k.pairs)
	}
}
