package physics_test

import (
	"math"
	"testing"

	"github.com/lockstep/lockstep/dmath/f32"
	"github.com/lockstep/lockstep/physics"
)

func TestFreeFall(t *testing.T) {
	for _, scale := range []float32{1, 0, -0.5} {
		r := onEarth()
		def := moving(at(0, 0), at(3, 4))
		def.GravityScale, def.AngularVelocity = &scale, 1
		id := r.add(def, box(1, 1), physics.ShapeDef{})
		r.run(120)
		b, g := r.get(id), gravity*float64(scale)
		near(t, "x", b.Position.X, 6, 1e-4)
		near(t, "vy", b.Velocity.Y, 4-2*g, 1e-3)
		// Semi-implicit Euler falls as if it had started half a substep early.
		near(t, "y", b.Position.Y, 8-g*2*(2+dt/4)/2, 1e-3)
		near(t, "angle", b.Rotation.Angle(), 2, 1e-4)
	}
}

func TestDampingDecaysExponentially(t *testing.T) {
	r := inSpace()
	def := moving(at(0, 0), at(10, 0))
	def.AngularVelocity, def.LinearDamping, def.AngularDamping = 5, 0.5, 1
	id := r.add(def, ball(1), physics.ShapeDef{})
	r.run(120)
	near(t, "speed", r.get(id).Velocity.X, 10*math.Exp(-1), 0.01)
	near(t, "spin", r.get(id).AngularVelocity, 5*math.Exp(-2), 0.01)
	check(r.SetDamping(id, 0, 0))
	r.run(60)
	near(t, "speed without damping", r.get(id).Velocity.X, 10*math.Exp(-1), 0.01)
}

func TestForcesAndImpulses(t *testing.T) {
	const mass, inertia = 8.0, 8.0 * (16 + 4) / 12
	for name, c := range map[string]struct {
		apply       func(rig, physics.BodyID) error
		speed, spin float64
	}{
		"force":           {func(r rig, b physics.BodyID) error { return r.ApplyForce(b, at(60, 0)) }, 1 / mass, 0},
		"force at":        {func(r rig, b physics.BodyID) error { return r.ApplyForceAt(b, at(60, 0), at(5, 7)) }, 1 / mass, -2 / inertia},
		"torque":          {func(r rig, b physics.BodyID) error { return r.ApplyTorque(b, 60) }, 0, 1 / inertia},
		"impulse":         {func(r rig, b physics.BodyID) error { return r.ApplyImpulse(b, at(3, 0)) }, 3 / mass, 0},
		"impulse at":      {func(r rig, b physics.BodyID) error { return r.ApplyImpulseAt(b, at(3, 0), at(5, 4)) }, 3 / mass, 3 / inertia},
		"angular impulse": {func(r rig, b physics.BodyID) error { return r.ApplyAngularImpulse(b, 3) }, 0, 3 / inertia},
	} {
		r := inSpace()
		id := r.drop(at(5, 5), box(2, 1))
		check(c.apply(r, id))
		check(c.apply(r, r.ground))
		r.run(3) // a force lasts for only the first
		near(t, name+": speed", r.get(id).Velocity.X, c.speed, 1e-6)
		near(t, name+": spin", r.get(id).AngularVelocity, c.spin, 1e-6)
		near(t, name+": the ground's speed", r.get(r.ground).Velocity.X, 0, 0)
	}
}

func TestMassOfSeveralShapes(t *testing.T) {
	r := inSpace()
	id := r.add(moving(at(10, 0), at(0, 0)), box(1, 1), physics.ShapeDef{})
	heavy := must(r.AddShape(id, physics.Box{HalfWidth: 1, HalfHeight: 1, Center: at(4, 0)}, physics.ShapeDef{Density: 3}))
	must(r.AddShape(id, ball(9), physics.ShapeDef{Sensor: true}))
	b := r.get(id)
	near(t, "mass", b.Mass, 16, 1e-5)
	near(t, "center", b.Center.X, 13, 1e-5)
	near(t, "inertia", b.Inertia, 16*8.0/12+4*9+12*1, 1e-4)

	check(r.SetVelocity(id, at(0, 0), math.Pi))
	r.run(60)
	near(t, "origin after half a turn about the center", r.get(id).Position.X, 16, 1e-3)
	check(r.RemoveShape(heavy))
	near(t, "mass after a removal", r.get(id).Mass, 4, 1e-5)
}

func TestHeadOnCollision(t *testing.T) {
	for _, g := range []physics.Geometry{ball(0.5), box(0.5, 0.5)} {
		for _, e := range []float64{1, 0.5, 0} {
			r := inSpace()
			a := r.add(moving(at(-2, 0), at(4, 0)), g, physics.ShapeDef{Restitution: float32(e)})
			b := r.add(moving(at(2, 0), at(-1, 0)), g, physics.ShapeDef{Density: 3})
			r.run(90)
			const common = (4 - 3) / 4.0
			near(t, "the light body's velocity", r.get(a).Velocity.X, common-e*5*3/4, 0.01)
			near(t, "the heavy body's velocity", r.get(b).Velocity.X, common+e*5/4, 0.01)
			near(t, "spin", r.get(a).AngularVelocity, 0, 0.01)
		}
	}
}

