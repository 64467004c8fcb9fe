package solver

import (
	"cmp"
	"slices"
)

// bounceRounds lets the contacts of a body that strikes several things at once agree.
const bounceRounds = 4

type bouncyContact struct {
	seat        seatIndex
	twoPoints   bool
	restitution float32
}

// bounce gives impacts their parting speed. It comes after the substeps, which have only stopped the bodies,
// and goes by the speed from before them. Impacts are few, so it is not a vector kernel.
func (s *Solver) bounce(leastSpeed float32) {
	slices.SortFunc(s.bouncy, func(a, b bouncyContact) int { return cmp.Compare(a.seat, b.seat) })
	for range bounceRounds {
		for _, contact := range s.bouncy {
			c, i := &s.batches[contact.seat/width], contact.seat%width
			s.bounceLane(c, i, contact, leastSpeed)
		}
	}
}

func (s *Solver) bounceLane(c *batch, i uint32, contact bouncyContact, leastSpeed float32) {
	p, q := &c.first, &c.second
	before, otherBefore := p.impulse[i], q.impulse[i]
	a, b := s.Velocities[c.readA[i]], s.Velocities[c.readB[i]]
	wanted, mass := p.bounceTarget(c, i, a, b, contact.restitution, leastSpeed)
	if contact.twoPoints {
		otherWanted, otherMass := q.bounceTarget(c, i, a, b, contact.restitution, leastSpeed)
		a, b = pressBoth(c, i, a, b, wanted, mass, otherWanted, otherMass)
		q.totalImpulse[i] += q.impulse[i] - otherBefore
	} else {
		a, b = pressOne(c, i, a, b, wanted)
	}
	p.totalImpulse[i] += p.impulse[i] - before
	s.Velocities[c.writeA[i]], s.Velocities[c.writeB[i]] = a, b
}

// bounceTarget is like softTarget. A point that took no part in the impact wants no change.
func (p *batchPoint) bounceTarget(c *batch, i uint32, a, b Motion, restitution, leastSpeed float32) (wanted, mass float32) {
	if p.startSpeed[i] >= -leastSpeed || p.totalImpulse[i] == 0 {
		return p.impulse[i], 0
	}
	excess := along(a, b, c.normalX[i], c.normalY[i], p.armA[i], p.armB[i]) + float32(restitution*p.startSpeed[i])
	return p.impulse[i] - float32(p.mass[i]*excess), p.mass[i]
}
