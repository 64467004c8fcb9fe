package physics_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lockstep/lockstep/physics"
)

// withBody gives a mover no Body, a sensor, or a solid one.
func (r rig) withBody(m *physics.Mover, kind string) *physics.Mover {
	if kind != "none" {
		m.Body = r.add(physics.BodyDef{Type: physics.Kinematic, Position: m.Position}, box(0.3, 0.9), physics.ShapeDef{Sensor: kind == "sensor"})
	}
	return m
}

// standStill fails unless the mover stays where it is, and unharmed.
func (r rig) standStill(t *testing.T, m *physics.Mover, ticks int) {
	t.Helper()
	start := m.Position
	for tick := range ticks {
		if r.walk(m, 0, 1); m.Crushed || m.Position.Dist(start) > 0.001 {
			t.Fatalf("at tick %d it has gone by %v, and Crushed is %v", tick, m.Position.Sub(start), m.Crushed)
		}
	}
}

func TestLightBodiesStopAtAMover(t *testing.T) {
	for _, kind := range []string{"none", "sensor", "solid"} {
		for _, force := range []float32{0, 100} {
			for _, speed := range []float32{0.5, 5, 25} {
				t.Run(fmt.Sprint(kind, force, speed), func(t *testing.T) {
					r := onEarth().withFloor()
					m := r.withBody(standing(0, 0), kind)
					m.PushForce = force
					var balls []physics.BodyID
					for i := range 3 {
						def := shot(at(-1-float32(i)/3, 0.16), at(speed, 0), true)
						def.AngularVelocity = -speed / 0.16
						balls = append(balls, r.add(def, ball(0.16), physics.ShapeDef{}))
					}
					r.standStill(t, m, 240)
					for _, id := range balls {
						if x := r.get(id).Position.X; x > -0.3-0.16+skin {
							t.Errorf("a ball has got to %v", x)
						}
					}
				})
			}
		}
	}
}

func TestABallBouncesOffAMover(t *testing.T) {
	r, m := inSpace().withFloor(), standing(0, 0)
	id := r.add(moving(at(-2, 1), at(8, 0)), ball(0.1), physics.ShapeDef{Restitution: 0.5})
	r.standStill(t, m, 30)
	near(t, "its speed", r.get(id).Velocity.X, -4, 0.001)
}

// A force F stops a mass m in mv²/2F.
func TestAMoverBrakesAHeavyBodyWithItsPushForce(t *testing.T) {
	for _, walking := range []float32{0, -2} {
		r, m := onEarth().withFloor(), standing(0, 0)
		m.PushForce = 100
		crate := r.add(moving(at(-0.81, 0.5), at(4, 0)), box(0.5, 0.5), physics.ShapeDef{Density: 50, Friction: new(float32(0))})
		var furthest float32
		for range 180 {
			r.walk(m, walking, 1)
			furthest = max(furthest, m.Position.X)
		}
		if near(t, "how far it is shoved", furthest, 50*4*4/(2*100.0), 0.1); walking == 0 {
			near(t, "the crate's speed", r.get(crate).Velocity.X, 0, 0.001)
		}
	}
}

func TestAMoverHoldsAHeavyBodyAgainstALesserForce(t *testing.T) {
	r, m := onEarth().withFloor(), standing(0, 0)
	m.PushForce = 100
	crate := r.add(moving(at(-0.81, 0.5), at(0, 0)), box(0.5, 0.5), physics.ShapeDef{Density: 50, Friction: new(float32(0))})
	for range 300 {
		check(r.ApplyForce(crate, at(80, 0)))
		r.standStill(t, m, 1)
	}
	near(t, "its place", m.Position.X, 0, 0.002)
	near(t, "the crate's place", r.get(crate).Position.X, -0.81, skin)
}

func TestALightBodyPassesOnWhatDrivesIt(t *testing.T) {
	for _, driver := range []physics.BodyType{physics.Kinematic, physics.Dynamic} {
		r, m := onEarth().withFloor(), standing(0, 0)
		m.PushForce = 100
		r.block(2, 3, 0, 9)
		r.add(moving(at(-0.81, 0.5), at(0, 0)), box(0.5, 0.5), slippery())
		r.add(moving(at(-1.81, 0.5), at(0, 0)), box(0.5, 0.5), slippery())
		def := physics.BodyDef{Type: driver, Position: at(-3.31, 1), Velocity: at(1, 0)}
		r.add(def, box(1, 1), physics.ShapeDef{Density: 1000, Friction: new(float32(0))})
		r.walk(m, 0, 60)
		near(t, "how far it is shoved", m.Position.X, 1, 0.1)
		if r.walk(m, 0, 55); !m.Crushed {
			t.Errorf("it is not crushed by a body of type %d: %+v", driver, m)
		}
	}
}

func TestLightBodiesLandOnAMoverWithoutCrushingIt(t *testing.T) {
	for _, kind := range []string{"none", "sensor", "solid"} {
		for _, g := range []physics.Geometry{ball(0.05), box(0.25, 0.25)} {
			for _, speed := range []float32{0, 10, 60} {
				t.Run(fmt.Sprint(kind, g, speed), func(t *testing.T) {
					r := onEarth().withFloor()
					m := r.withBody(standing(0, 0), kind)
					id := r.add(shot(at(0.1, 4), at(0, -speed), true), g, physics.ShapeDef{})
					r.standStill(t, m, 180)
					if b := r.get(id); b.Position.Y < 1.85 || b.Position.Y > 2.08 || b.Velocity.Len() > 0.01 {
						t.Errorf("it does not rest on the mover's head: %+v", b)
					}
				})
			}
		}
	}
}

