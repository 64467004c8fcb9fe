package physics

import (
	"github.com/lockstep/lockstep/dmath/f32"
	"github.com/lockstep/lockstep/physics/internal/solver"
)

// SetTransform puts a body somewhere else at once. Things in the way are not hit, only pushed out afterwards.
func (w *World) SetTransform(id BodyID, position Vec2, angle float32) error {
	_, err := w.body(id)
	c := checker{err}
	if checkTransform(&c, position, angle); c.err == nil {
		w.setTransform(id.Index, position, f32.NewRot(angle))
	}
	return c.err
}

func (w *World) setTransform(slot uint32, position Vec2, rot f32.Rot) {
	b := &w.stored.Bodies[slot]
	b.Position, b.Rotation = position, rot
	b.Center = position.Add(b.Rotation.Apply(b.LocalCenter))
	w.wake(slot)
	w.scratch.found = w.scratch.found[:0]
	w.moveProxies(slot, Vec2{}, &w.scratch.found)
	w.broad.refit(&w.scratch.found)
}

// SetVelocity sets the velocity of a body's center of mass, and its angular velocity.
func (w *World) SetVelocity(id BodyID, linear Vec2, angular float32) error {
	b, err := w.body(id)
	if err != nil {
		return err
	}
	var c checker
	if checkVelocity(&c, b.Type, linear, angular); c.err != nil {
		return c.err
	}
	b.Velocity, b.AngularVelocity = linear, angular
	if b.isMoving() {
		w.wake(id.Index)
	}
	return nil
}

// SetType changes what moves a body. Its contacts end, and begin again in the next step if they still apply.
func (w *World) SetType(id BodyID, t BodyType) error {
	b, err := w.body(id)
	if err != nil || b.Type == t {
		return err
	}
	var c checker
	t.check(&c)
	for _, s := range w.shapesOf(id.Index) {
		checkCarrier(&c, t, &s.Outline)
	}
	if c.err != nil {
		return c.err
	}
	w.dropContactsOf(id.Index)
	b.Type, b.Force, b.Torque = t, Vec2{}, 0
	if t == Static {
		b.Velocity, b.AngularVelocity = Vec2{}, 0
	}
	w.wake(id.Index)
	w.joints.isStale = true
	w.updateMass(id.Index)
	for slot, s := range w.shapesOf(id.Index) {
		w.broad.remove(slot)
		w.broad.insert(slot, id.Index, s.Outline.Bounds(b.Position, b.Rotation), t == Static)
	}
	return nil
}

// SetGravityScale sets how much of the world's gravity a body feels.
func (w *World) SetGravityScale(id BodyID, scale float32) error {
	b, err := w.body(id)
	c := checker{err}
	if c.within("GravityScale", scale, maxFactor); c.err != nil || scale == b.GravityScale {
		return c.err
	}
	b.GravityScale = scale
	w.wakeIfDynamic(id.Index)
	return nil
}

// SetDamping sets the rates at which a body's velocities decay.
func (w *World) SetDamping(id BodyID, linear, angular float32) error {
	b, err := w.body(id)
	c := checker{err}
	if checkDamping(&c, linear, angular); c.err == nil {
		b.LinearDamping, b.AngularDamping = linear, angular
	}
	return c.err
}

// Wake wakes a dynamic body. What it touches wakes in the next step.
func (w *World) Wake(id BodyID) error {
	_, err := w.body(id)
	if err == nil {
		w.wakeIfDynamic(id.Index)
	}
	return err
}

// ApplyForce pushes a body at its center of mass throughout the next step.
// Like the other Apply methods, it wakes a dynamic body unless the push is zero, and does nothing to other bodies.
func (w *World) ApplyForce(id BodyID, force Vec2) error {
	return w.push(id, "force", force, nil, 0, (*bodyRecord).addForce)
}

// ApplyForceAt pushes a body at a point of the world throughout the next step.
func (w *World) ApplyForceAt(id BodyID, force, point Vec2) error {
	return w.push(id, "force", force, &point, 0, (*bodyRecord).addForce)
}

// ApplyTorque twists a body throughout the next step.
func (w *World) ApplyTorque(id BodyID, torque float32) error {
	return w.push(id, "torque", Vec2{}, nil, torque, (*bodyRecord).addForce)
}

// ApplyImpulse changes a body's momentum now.
func (w *World) ApplyImpulse(id BodyID, impulse Vec2) error {
	return w.push(id, "impulse", impulse, nil, 0, (*bodyRecord).addImpulse)
}

// ApplyImpulseAt strikes a body at a point of the world now.
func (w *World) ApplyImpulseAt(id BodyID, impulse, point Vec2) error {
	return w.push(id, "impulse", impulse, &point, 0, (*bodyRecord).addImpulse)
}

// ApplyAngularImpulse changes a body's angular momentum now.
func (w *World) ApplyAngularImpulse(id BodyID, impulse float32) error {
	return w.push(id, "impulse", Vec2{}, nil, impulse, (*bodyRecord).addImpulse)
}

func (w *World) push(id BodyID, name string, linear Vec2, at *Vec2, angular float32, add func(*bodyRecord, Vec2, float32)) error {
	b, err := w.body(id)
	if err != nil {
		return err
	}
	var c checker
	c.vector(name, linear, maxForce)
	c.within(name, angular, maxForce)
	if at != nil {
		c.vector("point", *at, maxDrift)
		angular = at.Sub(b.Center).Cross(linear)
	}
	if c.err == nil && b.Type == Dynamic && (linear != Vec2{} || angular != 0) {
		add(b, linear, angular)
		w.wake(id.Index)
	}
	return c.err
}

func clamp(x, limit float32) float32 { return max(-limit, min(limit, x)) }

func (b *bodyRecord) addForce(force Vec2, torque float32) {
	force = b.Force.Add(force)
	b.Force, b.Torque = Vec2{X: clamp(force.X, maxForce), Y: clamp(force.Y, maxForce)}, clamp(b.Torque+torque, maxForce)
}

func (b *bodyRecord) addImpulse(impulse Vec2, angular float32) {
	velocity := b.Velocity.AddScaled(impulse, b.InvMass)
	m := solver.Motion{X: velocity.X, Y: velocity.Y, Angle: b.AngularVelocity + float32(angular*b.InvInertia)}
	m.Limit(maxFactor)
	b.Velocity, b.AngularVelocity = m.Linear(), m.Angle
}
