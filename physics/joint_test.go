package physics_test

import (
	"math"
	"slices"
	"testing"

	"github.com/lockstep/lockstep/dmath/f32"
	"github.com/lockstep/lockstep/physics"
)

func restless() rig { return newRig(physics.Config{Gravity: at(0, -gravity), NoSleep: true}) }

// period times the upward zero crossings of a signal over ten seconds.
func (r rig) period(signal func() float32) float32 {
	var crossings []float32
	for step, before := 0, signal(); step < 600; step++ {
		r.run(1)
		now := signal()
		if before < 0 && now >= 0 {
			crossings = append(crossings, (float32(step)+before/(before-now))*dt)
		}
		before = now
	}
	if len(crossings) < 2 {
		return 0
	}
	return (crossings[len(crossings)-1] - crossings[0]) / float32(len(crossings)-1)
}

func TestPendulumPeriod(t *testing.T) {
	const length, swing = 2, 0.2
	const correction = 1 + swing*swing/16
	bob := f32.NewRot(swing).Apply(at(0, -length))
	for _, slack := range []bool{false, true} {
		r := restless()
		id := r.drop(bob, ball(0.1))
		must(r.AddJoint(physics.DistanceJoint{A: r.ground, B: id, AnchorB: bob, Slack: slack}))
		near(t, "a simple pendulum's period", r.period(func() float32 { return r.get(id).Position.X }),
			2*math.Pi*math.Sqrt(length/float64(gravity))*correction, 0.003)
	}

	r, def := restless(), moving(bob.Scale(0.5), at(0, 0))
	def.Angle = swing
	rod := r.add(def, box(0.05, length/2), physics.ShapeDef{})
	must(r.AddJoint(physics.RevoluteJoint{A: r.ground, B: rod}))
	const inertiaPerMass = (length*length+0.01)/12 + 1
	near(t, "a hinged rod's period", r.period(func() float32 { return r.get(rod).Position.X }),
		2*math.Pi*math.Sqrt(inertiaPerMass/gravity)*correction, 0.003)
	b := r.get(rod)
	energy := gravity*(1+b.Position.Y) + inertiaPerMass*b.AngularVelocity*b.AngularVelocity/2
	near(t, "the share of its energy that is left", energy/float32(gravity*(1-math.Cos(swing))), 1, 0.03)
}

func TestSpringFrequencies(t *testing.T) {
	spring := physics.Spring{Hertz: 0.5}
	for name, def := range map[string]func(a, b physics.BodyID) physics.JointDef{
		"distance": func(a, b physics.BodyID) physics.JointDef {
			return physics.DistanceJoint{A: a, B: b, AnchorA: at(0, -3), Spring: spring}
		},
		"prismatic": func(a, b physics.BodyID) physics.JointDef {
			return physics.PrismaticJoint{A: a, B: b, Axis: at(0, 2), Spring: spring}
		},
		"revolute": func(a, b physics.BodyID) physics.JointDef {
			return physics.RevoluteJoint{A: a, B: b, Anchor: at(3, 0), Spring: spring}
		},
		"weld": func(a, b physics.BodyID) physics.JointDef {
			return physics.WeldJoint{A: a, B: b, Anchor: at(3, 0), Spring: spring}
		},
	} {
		r := inSpace()
		id := r.add(moving(at(0, 0), at(0, 1)), box(0.5, 0.5), physics.ShapeDef{Density: 7})
		must(r.AddJoint(def(r.ground, id)))
		near(t, name+": the period", r.period(func() float32 { return r.get(id).Position.Y }), 2, 0.005)
	}
}

