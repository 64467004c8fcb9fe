package playground

import (
	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/physics"
)

func newState(setup lockstep.Setup) (*State, error) {
	s := new(State)
	check(s.World.Configure(physics.Config{Gravity: at(0, -10)}))
	ground := s.terrain()
	s.machines(ground)
	for i := range 6 {
		x := float32(float32(i) * 0.9)
		s.Balls = append(s.Balls, s.add(dynamic(x-9, 6), physics.Circle{Radius: 0.3}, physics.ShapeDef{RollingResistance: 0.1}))
		s.add(dynamic(x+3, 3.5), box(0.35, 0.35), physics.ShapeDef{})
	}
	for player := range max(2, setup.Players) {
		m := physics.Mover{HalfWidth: 0.3, HalfHeight: 0.8, StepHeight: 0.3, PushForce: 20, Position: at(float32(player%2*12-10), 2)}
		m.Body = s.add(physics.BodyDef{Type: physics.Kinematic}, box(0.3, 0.8), physics.ShapeDef{Sensor: true})
		s.Movers = append(s.Movers, m)
	}
	return s, nil
}

func (s *State) terrain() physics.BodyID {
	ground := must(s.World.AddBody(physics.BodyDef{}))
	must(s.World.AddChain(ground, physics.Chain{Loop: true, Points: []physics.Vec2{
		at(-14, 4), at(-12, 0), at(8, 0), at(8, 0.25), at(9, 0.25), at(9, 0.5), at(11, 0.5), at(14, 2), at(14, 12), at(-14, 12),
	}}, physics.ShapeDef{}))
	oneWay := physics.ShapeDef{OneWay: at(0, 1)}
	must(s.World.AddShape(ground, physics.Segment{A: at(-10, 2.5), B: at(-4, 2.5)}, oneWay))
	must(s.World.AddShape(ground, physics.Box{HalfWidth: 3, HalfHeight: 0.1, Center: at(-7, 5), Angle: 0.05}, oneWay))
	s.Belt = must(s.World.AddShape(ground, physics.Capsule{A: at(2, 2.8), B: at(8, 2.8), Radius: 0.2}, physics.ShapeDef{}))
	s.Lift = s.add(physics.BodyDef{Type: physics.Kinematic, Position: at(-2, 0.2)}, box(1.2, 0.1), oneWay)
	s.add(physics.BodyDef{Type: physics.Kinematic, Position: at(10, 6), AngularVelocity: 6}, box(1.5, 0.05), physics.ShapeDef{})
	return ground
}

func (s *State) machines(ground physics.BodyID) {
	chassis := s.add(dynamic(-7, 0.8), box(1, 0.15), physics.ShapeDef{Density: 3})
	for _, x := range []float32{-7.8, -6.2} {
		s.Axles = append(s.Axles, must(s.World.AddJoint(physics.WheelJoint{
			A: chassis, B: s.add(dynamic(x, 0.35), physics.Circle{Radius: 0.35}, physics.ShapeDef{}), Anchor: at(x, 0.35),
			Spring: physics.Spring{Hertz: 5, Damping: 0.7}, Limit: &physics.Limit{Lower: -0.2, Upper: 0.2},
		})))
	}
	s.Drone = must(s.World.AddJoint(physics.MotorJoint{
		A: ground, B: s.add(dynamic(-3, 8), box(0.8, 0.2), physics.ShapeDef{}), Turn: physics.Motor{Speed: 1, MaxForce: 2}, Collide: true,
	}))
	s.Hand = must(s.World.AddJoint(physics.DragJoint{
		A: ground, B: s.add(dynamic(-10, 8), box(0.4, 0.2), physics.ShapeDef{}), Anchor: at(-9.7, 8), MaxForce: 15,
	}))
}

func (s *State) add(body physics.BodyDef, g physics.Geometry, shape physics.ShapeDef) physics.BodyID {
	id := must(s.World.AddBody(body))
	must(s.World.AddShape(id, g, shape))
	return id
}

func dynamic(x, y float32) physics.BodyDef {
	return physics.BodyDef{Type: physics.Dynamic, Position: at(x, y)}
}

func box(x, y float32) physics.Box { return physics.Box{HalfWidth: x, HalfHeight: y} }

func at(x, y float32) physics.Vec2 { return physics.Vec2{X: x, Y: y} }

func must[T any](v T, err error) T {
	check(err)
	return v
}

// check is for calls whose arguments this package controls.
func check(err error) {
	if err != nil {
		panic(err)
	}
}
