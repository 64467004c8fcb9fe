package physics

import (
	"slices"

	"github.com/lockstep/lockstep/physics/internal/solver"
)

// SetMotor changes the motor of a revolute, prismatic or wheel joint, or the Turn of a motor joint.
func (w *World) SetMotor(id JointID, m Motor) error {
	return w.editJoint(id, "only a RevoluteJoint, PrismaticJoint, WheelJoint or MotorJoint has a motor", func(j solver.Joint) solver.Joint {
		if j.MotorSpeed, j.MotorForce = m.Speed, m.MaxForce; m.MaxForce == 0 {
			j.Impulses.Motor = 0
		}
		return j
	}, solver.Revolute, solver.Prismatic, solver.Wheel, solver.Motor)
}

// SetLength changes the length of a distance or pulley joint, as a winch would.
func (w *World) SetLength(id JointID, length float32) error {
	return w.editJoint(id, "only a DistanceJoint or a PulleyJoint has a length", func(j solver.Joint) solver.Joint {
		j.Length = length
		return j
	}, solver.Distance, solver.Pulley)
}

// SetDrive changes the Velocity and MaxForce of a motor joint.
func (w *World) SetDrive(id JointID, velocity Vec2, maxForce float32) error {
	return w.editJoint(id, "only a MotorJoint has a drive", func(j solver.Joint) solver.Joint {
		j.WheelA, j.Ratio = velocity, maxForce
		return j
	}, solver.Motor)
}

// SetTarget moves the point of the world that a drag joint pulls towards.
func (w *World) SetTarget(id JointID, target Vec2) error {
	_, err := w.joint(id)
	c := checker{err}
	if c.vector("the target", target, maxLength); c.err != nil {
		return c.err
	}
	return w.editJoint(id, "only a DragJoint has a target", func(j solver.Joint) solver.Joint {
		j.AnchorA = w.stored.Bodies[j.BodyA].public().LocalPoint(target)
		return j
	}, solver.Drag)
}

func (w *World) editJoint(id JointID, wrongKind string, edit func(solver.Joint) solver.Joint, kinds ...solver.JointKind) error {
	j, err := w.joint(id)
	if err != nil {
		return err
	}
	var c checker
	c.require(slices.Contains(kinds, j.Kind), wrongKind)
	changed := edit(*j)
	if checkJoint(&c, &changed); c.err == nil && changed != *j {
		w.joints.isStale = w.joints.isStale || changed.IsRunning() != j.IsRunning() || (changed.MotorForce > 0) != (j.MotorForce > 0)
		*j = changed
		w.disturbJoint(j)
	}
	return c.err
}
