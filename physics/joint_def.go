package physics

import (
	"cmp"
	"math"

	"github.com/lockstep/lockstep/physics/internal/solver"
)

// JointDef is a [DistanceJoint], [RevoluteJoint], [PrismaticJoint], [WeldJoint], [PulleyJoint], [WheelJoint],
// [MotorJoint] or [DragJoint].
//
// Its points and directions are in the world, with the bodies where they are when it is added. That pose is angle
// and travel zero. The two bodies do not collide with each other unless Collide is set. To tie a body to the world,
// use a static body, which needs no shapes.
type JointDef interface {
	describe(c *checker) jointDescription
}

// Spring pulls a joint back to its length, or to angle or travel zero. Its stiffness scales with the masses.
type Spring struct {
	Hertz   float32 // its natural frequency; 0 means no spring
	Damping float32 // 0 swings on, and 1 just stops it from overshooting
}

// defaultSpring is for the joints that are of no use without one.
func defaultSpring() Spring { return Spring{Hertz: 5, Damping: 0.7} }

// Motor drives a joint. With no Speed, it is friction.
type Motor struct {
	Speed    float32 // of B relative to A, in radians or metres a second
	MaxForce float32 // or torque; 0 means no motor
}

// Limit bounds a joint's angle or travel.
type Limit struct{ Lower, Upper float32 }

// DistanceJoint keeps two points at a distance. It is a rod, a rope if Slack, a spring with a Spring,
// and an elastic cord with both.
type DistanceJoint struct {
	A, B             BodyID
	AnchorA, AnchorB Vec2
	Length           float32 // 0 means the distance between the anchors
	Slack            bool    // it only pulls
	Spring           Spring
	Collide          bool
}

// RevoluteJoint is a hinge.
type RevoluteJoint struct {
	A, B    BodyID
	Anchor  Vec2
	Limit   *Limit // within ±2π, and less than 2π wide
	Motor   Motor
	Spring  Spring
	Collide bool
}

// PrismaticJoint lets B slide along a rail that is fixed to A, without turning.
type PrismaticJoint struct {
	A, B    BodyID
	Anchor  Vec2
	Axis    Vec2 // zero means +X
	Limit   *Limit
	Motor   Motor
	Spring  Spring
	Collide bool
}

// WeldJoint holds two bodies together. With a Spring it bends at the anchor.
type WeldJoint struct {
	A, B    BodyID
	Anchor  Vec2
	Spring  Spring
	Collide bool
}

// PulleyJoint is a rope from AnchorA over two fixed wheels to AnchorB. It keeps the length on A's side,
// plus Ratio times the length on B's, from exceeding Length. It does not stop an anchor from reaching its wheel.
type PulleyJoint struct {
	A, B             BodyID
	AnchorA, AnchorB Vec2
	WheelA, WheelB   Vec2
	Ratio            float32 // 0 means 1
	Length           float32 // 0 means that the rope starts taut
	Collide          bool
}

// WheelJoint is a suspension: the wheel B turns freely, and slides along an axis that is fixed to the chassis A.
type WheelJoint struct {
	A, B    BodyID
	Anchor  Vec2   // the hub
	Axis    Vec2   // zero means +Y
	Spring  Spring // along the axis; zero means 5 Hz, and a Damping of 0.7
	Limit   *Limit // likewise
	Motor   Motor  // turns the wheel
	Collide bool
}

// MotorJoint drives B's center of mass at a velocity relative to A, and turns B, each with a bounded force.
// With no speeds it is friction, as with the floor of a game that is seen from above.
type MotorJoint struct {
	A, B     BodyID
	Velocity Vec2    // in A's frame
	MaxForce float32 // 0 leaves B free to slide
	Turn     Motor
	Collide  bool
}

// DragJoint pulls a point of B towards a target, as a hand or a mouse would. The target starts at Anchor, is fixed
// to A, and is moved by SetTarget. Unlike those of other joints, its bodies still collide with each other.
type DragJoint struct {
	A, B     BodyID
	Anchor   Vec2
	Spring   Spring  // zero means 5 Hz, and a Damping of 0.7
	MaxForce float32 // 0 means no limit
}

// jointDescription is a joint whose anchors and axis are still in the world's frame.
type jointDescription struct {
	a, b BodyID
	solver.Joint
}

func newDescription(kind solver.JointKind, a, b BodyID, anchorA, anchorB Vec2, collide bool) jointDescription {
	return jointDescription{a, b, solver.Joint{Kind: kind, AnchorA: anchorA, AnchorB: anchorB, Flags: flag(collide, solver.Collide)}}
}

func (d jointDescription) with(s Spring, m Motor, l *Limit) jointDescription {
	d.Hertz, d.Damping, d.MotorSpeed, d.MotorForce = s.Hertz, s.Damping, m.Speed, m.MaxForce
	if l != nil {
		d.Flags, d.Lower, d.Upper = d.Flags|solver.Limited, l.Lower, l.Upper
	}
	return d
}

