package solver

import (
	"math"
	"math/rand/v2"
	"testing"
)

// This is what lets lanes, or threads, take the contacts of a run in any order.
func TestNoRunWritesABodyTwice(t *testing.T) {
	const bodies, static = 60, 10
	r := rand.New(rand.NewPCG(2, 2))
	var s Solver
	var p Problem
	s.Reset(bodies)
	for i := static; i < bodies; i++ {
		s.Bodies[i].InvMass = 1
	}
	for len(p.Contacts) < 2000 { // enough to run past maskColours
		c := Contact{BodyA: r.Uint32N(bodies), BodyB: r.Uint32N(bodies)}
		if c.Manifold.Count = 1 + r.Uint32N(2); c.BodyA != c.BodyB && max(c.BodyA, c.BodyB) >= static {
			p.ContactOrder = append(p.ContactOrder, ContactRef{Contact: uint32(len(p.Contacts))})
			p.Contacts = append(p.Contacts, c)
		}
	}
	s.packContacts(&p)
	var packed uint32
	for _, run := range s.runs {
		written := map[uint32]bool{}
		for _, c := range s.batches[run.start:run.end] {
			packed += c.count
			for _, body := range append(c.writeA[:], c.writeB[:]...) {
				if body < static || written[body] && body != bodies {
					t.Fatalf("run %v writes body %d, which is static or already written", run, body)
				}
				written[body] = true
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
		c := batch{count: 1}
		c.readB[0], c.writeB[0], c.normalY[0] = 1, 1, 1
		c.invMassA[0], c.invMassB[0], c.invInertiaA[0], c.invInertiaB[0] = r.Float32(), 1, r.Float32(), 1+r.Float32()
		c.offsetX[0], c.first.anchorX[0], c.first.impulse[0] = 1, number(), r.Float32()
		c.second.anchorX[0], c.second.impulse[0] = c.first.anchorX[0]+2, r.Float32()
		f := frame{velocities: []Motion{{Y: number(), Angle: number()}, {Y: number(), Angle: number()}}, shifts: make([]Motion, 2)}
		prepare(&c, 0, &f, true)
		relax(&c, 0, &f, true)
		for _, p := range []*batchPoint{&c.first, &c.second} {
			speed := along(f.velocities[0], f.velocities[1], 0, 1, p.armA[0], p.armB[0])
			if math.Abs(float64(min(speed, p.impulse[0]))) > 1e-4 {
				t.Fatalf("a point has impulse %v and speed %v", p.impulse[0], speed)
			}
		}
	}
}
