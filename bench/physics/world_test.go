package physics_test

import "github.com/lockstep/lockstep/physics"

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func at(x, y float32) physics.Vec2 { return physics.Vec2{X: x, Y: y} }

func newWorld(s scene) *physics.World {
	w := new(physics.World)
	check(w.Configure(physics.Config{Gravity: at(0, gravity), Substeps: 4, NoSleep: s.settle == 0}))
	var bodies []physics.BodyID
	for _, p := range s.parts {
		def := physics.BodyDef{Position: at(p.x, p.y), AngularVelocity: p.spin}
		if p.dynamic {
			def.Type = physics.Dynamic
		} else if p.spin != 0 {
			def.Type = physics.Kinematic
		}
		body := must(w.AddBody(def))
		for _, g := range p.geometry() {
			must(w.AddShape(body, g, physics.ShapeDef{Friction: new(float32(friction)), Filter: physics.Filter{Group: p.group}}))
		}
		bodies = append(bodies, body)
	}
	for _, h := range s.hinges {
		def := physics.RevoluteJoint{A: bodies[h.a], B: bodies[h.b], Anchor: at(h.x, h.y)}
		if h.limit > 0 {
			def.Limit, def.Motor.MaxForce = &physics.Limit{Lower: -h.limit, Upper: h.limit}, hingeFriction
		}
		must(w.AddJoint(def))
	}
	for range s.settle {
		check(w.Step(timeStep))
	}
	return w
}

func (p part) geometry() []physics.Geometry {
	switch w, h := p.halfWidth, p.halfHeight; {
	case p.spin != 0:
		return []physics.Geometry{
			physics.Box{HalfWidth: 0.5, HalfHeight: h, Center: at(w, 0)}, physics.Box{HalfWidth: 0.5, HalfHeight: h, Center: at(-w, 0)},
			physics.Box{HalfWidth: w, HalfHeight: 0.5, Center: at(0, h)}, physics.Box{HalfWidth: w, HalfHeight: 0.5, Center: at(0, -h)},
		}
	case p.radius > 0:
		return []physics.Geometry{physics.Capsule{A: at(0, -h), B: at(0, h), Radius: p.radius}} // a circle if h is 0
	default:
		return []physics.Geometry{physics.Box{HalfWidth: w, HalfHeight: h}}
	}
}