func (j DistanceJoint) describe(*checker) jointDescription {
	d := newDescription(solver.Distance, j.A, j.B, j.AnchorA, j.AnchorB, j.Collide)
	d.Flags |= flag(j.Slack, solver.Slack)
	d.Length = cmp.Or(j.Length, j.AnchorA.Dist(j.AnchorB))
	return d.with(j.Spring, Motor{}, nil)
}

func (j RevoluteJoint) describe(*checker) jointDescription {
	return newDescription(solver.Revolute, j.A, j.B, j.Anchor, j.Anchor, j.Collide).with(j.Spring, j.Motor, j.Limit)
}

func (j PrismaticJoint) describe(c *checker) jointDescription {
	c.vector("Axis", j.Axis, maxLength)
	d := newDescription(solver.Prismatic, j.A, j.B, j.Anchor, j.Anchor, j.Collide)
	d.Axis = cmp.Or(j.Axis, Vec2{X: 1}).Normalize()
	return d.with(j.Spring, j.Motor, j.Limit)
}

func (j WeldJoint) describe(*checker) jointDescription {
	return newDescription(solver.Weld, j.A, j.B, j.Anchor, j.Anchor, j.Collide).with(j.Spring, Motor{}, nil)
}

func (j PulleyJoint) describe(*checker) jointDescription {
	d := newDescription(solver.Pulley, j.A, j.B, j.AnchorA, j.AnchorB, j.Collide)
	d.Flags |= solver.Slack
	d.WheelA, d.WheelB, d.Ratio = j.WheelA, j.WheelB, cmp.Or(j.Ratio, 1)
	d.Length = cmp.Or(j.Length, j.AnchorA.Dist(j.WheelA)+float32(d.Ratio*j.AnchorB.Dist(j.WheelB)))
	return d
}

func (j WheelJoint) describe(c *checker) jointDescription {
	spring := cmp.Or(j.Spring, defaultSpring())
	c.require(spring.Hertz != 0, "a WheelJoint's Spring needs a Hertz above 0")
	d := PrismaticJoint{j.A, j.B, j.Anchor, cmp.Or(j.Axis, Vec2{Y: 1}), j.Limit, j.Motor, spring, j.Collide}.describe(c)
	d.Kind = solver.Wheel
	return d
}

func (j MotorJoint) describe(*checker) jointDescription {
	d := newDescription(solver.Motor, j.A, j.B, Vec2{}, Vec2{}, j.Collide)
	d.WheelA, d.Ratio = j.Velocity, j.MaxForce
	return d.with(Spring{}, j.Turn, nil)
}

func (j DragJoint) describe(*checker) jointDescription {
	d := newDescription(solver.Drag, j.A, j.B, j.Anchor, j.Anchor, true)
	d.Ratio = cmp.Or(j.MaxForce, maxForce)
	return d.with(cmp.Or(j.Spring, defaultSpring()), Motor{}, nil)
}

// checkJoint looks at what a definition or an edit can get wrong.
func checkJoint(c *checker, j *solver.Joint) {
	c.require(j.BodyA != j.BodyB, "a joint needs two different bodies")
	c.vector("the anchor on A", j.AnchorA, maxLength)
	c.vector("the anchor on B", j.AnchorB, maxLength)
	if j.Kind == solver.Motor {
		c.vector("Velocity", j.WheelA, maxFactor)
	}
	c.vector("WheelA", j.WheelA, maxLength)
	c.vector("WheelB", j.WheelB, maxLength)
	c.between("Spring.Hertz", j.Hertz, 0, maxFactor)
	c.between("Spring.Damping", j.Damping, 0, maxFactor)
	c.within("Motor.Speed", j.MotorSpeed, maxFactor)
	c.between("Motor.MaxForce", j.MotorForce, 0, maxForce)
	c.within("Limit.Lower", j.Lower, maxLength)
	c.between("Limit.Upper", j.Upper, j.Lower, maxLength)
	switch j.Kind {
	case solver.Distance:
		if j.Hertz == 0 && j.Flags&solver.Slack == 0 {
			c.between("a rod's Length", j.Length, minLength, maxLength)
		}
	case solver.Revolute:
		c.require(j.Lower >= -2*math.Pi && j.Upper <= 2*math.Pi && j.Upper-j.Lower < 2*math.Pi,
			"a hinge's Limit is in radians, and must be within ±2π and less than 2π wide")
	case solver.Prismatic, solver.Wheel:
		c.unit("Axis", j.Axis.X, j.Axis.Y)
	case solver.Pulley:
		c.between("Ratio", j.Ratio, 1e-3, 1e3)
	case solver.Motor, solver.Drag:
		c.between("MaxForce", j.Ratio, 0, maxForce)
		c.require(j.Kind == solver.Motor || j.Hertz > 0, "a DragJoint's Spring needs a Hertz above 0")
	}
	c.between("Length", j.Length, 0, maxLength)
}
