package solver

import (
	"math"

	"github.com/lockstep/lockstep/dmath/f32"
	"github.com/lockstep/lockstep/physics/internal/geom"
)

// A joint is a few rows. With anchors at rA and rB from the bodies' centers, and d from A's anchor to B's:
//
//	Row                    Constraint C        Derivative C'                     Jacobian J
//	pin, along fixed u     u·d                 u·(vB + ωB×rB - vA - ωA×rA)       [-u, -rA×u, u, rB×u]
//	length, u = d/|d|      |d| - L             the same                          the same
//	slide, u fixed to A    u·d                 u·(vB + ωB×rB - vA - ωA×(rA+d))   [-u, -(rA+d)×u, u, rB×u]
//	turn                   θB - θA - θ0        ωB - ωA                           [0, -1, 0, 1]
//	pulley, with ropes     |a| + k|b| - L      â·(vA + ωA×rA)                    [â, rA×â, k·b̂, k·rB×b̂]
//	a and b, and ratio k                       + k·b̂·(vB + ωB×rB)

// JointKind tells joints apart. Its values are stored.
type JointKind uint32

// The kinds of joint.
const (
	Distance JointKind = iota
	Revolute
	Prismatic
	Weld
	Pulley
	Wheel
	Motor
	Drag
)

// Joint ties two bodies together. It is part of the world's stored form.
//
// Every kind locks up to three directions of relative motion, and may leave one axis to a spring, a motor and limits.
// A rod is a lock, and a rope is an axis with an upper limit.
type Joint struct {
	Generation       uint32 // zero in a vacant slot
	Kind             JointKind
	BodyA, BodyB     uint32
	Flags            uint32
	AnchorA, AnchorB Vec2    // in the bodies' frames
	Reference        f32.Rot // B's rotation relative to A's at angle zero
	Axis             Vec2    // of a prismatic or wheel joint, in A's frame
	WheelA, WheelB   Vec2    // of a pulley; a motor joint has its velocity in WheelA, in A's frame
	Ratio            float32 // of a pulley; a motor or drag joint has its greatest force here
	Length           float32 // of a distance joint or a pulley
	Lower, Upper     float32
	Hertz, Damping   float32
	MotorSpeed       float32
	MotorForce       float32
	Impulses         JointImpulses
}

// The bits of Joint.Flags.
const (
	Collide       = 1 << iota // the two bodies collide with each other
	Limited                   // Lower and Upper hold
	Slack                     // it only pulls
	AllJointFlags = Collide | Limited | Slack
)

// IsRunning reports whether the joint has a motor that would move bodies at rest.
func (j *Joint) IsRunning() bool {
	return j.MotorForce > 0 && j.MotorSpeed != 0 || j.Kind == Motor && j.Ratio > 0 && j.WheelA != Vec2{}
}

// hasSpin reports whether the joint's motor turns B on a row of its own, which is solved as a second joint would be.
func (j *Joint) hasSpin() bool { return j.Kind >= Wheel && j.MotorForce > 0 }

const maxLocks = 3

// JointImpulses is what a joint needed in the last substep.
type JointImpulses struct {
	Locks                       [maxLocks]float32
	Spring, Motor, Lower, Upper float32
}

// All lists the impulses.
func (i *JointImpulses) All() [maxLocks + 4]*float32 {
	return [...]*float32{&i.Locks[0], &i.Locks[1], &i.Locks[2], &i.Spring, &i.Motor, &i.Lower, &i.Upper}
}

func (i *JointImpulses) onAxis() float32 { return i.Spring + i.Motor + i.Lower - i.Upper }

// Pose is where a joint's body is.
type Pose struct {
	Center Vec2
	Rot    f32.Rot
	Arm    Vec2 // from the center to the anchor
}

// row is one direction of relative motion: its speed is the dot product of a and b with the bodies' velocities.
type row struct {
	a, b     Motion
	position float32
}

// rows is a joint, linearised at a pose.
type rows struct {
	locks     [maxLocks]row
	lockCount int
	axis      row
	hasAxis   bool
}

func (r *rows) lock(locked row) {
	r.locks[r.lockCount] = locked
	r.lockCount++
}