func TestSlackJointsOnlyPull(t *testing.T) {
	for _, c := range []struct {
		spring  physics.Spring
		stretch float64
	}{{}, {physics.Spring{Hertz: 1, Damping: 1}, gravity / (4 * math.Pi * math.Pi)}} {
		r := restless()
		id := r.drop(at(0, -1), box(0.5, 0.5))
		rope := must(r.AddJoint(physics.DistanceJoint{A: r.ground, B: id, AnchorB: at(0, -1), Length: 3, Slack: true, Spring: c.spring}))
		r.run(30)
		near(t, "the speed while it is slack", r.get(id).Velocity.Y, -5, 1e-3)
		r.run(240)
		near(t, "the length", must(r.Joint(rope)).Position, 3+c.stretch, 0.002)
		near(t, "the tension", must(r.Joint(rope)).Force.Y, gravity, 0.01)
		check(r.SetLength(rope, 2.9))
		r.run(240)
		near(t, "the height after winding in", r.get(id).Position.Y, -2.9-c.stretch, 0.002)
	}
}

func TestPulleyAcceleration(t *testing.T) {
	const massA, massB = 3, 1
	for _, ratio := range []float64{1, 2, 0.2} {
		r := restless()
		a := r.add(moving(at(-2, 0), at(0, 0)), box(0.5, 0.5), physics.ShapeDef{Density: massA})
		b := r.add(moving(at(2, 0), at(0, 0)), box(0.5, 0.5), physics.ShapeDef{Density: massB})
		rope := must(r.AddJoint(physics.PulleyJoint{
			A: a, B: b, AnchorA: at(-2, 0), AnchorB: at(2, 0), WheelA: at(-2, 50), WheelB: at(2, 50), Ratio: float32(ratio),
		}))
		r.run(60)
		tension := gravity * (1 + ratio) / (1.0/massA + ratio*ratio/massB)
		near(t, "A's speed after a second", r.get(a).Velocity.Y, tension/massA-gravity, 0.005)
		near(t, "B's speed after a second", r.get(b).Velocity.Y, ratio*tension/massB-gravity, 0.005)
		near(t, "the pull on B", must(r.Joint(rope)).Force.Y, ratio*tension, 0.01)
	}
}

func TestHingeMotor(t *testing.T) {
	r := inSpace()
	arm := r.drop(at(3, 0), box(0.5, 0.5))
	hinge := must(r.AddJoint(physics.RevoluteJoint{A: r.ground, B: arm, Motor: physics.Motor{Speed: 1, MaxForce: 5}}))
	r.run(60)
	near(t, "the spin at full torque", r.get(arm).AngularVelocity, 5/(9+1.0/6), 0.002)
	near(t, "the torque", must(r.Joint(hinge)).Torque, 5, 0.01)
	r.run(120)
	near(t, "the spin at full speed", r.get(arm).AngularVelocity, 1, 0.001)
	check(r.SetMotor(hinge, physics.Motor{Speed: -2, MaxForce: 1e5}))
	r.run(1)
	near(t, "the spin after one step of a strong motor", r.get(arm).AngularVelocity, -2, 0.01)
	check(r.SetMotor(hinge, physics.Motor{}))
	r.run(10)
	near(t, "the spin while coasting", r.get(arm).AngularVelocity, -2, 0.01)
}

func TestHingeLimits(t *testing.T) {
	for _, limit := range []physics.Limit{{Lower: -0.5, Upper: 0.25}, {Lower: -1, Upper: 4.5}, {}} {
		r, def := inSpace(), moving(at(2, 0), at(0, 0))
		def.Angle = 3 // the limits are relative to this
		hinge := must(r.AddJoint(physics.RevoluteJoint{A: r.ground, B: r.add(def, box(1, 0.1), physics.ShapeDef{}), Limit: &limit}))
		for _, c := range []struct{ speed, want float32 }{{5, limit.Upper}, {-5, limit.Lower}} {
			check(r.SetMotor(hinge, physics.Motor{Speed: c.speed, MaxForce: 50}))
			r.run(120)
			near(t, "the angle", must(r.Joint(hinge)).Position, float64(c.want), 0.002)
		}
	}
}

