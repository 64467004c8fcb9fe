package physics_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/lockstep/lockstep/physics"
)

// porter returns a mover at the origin, with two crates stacked on its head.
func (r rig) porter(kind string) (*physics.Mover, [2]physics.BodyID) {
	m := r.withBody(standing(0, 0), kind)
	crates := [2]physics.BodyID{r.drop(at(0, 2.08), box(0.25, 0.25)), r.drop(at(0, 2.59), box(0.25, 0.25))}
	r.walk(m, 0, 60)
	return m, crates
}

func (r rig) wantOnHead(t *testing.T, when string, m *physics.Mover, crates [2]physics.BodyID) {
	t.Helper()
	for i, id := range crates {
		if off := r.get(id).Position.Sub(m.Position); off.Dist(at(0, 1.15+float32(i)/2)) > 0.03 || m.Crushed {
			t.Errorf("%s, crate %d is at %v from the mover, and Crushed is %v", when, i, off, m.Crushed)
		}
	}
}

func TestAMoverCarriesCratesOnItsHead(t *testing.T) {
	for _, kind := range []string{"none", "sensor", "solid"} {
		for _, speed := range []float32{1, 6} {
			t.Run(fmt.Sprint(kind, speed), func(t *testing.T) {
				r := onEarth().withFloor()
				r.block(1, 3, 0, 0.25)
				r.fix(physics.Polygon{Points: []physics.Vec2{at(3, 0), at(9, 0), at(9, 2.25), at(3, 0.25)}})
				m, crates := r.porter(kind)
				r.walk(m, speed, int(360/speed))
				near(t, "the way up a step and a ramp", m.Position.X, 6, 0.1)
				r.wantOnHead(t, "at the top", m, crates)
				r.walk(m, -speed, int(420/speed))
				r.wantOnHead(t, "back down", m, crates)
				m.Velocity.Y = 4
				r.walk(m, -speed, 120)
				r.wantOnHead(t, "after a jump", m, crates)
			})
		}
	}
}

func TestAMoverCarriesCratesOnALift(t *testing.T) {
	for _, kind := range []string{"none", "sensor", "solid"} {
		for _, velocity := range []physics.Vec2{at(3, 0), at(-2, 2), at(1, -2)} {
			r := onEarth()
			lift := r.add(physics.BodyDef{Type: physics.Kinematic, Position: at(0, -0.1)}, box(4, 0.1), physics.ShapeDef{})
			m, crates := r.porter(kind)
			for tick := range 120 {
				check(r.SetVelocity(lift, velocity.Scale(min(1, float32(tick)/30)), 0))
				r.walk(m, 0, 1)
			}
			r.wantOnHead(t, fmt.Sprint(kind, velocity), m, crates)
		}
	}
}

func TestALintelSweepsCratesOffAMover(t *testing.T) {
	for _, kind := range []string{"none", "sensor", "solid"} {
		r := onEarth().withFloor()
		r.block(2, 2.1, 1.9, 9)
		m, crates := r.porter(kind)
		r.walk(m, 6, 60)
		near(t, "the mover's place", m.Position.X, 6, 2*skin)
		for _, id := range crates {
			if b := r.get(id); b.Position.X > 2 || b.Position.Y > 1 {
				t.Errorf("with %s, a crate is at %v", kind, b.Position)
			}
		}
	}
}

func TestAMoverLeavesACrateThatOverhangsAShelf(t *testing.T) {
	r, m := onEarth().withFloor(), standing(0, 0)
	r.add(physics.BodyDef{Position: at(1.4, 1.72)}, box(1, 0.1), physics.ShapeDef{})
	plank := r.drop(at(1, 1.87), box(1, 0.05))
	r.walk(m, 0, 20)
	r.walk(m, -3, 30)
	near(t, "the plank's place", r.get(plank).Position.X, 1, 0.001)
}

// Move edits bodies and reads contacts, so it too must not depend on what a load rebuilds.
func TestLoadingChangesNothingForAMoverInACrowd(t *testing.T) {
	for seed := range uint64(6) {
		var rigs [2]rig
		var movers [2]*physics.Mover
		var crowds [2]chaos
		for i := range rigs {
			rigs[i], crowds[i] = penned(), newChaos(seed, at(0, 0))
			points := []physics.Vec2{at(-4, 1.2), at(-3, 1.3), at(-2, 1.5), at(-1, 1.5), at(0, 1.4)}
			must(rigs[i].AddChain(rigs[i].ground, physics.Chain{Points: points}, oneWay()))
			movers[i] = rigs[i].withBody(standing(0, 3), []string{"none", "sensor", "solid"}[seed%3])
			movers[i].PushForce = 20
		}
		random := rand.New(rand.NewPCG(seed, 7))
		var speed float32
		for tick := range 500 {
			jump, drop := random.IntN(50) == 0, random.IntN(30) == 0
			if tick%20 == 0 {
				speed = between(random, -5, 5)
			}
			rigs[1] = rigs[1].reloaded()
			for i, r := range rigs {
				crowds[i].tick(r, tick)
				if movers[i].Drop = drop; drop {
					for _, id := range crowds[i].bodies[:8] {
						_ = r.DropThrough(id) // it may be stale
					}
				}
				if jump {
					movers[i].Velocity.Y = 6
				}
				r.walk(movers[i], speed, 1)
			}
			if wantSame(t, seed, tick, rigs[0], rigs[1]); *movers[0] != *movers[1] {
				t.Fatalf("seed %d, tick %d: the movers are\n%+v\n%+v", seed, tick, movers[0], movers[1])
			}
		}
	}
}

func TestMovingAmongBodiesDoesNotAllocate(t *testing.T) {
	r := onEarth().withFloor()
	r.drop(at(1, 0.5), box(0.5, 0.5))
	m, _ := r.porter("solid")
	m.PushForce = 100
	r.walk(m, 1, 120)
	if n := testing.AllocsPerRun(1, func() { r.walk(m, 1, 60) }); n != 0 {
		t.Errorf("60 ticks of pushing and carrying allocated %v times", n)
	}
}
