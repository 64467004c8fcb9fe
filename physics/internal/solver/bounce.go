package solver

import (
	"cmp"
	"slices"
)

// A bounce is a contact's row, solved for a speed of parting in place of zero. With restitution e:
//
//	Constraint  C' after ≥ -e · C' before
//	Derivative  C' = n·(vB + ωB×rB - vA - ωA×rA)
//	Jacobian    J  = [-n, -rA×n, n, rB×n]

// bounceRounds lets the contacts of a body that strikes several things at once agree.
const bounceRounds = 4

// bounce gives impacts their parting speed. It comes after the substeps, which have only stopped the bodies,
// and goes by the speed from before them. Impacts are few, so it is not a vector kernel.
func (s *Solver) bounce() {
	seats := s.contacts.seats
	impacts := slices.DeleteFunc(s.bouncy, func(k uint32) bool { return !(s.Outcome(int(k)).Speed > s.BounceSpeed) })
	slices.SortFunc(impacts, func(a, b uint32) int { return cmp.Compare(seats[a], seats[b]) })
	for range bounceRounds {
		for _, k := range impacts {
			s.bounceLane(&s.batches[seats[k]/width], seats[k]%width, &s.ContactOrder[k])
		}
	}
}

func (s *Solver) bounceLane(c *batch, i uint32, contact *ContactRef) {
	p, q := &c.first, &c.second
	before, otherBefore := p.impulse[i], q.impulse[i]
	a, b := s.Velocities[c.readA[i]], s.Velocities[c.readB[i]]
	wanted, mass := p.bounceTarget(c, i, a, b, contact.Restitution, s.BounceSpeed)
	if contact.Points == 2 {
		otherWanted, otherMass := q.bounceTarget(c, i, a, b, contact.Restitution, s.BounceSpeed)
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
