package showcase

import (
	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/physics"
)

type builder struct {
	*physics.World
	ground physics.BodyID
}

func newState(lockstep.Setup) (*State, error) {
	s := new(State)
	check(s.World.Configure(physics.Config{Gravity: at(0, -10)}))
	b := builder{&s.World, must(s.World.AddBody(physics.BodyDef{}))}
	b.room()
	b.stacks()
	b.hangingThings()
	b.cart()
	s.Lift = b.machines()
	return s, nil
}

func box(halfWidth, halfHeight float32) physics.Box {
	return physics.Box{HalfWidth: halfWidth, HalfHeight: halfHeight}
}

func (b builder) body(def physics.BodyDef, shapes ...physics.Geometry) physics.BodyID {
	id := must(b.AddBody(def))
	for _, g := range shapes {
		must(b.AddShape(id, g, physics.ShapeDef{}))
	}
	return id
}

func (b builder) dynamic(position physics.Vec2, shapes ...physics.Geometry) physics.BodyID {
	return b.body(physics.BodyDef{Type: physics.Dynamic, Position: position}, shapes...)
}

func (b builder) room() {
	must(b.AddChain(b.ground, physics.Chain{Loop: true, Points: []physics.Vec2{
		at(-20, 2), at(-17, 1), at(-14, 1.2), at(-11, 0), at(-6, 0), at(0, 0), at(6, 0), at(16, 0), at(17, -1.5), at(20, -1.5),
		at(20, 20), at(-20, 20),
	}}, physics.ShapeDef{}))
	must(b.AddShape(b.ground, physics.Circle{Center: at(18.5, -1), Radius: 1}, physics.ShapeDef{Sensor: true}))
	must(b.AddShape(b.ground, physics.Box{HalfWidth: 2, HalfHeight: 0.05, Center: at(-17.5, 16)}, physics.ShapeDef{}))
}

func (b builder) stacks() {
	for row := range 5 {
		for column := range 5 - row {
			b.dynamic(at(float32(float32(2*column+row)*0.42)-4, 0.4+float32(float32(row)*0.8)), box(0.4, 0.4))
		}
	}
	for i := range 6 {
		b.dynamic(at(2+float32(float32(i)*0.8), 0.6), box(0.1, 0.6))
	}
	// These sleep on their shelf until a shot finds them.
	b.dynamic(at(-18, 16.35), box(0.8, 0.3))
	b.dynamic(at(-18, 17), physics.Capsule{A: at(-0.4, 0), B: at(0.4, 0), Radius: 0.3})
}

func (b builder) hangingThings() {
	previous := b.ground
	for i := range 8 {
		x := float32(i) - 13
		plank := b.dynamic(at(x+0.5, 9), physics.Capsule{A: at(-0.4, 0), B: at(0.4, 0), Radius: 0.1})
		must(b.AddJoint(physics.RevoluteJoint{A: previous, B: plank, Anchor: at(x, 9), Limit: &physics.Limit{Lower: -1, Upper: 1}}))
		previous = plank
	}
	must(b.AddJoint(physics.DistanceJoint{A: previous, B: b.ground, AnchorA: at(-5, 9), AnchorB: at(-5, 11), Slack: true}))

	for i, def := range []physics.DistanceJoint{{}, {Slack: true, Length: 3}, {Spring: physics.Spring{Hertz: 1, Damping: 0.1}}} {
		x := float32(3*i - 12)
		def.AnchorA, def.AnchorB = at(x, 18), at(x+2, 17)
		def.A, def.B, def.Collide = b.ground, b.dynamic(def.AnchorB, physics.Circle{Radius: 0.4}), true
		must(b.AddJoint(def))
	}

	light := b.dynamic(at(12, 9), box(0.5, 0.5))
	heavy := b.dynamic(at(16, 5), box(1, 0.1), physics.Box{HalfWidth: 0.1, HalfHeight: 0.5, Center: at(-0.9, 0.5)},
		physics.Box{HalfWidth: 0.1, HalfHeight: 0.5, Center: at(0.9, 0.5)}, physics.Circle{Center: at(0, -0.4), Radius: 0.4})
	must(b.AddJoint(physics.PulleyJoint{
		A: light, B: heavy, AnchorA: at(12, 9.5), AnchorB: at(16, 6), WheelA: at(12, 18), WheelB: at(16, 18),
	}))
}

func (b builder) cart() {
	chassis := b.dynamic(at(-17, 3), physics.Polygon{Points: []physics.Vec2{at(-1.2, 0), at(1.2, 0), at(0.7, 0.6), at(-0.9, 0.6)}})
	for _, hub := range []physics.Vec2{at(-17.8, 2.8), at(-16.2, 2.8)} {
		wheel := b.dynamic(hub, physics.Circle{Radius: 0.45})
		must(b.AddJoint(physics.RevoluteJoint{A: chassis, B: wheel, Anchor: hub, Motor: physics.Motor{Speed: -4, MaxForce: 6}}))
	}
	mast := b.dynamic(at(-17, 4.3), box(0.05, 0.7))
	must(b.AddJoint(physics.WeldJoint{A: chassis, B: mast, Anchor: at(-17, 3.6), Spring: physics.Spring{Hertz: 3, Damping: 0.3}}))
	must(b.AddJoint(physics.WeldJoint{A: mast, B: b.dynamic(at(-16.7, 4.9), box(0.3, 0.1)), Anchor: at(-17, 4.9)}))
}

func (b builder) machines() (lift physics.JointID) {
	b.body(physics.BodyDef{Type: physics.Kinematic, Position: at(5, 12), AngularVelocity: 1.5}, box(2, 0.1), box(0.1, 2))
	b.body(physics.BodyDef{
		Type: physics.Dynamic, Position: at(9, 6), GravityScale: new(float32(-0.3)), LinearDamping: 0.5, FixedRotation: true,
	}, physics.Circle{Radius: 0.6})
	b.dynamic(at(10, 1.5), box(0.3, 0.3))
	return must(b.AddJoint(physics.PrismaticJoint{
		A: b.ground, B: b.dynamic(at(10, 1), box(1, 0.1)), Anchor: at(10, 1), Axis: at(0, 1),
		Limit: &physics.Limit{Upper: 3}, Motor: physics.Motor{Speed: 3, MaxForce: 500},
	}))
}
