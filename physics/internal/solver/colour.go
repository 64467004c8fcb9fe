package solver

import "math/bits"

// maskColours is how many colours are handed out lowest first. Beyond them a body's colours only count up.
const maskColours = 32

// palette colours constraints greedily, so that no two on the same dynamic body are alike.
//
// It starts afresh each step. A constraint's colour then depends only on the earlier constraints of its own two
// bodies, so nothing that they are not connected to can change it. No colour is ever full, for the same reason.
type palette []bodyColours

type bodyColours struct {
	used     uint32 // a bit a colour
	beyond   uint32 // how far past maskColours it has got
	anchored uint32 // how many contacts it has with bodies that cannot be moved
}

func (p *palette) reset(bodies int) palette {
	*p = Resize(*p, bodies)
	clear(*p)
	return *p
}

// between colours a constraint between two dynamic bodies, or on one if a and b are the same.
func (p palette) between(a, b uint32) uint32 {
	first, second := &p[a], &p[b]
	if free := ^(first.used | second.used); free != 0 {
		first.used |= free & -free
		second.used |= free & -free
		return uint32(bits.TrailingZeros32(free))
	}
	beyond := max(first.beyond, second.beyond)
	first.beyond, second.beyond = beyond+1, beyond+1
	return maskColours + beyond
}

// against colours a contact that moves only one body. These colours are a series of their own.
func (p palette) against(body uint32) uint32 {
	p[body].anchored++
	return p[body].anchored - 1
}
