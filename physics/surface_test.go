package physics_test

import (
	"math"
	"testing"

	"github.com/lockstep/lockstep/physics"
)

func (r rig) withSurface(def physics.ShapeDef) physics.ShapeID {
	return must(r.AddShape(r.ground, physics.Box{HalfWidth: 60, HalfHeight: 1, Center: at(0, -1)}, def))
}

// Friction speeds a box up at μg until it has the belt's speed, whichever of the two shapes is the older.
func TestAConveyorCarriesABox(t *testing.T) {
	for _, beltIsOlder := range []bool{true, false} {
		r := onEarth()
		var id physics.BodyID
		if !beltIsOlder {
			id = r.drop(at(0, 0.25), box(1, 0.25))
		}
		belt := r.withSurface(physics.ShapeDef{SurfaceSpeed: 3})
		if beltIsOlder {
			id = r.drop(at(0, 0.25), box(1, 0.25))
		}
		r.run(15)
		near(t, "its speed after 0.25 s", r.get(id).Velocity.X, 0.6*gravity*0.25, 0.03)
		r.run(60)
		near(t, "its last speed", r.get(id).Velocity.X, 3, 0.001)
		check(r.SetSurfaceSpeed(belt, 0))
		if r.run(120); r.get(id).Awake {
			t.Error("it does not sleep on a belt that has stopped")
		}
		check(r.SetSurfaceSpeed(belt, -0.01)) // slower than a body that may sleep
		r.run(120)
		near(t, "its speed on a slow belt", r.get(id).Velocity.X, -0.01, 0.0001)
	}
}

// A torque of c·r·mg slows a rolling disc, whose inertia about the ground is 3mr²/2, at 2cg/3.
func TestRollingResistanceStopsADisc(t *testing.T) {
	const resistance, speed = 0.15, 4.0
	r := onEarth().withFloor()
	def := moving(at(0, 0.5), at(speed, 0))
	def.AngularVelocity = -speed / 0.5
	id := r.add(def, ball(0.5), physics.ShapeDef{RollingResistance: resistance})
	slowing := 2 * resistance * gravity / 3
	r.run(120)
	near(t, "its speed after 2 s", r.get(id).Velocity.X, speed-2*slowing, 0.02)
	r.run(240)
	near(t, "where it stops", r.get(id).Position.X, speed*speed/(2*slowing), 0.05)
}

// A disc stays on a slope whose tangent is less than the resistance.
func TestRollingResistanceHoldsADiscOnASlope(t *testing.T) {
	for tangent, want := range map[float64]float64{0.18: 0, 0.3: 2 * gravity * (0.3 - 0.2) / 3 / math.Hypot(1, 0.3)} {
		down := at(float32(tangent), -1).Normalize().Scale(gravity)
		r := newRig(physics.Config{Gravity: down, NoSleep: true})
		r.withSurface(physics.ShapeDef{RollingResistance: 0.2})
		id := r.drop(at(0, 0.5), ball(0.5))
		r.run(60)
		near(t, "its speed after 1 s", r.get(id).Velocity.X, want, 0.01)
	}
}

func TestSurfacesAreStoredAndLeaveNoTrace(t *testing.T) {
	plain, r := onEarth().withFloor(), onEarth()
	belt := r.withSurface(physics.ShapeDef{SurfaceSpeed: 2})
	if worlds.Checksum(plain.World) == worlds.Checksum(r.World) {
		t.Error("the surface is not in the checksum")
	}
	check(r.SetSurfaceSpeed(belt, 0))
	wantSame(t, 0, 0, plain, r)
	id := r.withSurface(physics.ShapeDef{SurfaceSpeed: 2, RollingResistance: 0.5, OneWay: at(0, -7)})
	if s := must(r.reloaded().Shape(id)); s.SurfaceSpeed != 2 || s.RollingResistance != 0.5 || s.OneWay != at(0, -1) {
		t.Errorf("it loads as %+v", s)
	}
}