func TestPrismatic(t *testing.T) {
	r := restless()
	id := r.drop(at(1, 0), box(0.5, 0.5))
	rail := must(r.AddJoint(physics.PrismaticJoint{A: r.ground, B: id, Axis: at(4, 3), Limit: &physics.Limit{Lower: -4, Upper: 1}}))
	r.run(60)
	near(t, "vx", r.get(id).Velocity.X, -6*0.8, 0.005)
	near(t, "vy", r.get(id).Velocity.Y, -6*0.6, 0.005)
	near(t, "the angle", r.get(id).Rotation.Angle(), 0, 0.001)
	r.run(60)
	near(t, "the travel at the bottom", must(r.Joint(rail)).Position, -4, 0.002)
	check(r.SetMotor(rail, physics.Motor{Speed: 100, MaxForce: 8}))
	r.run(60)
	near(t, "the speed when driven uphill", r.get(id).Velocity.Len(), 8-6, 0.02)
	r.run(120)
	near(t, "the travel at the top", must(r.Joint(rail)).Position, 1, 0.002)
}

func TestWeldCarriesACantilever(t *testing.T) {
	r := restless()
	beam := r.drop(at(2, 0), box(2, 0.25))
	weld := must(r.AddJoint(physics.WeldJoint{A: r.ground, B: beam}))
	r.run(120)
	near(t, "the sag", r.get(beam).Position.Y, 0, 0.001)
	near(t, "the force", must(r.Joint(weld)).Force.Y, 2*gravity, 0.01)
	near(t, "the torque", must(r.Joint(weld)).Torque, 2*gravity*2, 0.02)
}

func TestJointsConserveMomentum(t *testing.T) {
	r := inSpace()
	a, b, c := r.drop(at(0, 0), box(1, 0.2)), r.drop(at(2, 1), ball(0.4)), r.drop(at(-2, -1), box(0.3, 0.3))
	must(r.AddJoint(physics.PrismaticJoint{A: a, B: b, Anchor: at(1, 1), Axis: at(1, 1), Spring: physics.Spring{Hertz: 1}}))
	must(r.AddJoint(physics.RevoluteJoint{A: a, B: c, Anchor: at(-1, 0), Motor: physics.Motor{Speed: 1, MaxForce: 1}}))
	check(r.ApplyImpulseAt(b, at(0, 1), at(2, 1)))
	r.run(180)
	var linear physics.Vec2
	var angular float32
	for _, body := range r.Bodies() {
		linear = linear.AddScaled(body.Velocity, body.Mass)
		angular += body.Mass*body.Center.Cross(body.Velocity) + body.Inertia*body.AngularVelocity
	}
	near(t, "the change in momentum", linear.Dist(at(0, 1)), 0, 1e-4)
	near(t, "the angular momentum", angular, 2, 0.01)
}

func TestLongChainHoldsTogether(t *testing.T) {
	r := restless()
	previous := r.ground
	for i := range 30 {
		x := float32(i) / 2
		link := r.drop(at(x+0.25, 0), box(0.25, 0.05))
		must(r.AddJoint(physics.RevoluteJoint{A: previous, B: link, Anchor: at(x, 0)}))
		previous = link
	}
	for range 600 {
		r.run(1)
		for id, j := range r.Joints() {
			if gap := j.AnchorA.Dist(j.AnchorB); !(gap < 0.05) {
				t.Fatalf("joint %v is %v apart", id, gap)
			}
		}
	}
}

func TestJoinedBodiesCollideOnlyIfAsked(t *testing.T) {
	r := onEarth().withFloor()
	id := r.drop(at(0, 0.5), ball(0.5))
	def := physics.DistanceJoint{A: r.ground, B: id, AnchorA: at(0, 5), AnchorB: at(0, 0.5), Length: 5, Slack: true, Collide: true}
	must(r.AddJoint(def))
	r.run(60)
	near(t, "the height with Collide", r.get(id).Position.Y, 0.5, 0.002)
	def.Collide = false
	ghostly := must(r.AddJoint(def))
	r.run(60)
	near(t, "the height without it", r.get(id).Position.Y, 0, 0.002)
	check(r.RemoveJoint(ghostly))
	r.run(60)
	near(t, "the height after removal", r.get(id).Position.Y, 0.5, 0.01)

	check(r.RemoveBody(id))
	for id := range r.Joints() {
		t.Errorf("joint %v outlived its body", id)
	}
	if len(slices.Collect(r.Events())) != 0 {
		t.Error("shapes that did not ask for events made some")
	}
}
