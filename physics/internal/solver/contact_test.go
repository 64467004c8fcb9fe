package solver

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lockstep/lockstep/physics/internal/crew"
)

// This is what lets lanes, or threads, take the contacts of a stage in any order.
func TestNoStageWritesABodyTwice(t *testing.T) {
	const bodies, static = 60, 10
	r := rand.New(rand.NewPCG(2, 2))
	s := Solver{Contacts: make([]Contact, 1)}
	s.Reset(bodies)
	for i := static; i < bodies; i++ {
		s.Masses[i].InvMass = 1
	}
	for len(s.ContactOrder) < 2000 { // enough to run past maskColours
		c := ContactRef{A: r.Uint32N(bodies), B: r.Uint32N(bodies), Points: uint8(1 + r.IntN(2)), Surfaced: r.IntN(2) == 0}
		if c.A != c.B && max(c.A, c.B) >= static {
			s.ContactOrder = append(s.ContactOrder, c)
		}
	}
	s.scheduleContacts()
	s.packContacts(crew.Span{End: len(s.ContactOrder)})
	packed := 0
	for _, stage := range s.contacts.stages {
		written := map[uint32]bool{}
		for n := stage.start; n < stage.end; n++ {
			c, sink := &s.batches[n], s.sink(uint32(n))
			for i := range width {
				if c.readA[i] != s.Rest() {
					packed++
				}
				for _, body := range []uint32{c.writeA[i], c.writeB[i]} {
					if body < static || written[body] && body != sink {
						t.Fatalf("stage %v writes body %d, which is static or already written", stage, body)
					}
					written[body] = true
				}
			}
		}
	}
	if packed != 2000 {
		t.Errorf("%d contacts were packed", packed)
	}
}

// The answer is the one in which each point either pushes and has stopped, or is free and is parting.
func TestTwoPointsAreSolvedExactly(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	number := func() float32 { return float32(r.NormFloat64()) }
	for range 2000 {
		var c batch
		c.readB[0], c.writeB[0], c.normalY[0] = 1, 1, 1
		c.invMassA[0], c.invMassB[0], c.invInertiaA[0], c.invInertiaB[0] = r.Float32(), 1, r.Float32(), 1+r.Float32()
		c.offsetX[0], c.first.anchorX[0], c.first.impulse[0] = 1, number(), r.Float32()
		c.second.anchorX[0], c.second.impulse[0] = c.first.anchorX[0]+2, r.Float32()
		f := frame{velocities: []Motion{{Y: number(), Angle: number()}, {Y: number(), Angle: number()}}, shifts: make([]Motion, 2)}
		prepare(&c, 0, &f, twoPoints)
		relax(&c, 0, &f, twoPoints)
		for _, p := range []*batchPoint{&c.first, &c.second} {
			speed := along(f.velocities[0], f.velocities[1], 0, 1, p.armA[0], p.armB[0])
			if math.Abs(float64(min(speed, p.impulse[0]))) > 1e-4 {
				t.Fatalf("a point has impulse %v and speed %v", p.impulse[0], speed)
			}
		}
	}
}