// linearise takes the offset between the centers separately, which is more precise than their difference.
func (j *Joint) linearise(r *rows, a, b *Pose, offset Vec2) {
	r.lockCount, r.hasAxis = 0, true
	apart := offset.Add(b.Arm.Sub(a.Arm))
	switch j.Kind {
	case Distance:
		direction := unit(apart)
		r.axis = slideRow(direction, a.Arm, b.Arm, apart.Len()-j.Length)
		if j.Hertz == 0 && j.Flags&Slack == 0 {
			r.lock(r.axis)
			r.hasAxis = false
		}
	case Revolute, Weld:
		r.lock(slideRow(Vec2{X: 1}, a.Arm, b.Arm, apart.X))
		r.lock(slideRow(Vec2{Y: 1}, a.Arm, b.Arm, apart.Y))
		r.axis = j.turnRow(a, b)
		if j.Kind == Weld && j.Hertz == 0 {
			r.lock(r.axis)
			r.hasAxis = false
		}
	case Prismatic, Wheel:
		// The rail turns with A, so A's arm reaches all the way to B's anchor.
		axis, arm := a.Rot.Apply(j.Axis), a.Arm.Add(apart)
		r.lock(slideRow(axis.Perp(), arm, b.Arm, axis.Cross(apart)))
		if j.Kind == Prismatic {
			r.lock(j.turnRow(a, b))
		}
		r.axis = slideRow(axis, arm, b.Arm, axis.Dot(apart))
	case Pulley:
		ropeA, ropeB := a.Center.Sub(j.WheelA).Add(a.Arm), b.Center.Sub(j.WheelB).Add(b.Arm)
		length := ropeA.Len() + float32(j.Ratio*ropeB.Len())
		r.axis = row{pull(unit(ropeA), a.Arm), pull(unit(ropeB).Scale(j.Ratio), b.Arm), length - j.Length}
	case Motor, Drag:
		// A motor is a spring whose stretch is always minus the velocity that it wants.
		arm, stretch := a.Arm, apart
		if j.Kind == Motor {
			arm, stretch = arm.Add(apart), a.Rot.Apply(j.WheelA).Neg()
		}
		r.lock(slideRow(Vec2{X: 1}, arm, b.Arm, stretch.X))
		r.lock(slideRow(Vec2{Y: 1}, arm, b.Arm, stretch.Y))
		r.hasAxis = false
	}
}

func unit(v Vec2) Vec2 {
	if length := v.Len(); length > geom.Slop/100 {
		return v.Div(length)
	}
	return Vec2{Y: -1}
}

func pull(direction, arm Vec2) Motion {
	return Motion{X: direction.X, Y: direction.Y, Angle: arm.Cross(direction)}
}

func slideRow(direction, armA, armB Vec2, position float32) row {
	return row{pull(direction.Neg(), armA), pull(direction, armB), position}
}

func (j *Joint) turnRow(a, b *Pose) row {
	return row{Motion{Angle: -1}, Motion{Angle: 1}, j.angle(b.Rot.Mul(a.Rot.Mul(j.Reference).Inverse()))}
}

// angle gives a hinge's angle within half a turn of the middle of the limits, so that overshooting one limit
// never looks like breaking the other.
func (j *Joint) angle(relative f32.Rot) float32 {
	angle := relative.Angle()
	switch fromMiddle := angle - float32(0.5*(j.Lower+j.Upper)); {
	case j.Kind != Revolute:
	case fromMiddle > math.Pi:
		angle -= 2 * math.Pi
	case fromMiddle < -math.Pi:
		angle += 2 * math.Pi
	}
	return angle
}

// Measure returns the joint's angle, travel or length, and the impulse that it gave B in the last substep.
// The impulse's Angle is about B's anchor.
func (j *Joint) Measure(a, b Pose) (position float32, impulse Motion) {
	var r rows
	j.linearise(&r, &a, &b, b.Center.Sub(a.Center))
	impulses, spin := j.Impulses, float32(0)
	if j.hasSpin() {
		impulses.Motor, spin = 0, impulses.Motor
	}
	if r.hasAxis {
		impulse = addScaled(impulse, r.axis.b, impulses.onAxis())
	}
	for k := range r.lockCount {
		impulse = addScaled(impulse, r.locks[k].b, impulses.Locks[k])
	}
	impulse.Angle = impulse.Angle - b.Arm.Cross(impulse.Linear()) + spin
	switch j.Kind {
	case Motor:
		return j.turnRow(&a, &b).position, impulse
	case Drag:
		return Vec2{X: r.locks[0].position, Y: r.locks[1].position}.Len(), impulse
	}
	return r.axis.position + j.Length, impulse
}
