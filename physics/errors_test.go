package physics_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/physics"
)

func second[T any](_ T, err error) error { return err }

func polygon(coordinates ...float32) physics.Polygon {
	var p physics.Polygon
	for i := 0; i < len(coordinates); i += 2 {
		p.Points = append(p.Points, at(coordinates[i], coordinates[i+1]))
	}
	return p
}

func TestBadValuesAreRefusedAndChangeNothing(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	r := penned()
	a, b := r.drop(at(0, 1), ball(1)), r.drop(at(0, 3), ball(1))
	rod := must(r.AddJoint(physics.DistanceJoint{A: a, B: b, AnchorB: at(0, 3)}))
	hinge := must(r.AddJoint(physics.RevoluteJoint{A: a, B: b}))
	drag := must(r.AddJoint(physics.DragJoint{A: a, B: b}))
	r.run(1)
	before := worlds.Checksum(r.World)

	body := func(def physics.BodyDef) error { return second(r.AddBody(def)) }
	shape := func(g physics.Geometry) error { return second(r.AddShape(a, g, physics.ShapeDef{})) }
	material := func(def physics.ShapeDef) error { return second(r.AddShape(a, ball(1), def)) }
	chain := func(on physics.BodyID, p physics.Polygon) error {
		return second(r.AddChain(on, physics.Chain{Points: p.Points}, physics.ShapeDef{}))
	}
	joint := func(def physics.JointDef) error { return second(r.AddJoint(def)) }
	for _, c := range []struct {
		err  error
		want string
	}{
		{r.Step(0), "time step is 0"},
		{r.Step(nan), "time step is NaN"},
		{r.StepParallel(dt, -1), "workers"},
		{material(physics.ShapeDef{OneWay: at(nan, 1)}), "OneWay"},
		{material(physics.ShapeDef{RollingResistance: -1}), "RollingResistance"},
		{r.SetSurfaceSpeed(r.firstShape(a), inf), "SurfaceSpeed"},
		{joint(physics.WheelJoint{A: a, B: b, Axis: at(nan, 0)}), "Axis"},
		{joint(physics.MotorJoint{A: a, B: b, Velocity: at(inf, 0)}), "Velocity"},
		{joint(physics.MotorJoint{A: a, B: b, MaxForce: -1}), "MaxForce"},
		{joint(physics.DragJoint{A: a, B: b, Spring: physics.Spring{Damping: 1}}), "Hertz"},
		{r.SetTarget(rod, at(0, 0)), "only a DragJoint"},
		{r.SetTarget(drag, at(nan, 0)), "the target is {NaN 0}"},
		{joint(physics.WheelJoint{A: a, B: b, Spring: physics.Spring{Damping: 1}}), "Hertz"},
		{r.SetDrive(rod, at(0, 0), 1), "only a MotorJoint"},
		{r.Explode(physics.Explosion{Radius: 9, Impulse: nan}), "Impulse"},
		{second(r.CastShape(nil, at(0, 0), at(1, 0), 0, physics.Query{})), "nil"},
		{second(r.CastShape(ball(1), at(0, 0), at(nan, 0), 0, physics.Query{})), "end"},
		{second(r.NearestToPoint(at(0, 0), -1, physics.Query{})), "distance"},
		{second(r.AppendShapesAt(nil, at(inf, 0), physics.Query{})), "point"},
		{r.Move(nil, dt), "nil"},
		{r.Move(&physics.Mover{}, dt), "HalfWidth"},
		{r.Move(&physics.Mover{HalfWidth: 1, HalfHeight: 1, MaxSlope: 45}, dt), "radians"},
		{r.Move(&physics.Mover{HalfWidth: 1, HalfHeight: 1, Velocity: at(nan, 0)}, dt), "Velocity"},
		{r.Move(&physics.Mover{HalfWidth: 1, HalfHeight: 1, Body: a}, dt), "Kinematic"},
		{r.Configure(physics.Config{Gravity: at(inf, 0)}), "Gravity"},
		{r.Configure(physics.Config{Substeps: -1}), "Substeps"},
		{body(physics.BodyDef{Type: 3}), "Type"},
		{body(physics.BodyDef{Position: at(0, nan)}), "Position"},
		{body(physics.BodyDef{Angle: inf}), "Angle"},
		{body(physics.BodyDef{Velocity: at(1, 0)}), "Static body cannot have a velocity"},
		{body(physics.BodyDef{LinearDamping: -1}), "LinearDamping"},
		{body(physics.BodyDef{GravityScale: &nan}), "GravityScale"},
		{shape(nil), "nil"},
		{shape((*physics.Box)(nil)), "nil"},
		{shape(ball(0)), "Radius is 0"},
		{shape(physics.Circle{Center: at(nan, 0), Radius: 1}), "NaN"},
		{shape(box(1, 0)), "HalfHeight"},
		{shape(physics.Capsule{B: at(1, 0)}), "Radius"},
		{shape(physics.Segment{B: at(1, 0)}), "no area"},
		{shape(polygon(0, 0, 1, 0)), "2 points"},
		{shape(physics.Polygon{Points: make([]physics.Vec2, 9)}), "9 points"},
		{shape(polygon(0, 0, 1, 1, 2, 2)), "no area"},
		{shape(polygon(0, 0, 0, 0, 1, 0, 0, 1)), "apart"},
		{shape(polygon(0, 0, 4, 0, 1, 1, 0, 4)), "concave"},
		{shape(polygon(0, 10, -6, -8, 9, 3, -9, 3, 6, -8)), "crosses itself"},
		{material(physics.ShapeDef{Density: -1}), "Density"},
		{material(physics.ShapeDef{Friction: &nan}), "Friction"},
		{material(physics.ShapeDef{Restitution: 1.5}), "Restitution"},
		{chain(r.ground, polygon(0, 0)), "1 points"},
		{chain(r.ground, polygon(0, 0, 1, 0, 2, 0, 2, 0)), "apart"},
		{chain(a, polygon(0, 0, 1, 0)), "Dynamic"},
		{r.SetType(r.ground, physics.Dynamic), "Chain"},
		{r.SetTransform(a, at(nan, 0), 0), "Position"},
		{r.SetVelocity(a, at(0, 0), nan), "AngularVelocity"},
		{r.SetDamping(a, 0, nan), "AngularDamping"},
		{r.SetGravityScale(a, inf), "GravityScale"},
		{r.SetSurface(r.firstShape(a), -1, 0), "Friction"},
		{r.ApplyForce(a, at(nan, 0)), "force"},
		{r.ApplyTorque(a, inf), "torque"},
		{r.ApplyImpulseAt(a, at(1, 0), at(nan, 0)), "point"},
		{joint(nil), "nil"},
		{joint((*physics.WeldJoint)(nil)), "nil"},
		{joint(physics.WeldJoint{A: a, B: a}), "different bodies"},
		{joint(physics.WeldJoint{A: a, B: b, Anchor: at(nan, 0)}), "anchor"},
		{joint(physics.DistanceJoint{A: a, B: b}), "rod's Length"},
		{joint(physics.RevoluteJoint{A: a, B: b, Limit: &physics.Limit{Lower: 1}}), "Limit.Upper"},
		{joint(physics.RevoluteJoint{A: a, B: b, Limit: &physics.Limit{Upper: 90}}), "radians"},
		{joint(physics.PrismaticJoint{A: a, B: b, Axis: at(nan, 1)}), "Axis"},
		{joint(physics.PulleyJoint{A: a, B: b, Ratio: -1}), "Ratio"},
		{r.SetMotor(rod, physics.Motor{}), "has a motor"},
		{r.SetMotor(hinge, physics.Motor{MaxForce: -1}), "MaxForce"},
		{r.SetLength(hinge, 1), "has a length"},
		{r.SetLength(rod, nan), "Length"},
		{second(r.CastRay(at(0, 0), at(inf, 0), physics.Query{})), "end"},
		{second(r.AppendOverlaps(nil, ball(-1), at(0, 0), 0, physics.Query{})), "Radius"},
		{r.LoadStateForm(7), "not the form"},
	} {
		if !errors.Is(c.err, physics.ErrInvalid) || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("got %v, want an ErrInvalid that says %q", c.err, c.want)
		}
	}
	if worlds.Checksum(r.World) != before {
		t.Error("the world changed")
	}
}