func TestGlancingEqualBallsPartAtARightAngle(t *testing.T) {
	r, def := inSpace(), slippery()
	def.Restitution = 1
	a, b := r.add(moving(at(-2, 0.4), at(3, 0)), ball(0.5), def), r.add(moving(at(0, 0), at(0, 0)), ball(0.5), def)
	r.run(90)
	va, vb := r.get(a).Velocity, r.get(b).Velocity
	near(t, "the dot product", va.Dot(vb), 0, 0.01)
	near(t, "twice the energy", va.LenSq()+vb.LenSq(), 9, 0.02)
	near(t, "the struck ball's speed", vb.Len(), 3*math.Sqrt(1-0.16), 0.05)
}

func TestElasticBallKeepsItsHeight(t *testing.T) {
	for _, radius := range []float32{0.1, 0.5} { // only the small one is fast for its size
		r := onEarth().withFloor()
		id := r.add(moving(at(0, 5), at(0, 0)), ball(radius), physics.ShapeDef{Restitution: 1})
		r.run(9 * 60)
		var top float32
		for range 150 {
			r.run(1)
			top = max(top, r.get(id).Position.Y)
		}
		near(t, "the height after five bounces", top, 4.85, 0.15) // it may lose a little, but never gain
	}
}

// onSlope tilts gravity rather than the floor.
func onSlope(angle float64) rig {
	return newRig(physics.Config{Gravity: f32.NewRot(float32(angle)).Apply(at(0, -gravity)), NoSleep: true}).withFloor()
}

func TestBoxSlidesAtTheFrictionAngle(t *testing.T) {
	for _, friction := range []float32{0.15, 0.6, 1.2} {
		mixed := math.Sqrt(float64(friction) * 0.6)
		for _, beyond := range []float64{-0.005, 0.005, 0.2} {
			angle := math.Atan(mixed) + beyond
			r := onSlope(angle)
			id := r.add(moving(at(0, 0.25), at(0, 0)), box(1, 0.25), physics.ShapeDef{Friction: &friction})
			r.run(60)
			before := r.get(id).Velocity.X
			r.run(60)
			want := max(0, gravity*(math.Sin(angle)-mixed*math.Cos(angle)))
			near(t, "the acceleration", r.get(id).Velocity.X-before, want, 0.002)
			if beyond < 0 {
				near(t, "the slip of a box that holds", r.get(id).Position.X, 0, 0.01)
			}
		}
	}
}

func TestDiscRollsDownASlope(t *testing.T) {
	r := onSlope(0.3)
	id := r.drop(at(-50, 0.25), ball(0.25))
	r.run(480) // by then it turns more than a radian in each step
	want := 2.0 / 3 * gravity * math.Sin(0.3) * 8
	near(t, "speed", r.get(id).Velocity.X, want, 0.02)
	near(t, "spin", r.get(id).AngularVelocity, -want/0.25, 0.2)
	near(t, "height", r.get(id).Position.Y, 0.25, 0.002)
}

func TestKinematicBodyCarriesALoadUnmoved(t *testing.T) {
	r := onEarth()
	platform := r.add(physics.BodyDef{Type: physics.Kinematic, Velocity: at(1, 0)}, box(5, 0.5), physics.ShapeDef{})
	load := r.add(moving(at(0, 1), at(0, 0)), box(0.5, 0.5), physics.ShapeDef{Density: 100})
	r.run(120)
	near(t, "the platform's x", r.get(platform).Position.X, 2, 1e-4)
	near(t, "the platform's y", r.get(platform).Position.Y, 0, 0)
	near(t, "the load's lag", 2-r.get(load).Position.X, 1/(2*0.6*gravity), 0.01)
}

func TestFixedRotationDoesNotTopple(t *testing.T) {
	r, def := onEarth().withFloor(), moving(at(0, 2), at(3, 0))
	def.Angle, def.FixedRotation = 0.5, true
	id := r.add(def, box(0.1, 1), physics.ShapeDef{})
	r.run(120)
	near(t, "angle", r.get(id).Rotation.Angle(), 0.5, 1e-6)
	near(t, "height", r.get(id).Position.Y, math.Cos(0.5)+0.1*math.Sin(0.5), 0.005)
}

func TestSetType(t *testing.T) {
	r := onEarth().withFloor()
	shelf := r.add(physics.BodyDef{Position: at(0, 3)}, box(1, 0.5), physics.ShapeDef{})
	load := r.drop(at(0, 4), box(0.5, 0.5))
	r.run(60)
	check(r.SetType(shelf, physics.Dynamic))
	r.run(120)
	near(t, "the load's height", r.get(load).Position.Y, 1.5, 0.01)
	check(r.SetType(load, physics.Static))
	check(r.RemoveBody(shelf))
	r.run(60)
	near(t, "the frozen load's height", r.get(load).Position.Y, 1.5, 0.01)
}
