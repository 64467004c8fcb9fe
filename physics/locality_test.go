package physics_test

import (
	"math/rand/v2"
	"testing"

	"github.com/lockstep/lockstep/physics"
	"github.com/lockstep/lockstep/state"
)

// The checksum tells zeros of either sign apart, which == does not.
var observations = must(state.NewSchema[observation]())

// observation is all that can be seen of one region, without the ids, which do depend on the rest of the world.
type observation struct {
	Bodies []physics.Body
	Joints []physics.Joint
	Events []physics.Event
}

func (c *chaos) observe(r rig) *observation {
	var o observation
	names := map[physics.BodyID]physics.BodyID{}
	for i, id := range c.bodies {
		b, err := r.Body(id)
		if o.Bodies = append(o.Bodies, b); err == nil {
			names[id] = physics.BodyID{Generation: uint32(i + 1)}
		}
	}
	for _, id := range c.joints {
		j, _ := r.Joint(id)
		j.A, j.B = names[j.A], names[j.B]
		o.Joints = append(o.Joints, j)
	}
	for e := range r.Events() {
		e.BodyA, e.BodyB, e.ShapeA, e.ShapeB = names[e.BodyA], names[e.BodyB], physics.ShapeID{}, physics.ShapeID{}
		if e.BodyA != e.BodyB {
			o.Events = append(o.Events, e)
		}
	}
	return &o
}

// Two worlds get the same calls in one region. In one of them, other regions on the same ground body get calls too,
// which take and free slots, fill batches, reshape the trees and keep the world from idling.
func TestDistantEditsChangeNoBit(t *testing.T) {
	var asleep, events int
	for seed := range uint64(25) {
		quiet, busy := onEarth(), onEarth()
		quiet.pen(at(0, 0))
		busy.pen(at(-3000, 0))
		busy.pen(at(0, 0))
		watched := [2]chaos{newChaos(seed, at(0, 0)), newChaos(seed, at(0, 0))}
		distant := [2]chaos{newChaos(seed+100, at(-3000, 0)), newChaos(seed+200, at(3000, 0))}
		for tick := range 800 {
			if tick == 290 {
				busy.pen(at(3000, 0))
			}
			distant[0].tick(busy, tick+200)
			watched[0].tick(quiet, tick)
			watched[1].tick(busy, tick)
			if tick >= 290 {
				distant[1].edit(busy)
			}
			quiet.run(1)
			busy.run(1)
			a, b := watched[0].observe(quiet), watched[1].observe(busy)
			if observations.Checksum(a) != observations.Checksum(b) {
				t.Fatalf("seed %d, tick %d:\n%v", seed, tick, observations.Diff(a, b, 5))
			}
			events += len(a.Events)
			if body := a.Bodies[0]; body.Type == physics.Dynamic && !body.Awake {
				asleep++
			}
		}
	}
	if asleep == 0 || events == 0 {
		t.Errorf("the test saw %d sleeping bodies and %d events, and needs some of each", asleep, events)
	}
}

func TestNudgingTheLastDominoChangesNothingUntilItIsReached(t *testing.T) {
	const count = 30
	build := func(nudge float32) (rig, []physics.BodyID) {
		r := onEarth().withFloor()
		ids := make([]physics.BodyID, count)
		// The last is made first, so that every other domino comes after it in every order.
		ids[count-1] = r.drop(at(count-1+nudge, 1), box(0.1, 1))
		for i := range count - 1 {
			ids[i] = r.drop(at(float32(i), 1), box(0.1, 1))
		}
		check(r.ApplyImpulseAt(ids[0], at(0.5, 0), at(0, 2)))
		return r, ids
	}
	random := rand.New(rand.NewPCG(4, 4))
	for range 3 {
		a, ids := build(0)
		b, _ := build(between(random, 0.01, 0.4))
		for tick := 0; ; tick++ {
			a.run(1)
			b.run(1)
			if tick > 60 && a.get(ids[count-1]).Awake {
				break
			}
			for i, id := range ids[:count-1] {
				if a.get(id) != b.get(id) || tick > 2000 {
					t.Fatalf("at tick %d, domino %d is\n%+v and\n%+v", tick, i, a.get(id), b.get(id))
				}
			}
		}
		if a.run(60); a.get(ids[count-1]).Rotation.Angle() > -0.5 {
			t.Error("the last domino did not fall")
		}
	}
}