func TestStaleIDsAreRefusedAndChangeNothing(t *testing.T) {
	r := onEarth()
	add := func() (physics.BodyID, physics.ShapeID, physics.JointID) {
		body := r.drop(at(0, 0), ball(1))
		return body, r.firstShape(body), must(r.AddJoint(physics.RevoluteJoint{A: r.ground, B: body}))
	}
	oldBody, oldShape, oldJoint := add()
	check(r.RemoveBody(oldBody))
	if body, _, _ := add(); body.Index != oldBody.Index {
		t.Fatal("the slot was not used again")
	}
	before := worlds.Checksum(r.World)
	for _, c := range []struct {
		body  physics.BodyID
		shape physics.ShapeID
		joint physics.JointID
	}{
		{},
		{oldBody, oldShape, oldJoint},
		{physics.BodyID{Index: 1 << 31, Generation: 1}, physics.ShapeID{Index: 1, Generation: 2}, physics.JointID{Index: 9, Generation: 2}},
	} {
		for i, err := range []error{
			second(r.Body(c.body)), r.RemoveBody(c.body), r.Wake(c.body), r.SetType(c.body, physics.Static),
			r.SetTransform(c.body, at(0, 0), 0), r.SetVelocity(c.body, at(0, 0), 0), r.SetDamping(c.body, 0, 0),
			r.SetGravityScale(c.body, 0), r.ApplyForce(c.body, at(1, 0)), second(r.AppendContacts(nil, c.body)),
			second(r.AddShape(c.body, ball(1), physics.ShapeDef{})),
			second(r.AddJoint(physics.WeldJoint{A: r.ground, B: c.body})), second(r.AddJoint(physics.WeldJoint{A: c.body, B: r.ground})),
			second(r.Shape(c.shape)), r.RemoveShape(c.shape), r.SetFilter(c.shape, physics.Filter{}), r.SetSurface(c.shape, 0, 0),
			second(r.Joint(c.joint)), r.RemoveJoint(c.joint), r.SetMotor(c.joint, physics.Motor{}), r.SetLength(c.joint, 1),
		} {
			if !errors.Is(err, physics.ErrStale) {
				t.Errorf("call %d with %v gave %v", i, c, err)
			}
		}
	}
	if worlds.Checksum(r.World) != before {
		t.Error("the world changed")
	}
}

func TestPolygonTakesEitherWinding(t *testing.T) {
	r := inSpace()
	for _, p := range []physics.Polygon{polygon(0, 0, 3, 0, 0, 2), polygon(0, 0, 0, 2, 3, 0)} {
		near(t, "mass", r.get(r.drop(at(0, 0), p)).Mass, 3, 1e-6)
	}
}
