package physics_test

import (
	"math"
	"testing"

	"github.com/lockstep/lockstep/physics"
)

// A spring of frequency ω sags by g/ω² under the body that it carries.
func TestAWheelJointSagsSpinsAndStops(t *testing.T) {
	r := onEarth()
	wheel := r.drop(at(0, 0), ball(0.5))
	id := must(r.AddJoint(physics.WheelJoint{
		A: r.ground, B: wheel, Spring: physics.Spring{Hertz: 1, Damping: 1}, Limit: &physics.Limit{Lower: -0.5, Upper: 0.5},
		Motor: physics.Motor{Speed: 1000, MaxForce: 0.1},
	}))
	for range 180 {
		check(r.ApplyForce(wheel, at(5, 0)))
		r.run(1)
	}
	b, j := r.get(wheel), must(r.Joint(id))
	near(t, "the sag", j.Position, -gravity/(4*math.Pi*math.Pi), 0.002)
	near(t, "the drift off the axis", b.Position.X, 0, 0.001)
	near(t, "the spin", b.AngularVelocity, 3*0.1/float64(b.Inertia), 0.01)
	near(t, "the torque", j.Torque, 0.1, 1e-4)
	near(t, "the sideways force", j.Force.X, -5, 0.01)
	check(r.SetMotor(id, physics.Motor{MaxForce: 100}))
	check(r.SetGravityScale(wheel, 5))
	r.run(120)
	near(t, "the travel at the limit", must(r.Joint(id)).Position, -0.5, 0.005)
	near(t, "the spin under a brake", r.get(wheel).AngularVelocity, 0, 1e-4)
}

func TestAWheelJointHasASpringByDefault(t *testing.T) {
	r := onEarth()
	id := must(r.AddJoint(physics.WheelJoint{A: r.ground, B: r.drop(at(0, 0), ball(0.5))}))
	r.run(120)
	near(t, "the sag at 5 Hz", must(r.Joint(id)).Position, -gravity/(100*math.Pi*math.Pi), 0.001)
}

func TestACarGoesAtTheSpeedOfItsRims(t *testing.T) {
	r := onEarth().withFloor()
	chassis := r.drop(at(-20, 0.9), box(1.2, 0.2))
	for _, hub := range []physics.Vec2{at(-21, 0.4), at(-19, 0.4)} {
		must(r.AddJoint(physics.WheelJoint{
			A: chassis, B: r.drop(hub, ball(0.4)), Anchor: hub,
			Spring: physics.Spring{Hertz: 4, Damping: 0.7}, Motor: physics.Motor{Speed: -10, MaxForce: 1},
		}))
	}
	r.run(300)
	near(t, "the car's speed", r.get(chassis).Velocity.X, 10*0.4, 0.02)
	near(t, "its tilt", r.get(chassis).Rotation.Sin, 0, 0.01)
}

func TestAMotorJointHasBoundedForce(t *testing.T) {
	r := newRig(physics.Config{})
	body := r.drop(at(7, 3), box(1, 0.5)) // of 2 kg
	id := must(r.AddJoint(physics.MotorJoint{A: r.ground, B: body, Velocity: at(3, 4), MaxForce: 5, Turn: physics.Motor{Speed: 2, MaxForce: 0.5}}))
	r.run(60)
	b := r.get(body)
	near(t, "its speed after 1 s", b.Velocity.Dist(at(0.6, 0.8).Scale(5.0/2)), 0, 0.001)
	near(t, "its spin after 1 s", b.AngularVelocity, 0.5/float64(b.Inertia), 0.001)
	near(t, "the force", must(r.Joint(id)).Force.Len(), 5, 0.001)
	r.run(240)
	near(t, "its last velocity", r.get(body).Velocity.Dist(at(3, 4)), 0, 0.001)
	near(t, "its last spin", r.get(body).AngularVelocity, 2, 0.001)

	// As friction, it stops the body in mv²/2F.
	start := r.get(body).Position
	check(r.SetDrive(id, at(0, 0), 10))
	check(r.SetMotor(id, physics.Motor{MaxForce: 10}))
	r.run(180)
	if near(t, "the distance to stop", r.get(body).Position.Dist(start), 2*25/(2*10.0), 0.02); r.get(body).Awake {
		t.Error("it does not sleep")
	}
}

func TestADragJointPullsToItsTarget(t *testing.T) {
	r := onEarth().withFloor()
	body := r.drop(at(0, 0.5), box(0.5, 0.5))
	id := must(r.AddJoint(physics.DragJoint{A: r.ground, B: body, Anchor: at(0, 0.5), Spring: physics.Spring{Hertz: 2, Damping: 1}}))
	r.run(60)
	check(r.SetTarget(id, at(3, 4)))
	r.run(180)
	sag := gravity / (16 * math.Pi * math.Pi)
	near(t, "its X", r.get(body).Position.X, 3, 0.002)
	near(t, "its Y", r.get(body).Position.Y, 4-sag, 0.002)
	near(t, "the distance to the target", must(r.Joint(id)).Position, sag, 0.002)

	check(r.RemoveJoint(id))
	weak := must(r.AddJoint(physics.DragJoint{A: r.ground, B: body, Anchor: r.get(body).Position, MaxForce: 4}))
	check(r.SetTarget(weak, at(3, 100)))
	r.run(30)
	near(t, "its speed when the joint is too weak", r.get(body).Velocity.Y, (4-gravity)*0.5, 0.01)
	r.run(120)
	near(t, "its height on the floor, with which it still collides", r.get(body).Position.Y, 0.5, 0.005)
}