func TestAShotFromInsideAMoverLeavesIt(t *testing.T) {
	r, m := inSpace().withFloor(), standing(0, 0)
	id := r.add(shot(m.Position, at(3, 1), true), ball(0.08), physics.ShapeDef{})
	r.standStill(t, m, 30)
	near(t, "the change in its velocity", r.get(id).Velocity.Dist(at(3, 1)), 0, 0)
}

func TestAHeavyBodyCrushesAMover(t *testing.T) {
	r, m := onEarth().withFloor(), standing(0, 0)
	m.PushForce = 100
	r.add(moving(at(0, 2.9), at(0, 0)), box(1, 1), physics.ShapeDef{Density: 50})
	if r.walk(m, 0, 20); !m.Crushed {
		t.Errorf("it is %+v", m)
	}
}

// jump returns how high the mover's feet get. At 8 m/s, in steps of dt, that is 8²/2g less half a step's travel.
func (r rig) jump(m *physics.Mover) (top float32) {
	m.Velocity.Y = 8
	for range 60 {
		r.walk(m, 0, 1)
		top = max(top, feet(m))
	}
	return top
}

func TestAJumpLiftsALightBody(t *testing.T) {
	for _, kind := range []string{"none", "sensor", "solid"} {
		for _, c := range []struct{ density, force float32 }{{0.3, 0}, {0.3, 100}, {20, 100}} {
			r := onEarth().withFloor()
			m := r.withBody(standing(0, 0), kind)
			m.PushForce = c.force
			r.add(moving(at(0, 2.08), at(0, 0)), box(0.25, 0.25), physics.ShapeDef{Density: c.density})
			r.walk(m, 0, 10)
			near(t, fmt.Sprint("the jump with ", kind, c), r.jump(m), 3.2-4*dt, 0.01)
		}
	}
}

func TestALightBodyAgainstARoofStopsAJump(t *testing.T) {
	r, m := onEarth().withFloor(), standing(0, 0)
	r.block(-2, 2, 3, 3.1)
	crate := r.drop(at(0, 2.08), box(0.25, 0.25))
	r.walk(m, 0, 10)
	near(t, "the jump", r.jump(m), 3-0.5-1.8, 0.05)
	if near(t, "where the crate ends", r.get(crate).Position.Y, 2.07, 0.01); !m.Ground.Hit {
		t.Error("the mover hangs under the roof")
	}
}

func TestPushingALightBodyCostsNoSpeed(t *testing.T) {
	for _, crates := range []int{1, 3} {
		for _, speed := range []float32{0.08, 2, 6} {
			r, m := onEarth().withFloor(), standing(-0.81, 0)
			m.PushForce = 100
			for i := range crates {
				r.drop(at(float32(i), 0.5), box(0.5, 0.5))
			}
			r.walk(m, speed, 60)
			start := m.Position.X
			r.walk(m, speed, 120)
			near(t, "the speed made good", (m.Position.X-start)/2, float64(speed), 0.005)
			near(t, "its Velocity", m.Velocity.X, float64(speed), 0.005)
		}
	}
}

// A game that accelerates its hero gradually would show any tick in which Velocity is lost.
func TestARunKeepsItsVelocityOnMeetingALightBody(t *testing.T) {
	r, m := onEarth().withFloor(), standing(-2, 0)
	m.PushForce = 100
	r.add(moving(at(0, 0.5), at(0, 0)), box(0.5, 0.5), physics.ShapeDef{Density: 0.1})
	r.block(8, 9, 0, 9)
	least := float32(math.MaxFloat32)
	for range 60 {
		r.walk(m, 6, 1)
		least = min(least, m.Velocity.X)
	}
	near(t, "its least speed", least, 6, 0.005)
	r.walk(m, 6, 90)
	near(t, "its speed with the crate at a wall", m.Velocity.X, 0, 0.005)
	near(t, "its place there", m.Position.X, 8-1-0.3-skin, 0.03)
}

func TestAHailOfSmallBodiesNeitherShiftsNorCrushesAMover(t *testing.T) {
	for seed := range uint64(60) {
		random, r := rand.New(rand.NewPCG(seed, 8)), onEarth().withFloor()
		m := r.withBody(standing(0, 0), []string{"none", "sensor", "solid"}[seed%3])
		m.PushForce = float32(seed % 2 * 100)
		r.block(0.3+skin, 1, 0, 3)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			for range 12 {
				from, aim := at(between(random, -4, 0), between(random, 2.2, 4)), at(0, between(random, 0, 1.8))
				velocity := aim.Sub(from).Normalize().Scale(between(random, 2, 100))
				r.add(shot(from, velocity, true), anyGeometry(random, 0.12), physics.ShapeDef{Restitution: between(random, 0, 0.5)})
				r.standStill(t, m, 15)
			}
		})
	}
}
