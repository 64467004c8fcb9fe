package physics

import (
	"iter"

	"github.com/lockstep/lockstep/physics/internal/solver"
)

// JointID names a joint, in the way that a [BodyID] names a body.
type JointID struct{ Index, Generation uint32 }

// Joint is a copy of a joint's state.
type Joint struct {
	A, B             BodyID
	AnchorA, AnchorB Vec2    // in the world
	Position         float32 // the angle of a hinge or weld, the travel along a rail or a wheel's axis, or the present length
	Force            Vec2    // that it put on B at the end of the last step; remove the joint to let it break
	Torque           float32 // likewise, about AnchorB
}

// AddJoint ties two bodies together, and wakes them.
func (w *World) AddJoint(def JointDef) (JointID, error) {
	var c checker
	if c.require(!isNil(def), "the JointDef is nil"); c.err != nil {
		return JointID{}, c.err
	}
	d := def.describe(&c)
	a, err := w.body(d.a)
	if err != nil {
		return JointID{}, err
	}
	b, err := w.body(d.b)
	if err != nil {
		return JointID{}, err
	}
	j := d.Joint
	j.BodyA, j.BodyB = d.a.Index, d.b.Index
	if j.Kind == solver.Motor {
		j.AnchorA, j.AnchorB = b.Center, b.Center
	}
	j.AnchorA, j.AnchorB = a.public().LocalPoint(j.AnchorA), b.public().LocalPoint(j.AnchorB)
	j.Axis, j.Reference = a.Rotation.Unapply(j.Axis), b.Rotation.Mul(a.Rotation.Inverse())
	checkJoint(&c, &j)
	if c.room(w.stored.JointsMade, 1, "joints"); c.err != nil {
		return JointID{}, c.err
	}
	w.stored.JointsMade++
	j.Generation = w.stored.JointsMade
	slot := occupy(&w.stored.Joints, &w.freeJoints, j)
	w.linkJoint(slot)
	w.disturbJoint(&j)
	return JointID{slot, j.Generation}, nil
}

func (w *World) disturbJoint(j *solver.Joint) {
	w.wakeIfDynamic(j.BodyA)
	w.wakeIfDynamic(j.BodyB)
	if a, b := w.stored.Bodies[j.BodyA].Type, w.stored.Bodies[j.BodyB].Type; a != Dynamic && b != Dynamic {
		// Neither wakes, but one may be in a sensor of the other.
		if a == Kinematic {
			w.activate(j.BodyA)
		} else if b == Kinematic {
			w.activate(j.BodyB)
		}
	}
}

// RemoveJoint removes a joint, and wakes its bodies.
func (w *World) RemoveJoint(id JointID) error {
	_, err := w.joint(id)
	if err == nil {
		w.removeJoint(id.Index)
	}
	return err
}

func (w *World) removeJoint(slot uint32) {
	w.unlinkJoint(slot)
	w.disturbJoint(&w.stored.Joints[slot])
	w.stored.Joints[slot] = solver.Joint{}
	w.freeJoints.release(slot)
}

// Joint returns a joint's state.
func (w *World) Joint(id JointID) (Joint, error) {
	j, err := w.joint(id)
	if err != nil {
		return Joint{}, err
	}
	a, b := w.stored.Bodies[j.BodyA].pose(j.AnchorA), w.stored.Bodies[j.BodyB].pose(j.AnchorB)
	position, impulse := j.Measure(a, b)
	state := Joint{
		A: w.bodyID(j.BodyA), B: w.bodyID(j.BodyB), AnchorA: a.Center.Add(a.Arm), AnchorB: b.Center.Add(b.Arm), Position: position,
	}
	if h := w.stored.Substep; h > 0 {
		state.Force, state.Torque = impulse.Linear().Div(h), impulse.Angle/h
	}
	return state, nil
}

func (b *bodyRecord) pose(anchor Vec2) solver.Pose {
	return solver.Pose{Center: b.Center, Rot: b.Rotation, Arm: b.Rotation.Apply(anchor.Sub(b.LocalCenter))}
}

// Joints ranges over the joints by Index. The loop may add and remove joints.
func (w *World) Joints() iter.Seq2[JointID, Joint] {
	return func(yield func(JointID, Joint) bool) {
		newest := w.stored.JointsMade
		for slot := 0; slot < len(w.stored.Joints); slot++ {
			id := JointID{uint32(slot), w.stored.Joints[slot].Generation}
			if id.Generation == 0 || id.Generation > newest {
				continue
			}
			if j, _ := w.Joint(id); !yield(id, j) {
				return
			}
		}
	}
}

func (w *World) joint(id JointID) (*solver.Joint, error) {
	if id.Generation == 0 || id.Index >= uint32(len(w.stored.Joints)) || w.stored.Joints[id.Index].Generation != id.Generation {
		return nil, stale("joint", id.Index, id.Generation)
	}
	return &w.stored.Joints[id.Index], nil
}
