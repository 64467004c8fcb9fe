package solver

import "math/bits"

// maskColours is how many colours are handed out lowest first. Beyond them a body's colours only count up.
const maskColours = 32

// palette colours constraints greedily, so that no two on the same dynamic body are alike.
//
// It starts afresh each step. A constraint's colour then depends only on the earlier constraints of its own two
// bodies, so nothing that they are not connected to can change it. No colour is ever full, for the same reason.
type palette struct {
	bodies  []bodyColours
	buckets []uint32 // for each constraint, its place in the order of solving
	counts  []uint32 // for each bucket
}

type bodyColours struct {
	used     uint32 // a bit a colour
	beyond   uint32 // how far past maskColours it has got
	anchored uint32 // how many contacts it has with bodies that cannot be moved
}

func (p *palette) reset(bodies, constraints int) {
	p.bodies, p.buckets = Resize(p.bodies, bodies), Resize(p.buckets, constraints)
	clear(p.bodies)
}

// between colours a constraint between two dynamic bodies, or on one if a and b are the same.
func (p *palette) between(a, b uint32) uint32 {
	first, second := &p.bodies[a], &p.bodies[b]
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
func (p *palette) against(body uint32) uint32 {
	p.bodies[body].anchored++
	return p.bodies[body].anchored - 1
}

// count tallies the constraints in each of a number of buckets.
func (p *palette) count(buckets uint32) {
	p.counts = Resize(p.counts, int(buckets))
	clear(p.counts)
	for _, b := range p.buckets {
		p.counts[b]++
	}
}
