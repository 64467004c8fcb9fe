package physics_test

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/lockstep/lockstep/physics"
)

// crowd has enough of everything for each of a step's loops to be shared out.
func crowd() rig {
	r, random := onEarth().withFloor(), rand.New(rand.NewPCG(8, 8))
	must(r.AddShape(r.ground, physics.Box{HalfWidth: 50, HalfHeight: 0.1, Center: at(0, 3)}, physics.ShapeDef{Sensor: true}))
	must(r.AddShape(r.ground, physics.Box{HalfWidth: 10, HalfHeight: 0.1, Center: at(0, 2)}, physics.ShapeDef{OneWay: at(0, 1), SurfaceSpeed: 2}))
	r.add(physics.BodyDef{Type: physics.Kinematic, Position: at(-20, 1), AngularVelocity: 2}, box(2, 0.2), physics.ShapeDef{})
	var previous physics.BodyID
	for i := range 900 {
		position := at(float32(i/9)*0.8-40, 1+float32(i%9)*0.8)
		id := r.add(shot(position, at(0, -between(random, 0, 20)), i%40 == 0), anyGeometry(random, 0.35), physics.ShapeDef{
			Restitution: float32(i%5/4) / 2, Events: i%7 == 0, RollingResistance: float32(i%3) / 10,
		})
		if i%9 > 2 {
			must(r.AddJoint([]physics.JointDef{
				physics.RevoluteJoint{A: previous, B: id, Anchor: position},
				physics.RevoluteJoint{A: previous, B: id, Anchor: position, Limit: &physics.Limit{Upper: 1}},
				physics.WheelJoint{A: previous, B: id, Anchor: position, Limit: &physics.Limit{}, Motor: physics.Motor{MaxForce: 1}},
			}[random.IntN(3)]))
		}
		previous = id
	}
	return r
}

func TestAnyNumberOfWorkersGivesTheSameBits(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	alone, shared := crowd(), crowd()
	for tick := range 60 {
		alone.run(1)
		check(shared.StepParallel(dt, []int{2, 3, 0, 1, 99}[tick%5]))
		wantSame(t, 0, tick, alone, shared)
	}
}

func TestASharedStepDoesNotAllocate(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	r, _ := pyramid()
	var before, after runtime.MemStats
	for step := range 200 {
		if step == 100 {
			runtime.ReadMemStats(&before)
		}
		check(r.StepParallel(dt, 2))
	}
	// The runtime makes a goroutine or a thread now and then, when it has none to use again.
	if runtime.ReadMemStats(&after); after.Mallocs-before.Mallocs >= 100 {
		t.Errorf("100 steps allocated %d times", after.Mallocs-before.Mallocs)
	}
}
