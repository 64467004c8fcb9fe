package snap

import (
	"math/bits"
	"slices"

	"github.com/lockstep/lockstep/state/internal/mem"
)

// wordMasks has a bit for each word of a small value with pointers, so that one pass tells all that differs in it.
// They are zero for any other value.
type wordMasks struct{ pointers, steers uint64 }

func masksOf(p *Plan) (m wordMasks) {
	if len(p.words) == 0 || p.size > 64*mem.WordSize || !p.whole {
		return m
	}
	for _, offset := range p.words {
		m.pointers |= 1 << (offset / mem.WordSize)
	}
	for _, offset := range p.steers {
		m.steers |= 1 << (offset / mem.WordSize)
	}
	return m
}

func differingWords(a, b mem.Ptr, size int) (mask uint64) {
	for offset := size - mem.WordSize; offset >= 0; offset -= mem.WordSize {
		var differs uint64
		if *mem.As[uintptr](mem.Add(a, offset)) != *mem.As[uintptr](mem.Add(b, offset)) {
			differs = 1
		}
		mask = mask*2 + differs
	}
	return mask
}

// takeWords is takeValue for a plan with masks.
func (d *delta) takeWords(e *entry, start int) (steady bool) {
	p, live, kept := e.plan, mem.Add(e.at, start), mem.Add(e.copy, start)
	differing := differingWords(live, kept, p.size)
	for rest := differing & p.masks.pointers; rest != 0; rest &= rest - 1 {
		offset := bits.TrailingZeros64(rest) * mem.WordSize
		was := mem.As[mem.Ptr](mem.Add(kept, offset))
		d.words = append(d.words, word{e, uint32(start + offset), *was})
		*was = *mem.As[mem.Ptr](mem.Add(live, offset))
	}
	for rest := differing &^ p.masks.pointers; rest != 0; {
		first := bits.TrailingZeros64(rest)
		end := first + bits.TrailingZeros64(^(rest >> first))
		rest &^= 1<<end - 1
		d.runs = append(d.runs, run{e, uint32(start + first*mem.WordSize), uint32((end - first) * mem.WordSize)})
		for offset := first * mem.WordSize; offset < end*mem.WordSize; offset += mem.WordSize {
			was := mem.As[[mem.WordSize]byte](mem.Add(kept, offset))
			d.bytes = slices.Grow(d.bytes, mem.WordSize)[:len(d.bytes)+mem.WordSize]
			*(*[mem.WordSize]byte)(d.bytes[len(d.bytes)-mem.WordSize:]), *was = *was, *mem.As[[mem.WordSize]byte](mem.Add(live, offset))
		}
	}
	return differing&p.masks.steers == 0
}
