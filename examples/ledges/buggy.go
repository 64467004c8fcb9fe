package ledges

import "github.com/lockstep/lockstep/physics"

// Buggy is the vehicle. Either player can drive it.
type Buggy struct {
	Chassis physics.BodyID
	Axles   [2]physics.JointID
	Driver  int32 // a slot, or Nobody
}

const (
	wheelRadius = 0.45
	topSpeed    = 13
	boarding    = 2.2 // how near a player must be to get in
)

func (w *World) buildBuggy() {
	p, b := &w.Physics, &w.Buggy
	def := physics.ShapeDef{Density: 25, Friction: new(float32(1.5)), Filter: physics.Filter{Category: buggyCategory}, Tag: BuggyTag}
	b.Driver, b.Chassis = Nobody, must(p.AddBody(physics.BodyDef{Type: physics.Dynamic, Position: at(0, 0.85), AngularDamping: 2}))
	must(p.AddShape(b.Chassis, physics.Polygon{Points: []physics.Vec2{at(-1.5, -0.2), at(1.5, -0.2), at(1.4, 0.25), at(-1.4, 0.25)}}, def))
	def.Density, def.RollingResistance = 10, 0.05
	for i, hub := range []physics.Vec2{at(-1, wheelRadius), at(1, wheelRadius)} {
		wheel := must(p.AddBody(physics.BodyDef{Type: physics.Dynamic, Position: hub}))
		must(p.AddShape(wheel, physics.Circle{Radius: wheelRadius}, def))
		b.Axles[i] = must(p.AddJoint(physics.WheelJoint{
			A: b.Chassis, B: wheel, Anchor: hub,
			Spring: physics.Spring{Hertz: 5, Damping: 0.7}, Limit: &physics.Limit{Lower: -0.15, Upper: 0.2},
		}))
	}
}

// drive also turns a buggy back over, since nobody else can.
func (w *World) drive(inputs [2]Input) {
	motor := physics.Motor{MaxForce: 40} // the brake
	if w.Buggy.Driver != Nobody && inputs[w.Buggy.Driver].direction() != 0 {
		motor = physics.Motor{Speed: -inputs[w.Buggy.Driver].direction() * (topSpeed / wheelRadius), MaxForce: 140}
	}
	for _, axle := range w.Buggy.Axles {
		check(w.Physics.SetMotor(axle, motor))
	}
	if chassis := must(w.Physics.Body(w.Buggy.Chassis)); chassis.Rotation.Cos < 0.4 {
		spin := float32(6)
		if chassis.Rotation.Sin > 0 {
			spin = -spin
		}
		check(w.Physics.SetVelocity(w.Buggy.Chassis, chassis.Velocity, spin))
	}
}

func (w *World) useBuggy(slot int) {
	p, chassis := &w.Players[slot], must(w.Physics.Body(w.Buggy.Chassis))
	switch {
	case w.Buggy.Driver == int32(slot):
		w.Buggy.Driver, p.Velocity = Nobody, at(chassis.Velocity.X, jumpSpeed/2)
		p.Filter.Ignore &^= buggyCategory
	case w.Buggy.Driver == Nobody && p.Position.Dist(chassis.Position) < boarding:
		w.Buggy.Driver = int32(slot)
		p.Filter.Ignore |= buggyCategory
	}
}

// sit moves a driver to the seat, rather than putting them there, so that the seat cannot take them into a wall.
func (w *World) sit(p *Player) {
	seat := must(w.Physics.Body(w.Buggy.Chassis)).Position.Add(at(0, 0.3+halfHeight))
	p.Ground, p.Drop, p.Velocity = physics.Touch{}, true, seat.Sub(p.Position).Scale(tickRate)
	check(w.Physics.Move(&p.Mover, dt))
}
