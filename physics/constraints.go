package physics

import (
	"math"

	"github.com/lockstep/lockstep/physics/internal/crew"
	"github.com/lockstep/lockstep/physics/internal/geom"
	"github.com/lockstep/lockstep/physics/internal/solver"
)

// Contacts are found once a step, and would be wrong after a larger turn. A wheel's stay right.
const (
	maxTurn      = math.Pi / 4
	maxWheelTurn = 4 * maxTurn
)

// loadSolver gives the solver the bodies that are awake, and their contacts and joints.
func (w *World) loadSolver() {
	s := &w.scratch.solver
	s.Reset(len(w.scratch.movers))
	s.Contacts, s.Joints = w.contacts.list.Items(), w.stored.Joints
	s.ContactOrder = solver.Resize(s.ContactOrder, len(w.scratch.live))
	w.share(len(w.scratch.movers), bodyGrain, (*World).loadBodies)
	w.share(len(w.scratch.live), pairGrain, (*World).loadContacts)
	for _, slot := range w.joints.live {
		s.AddJoint(slot, w.numberForJoint(s.Joints[slot].BodyA), w.numberForJoint(s.Joints[slot].BodyB))
	}
}

func (b *bodyRecord) frame() solver.Frame {
	return solver.Frame{Center: b.Center, LocalCenter: b.LocalCenter, Rot: b.Rotation}
}

func (w *World) numberForJoint(body uint32) uint32 {
	if w.active.has(body) {
		return w.scratch.numbers[body]
	}
	return w.scratch.solver.AddAnchor(w.stored.Bodies[body].frame())
}

// loadBodies sets fields one by one. A literal would be built on the stack and then copied in wider pieces,
// which stalls the CPU.
func (w *World) loadBodies(span crew.Span) {
	s, h, gravity := &w.scratch.solver, w.stored.Substep, w.stored.Settings.Gravity
	maxSpin, maxWheelSpin := maxTurn/w.scratch.dt, maxWheelTurn/w.scratch.dt
	clear(s.Shifts[span.Start:span.End])
	for i := span.Start; i < span.End; i++ {
		slot := w.scratch.movers[i]
		b, v, d := &w.stored.Bodies[slot], &s.Velocities[i], &s.Drifts[i]
		s.Masses[i].InvMass, s.Masses[i].InvInertia = b.InvMass, b.InvInertia
		v.X, v.Y, v.Angle = b.Velocity.X, b.Velocity.Y, b.AngularVelocity
		d.Keep.X, d.Keep.Y, d.Keep.Angle, d.Jointed = 1, 1, 1, w.links[slot].joints > 0
		d.Usual.X, d.Usual.Y, d.Usual.Angle = solver.UsualSpeed, solver.UsualSpeed, maxWheelSpin
		if d.Jointed {
			s.Frames[i] = b.frame()
		}
		if b.Type != Dynamic {
			d.Gain = solver.Motion{}
			continue
		}
		gain := gravity.Scale(b.GravityScale).AddScaled(b.Force, b.InvMass).Scale(h)
		d.Gain.X, d.Gain.Y, d.Gain.Angle = gain.X, gain.Y, float32(float32(b.Torque*b.InvInertia)*h)
		if b.LinearDamping != 0 || b.AngularDamping != 0 {
			keep := 1 / (1 + float32(h*b.LinearDamping))
			d.Keep.X, d.Keep.Y, d.Keep.Angle = keep, keep, 1/(1+float32(h*b.AngularDamping))
		}
		if b.Reach > geom.Slop {
			d.Usual.Angle = maxSpin
		}
	}
}

func (w *World) loadContacts(span crew.Span) {
	s, numbers, bodies, shapes := &w.scratch.solver, w.scratch.numbers, w.stored.Bodies, w.stored.Shapes
	refs := s.ContactOrder[span.Start:span.End]
	for k, index := range w.scratch.live[span.Start:span.End] {
		c, ref := &s.Contacts[index], &refs[k]
		a, b, bodyA, bodyB := &shapes[c.ShapeA], &shapes[c.ShapeB], &bodies[c.BodyA], &bodies[c.BodyB]
		ref.Contact, ref.Points, ref.Offset = index, uint8(c.Manifold.Count), bodyB.Center.Sub(bodyA.Center)
		ref.A, ref.B, ref.SurfaceSpeed, ref.RollingArm = numbers[c.BodyA], numbers[c.BodyB], 0, 0
		ref.Friction, ref.Restitution = a.Friction, a.Restitution
		if b.Friction != a.Friction {
			ref.Friction = geom.Sqrt(a.Friction * b.Friction)
		}
		if b.Restitution > a.Restitution {
			ref.Restitution = b.Restitution
		}
		if (a.Flags|b.Flags)&hasSurface != 0 {
			w.mixSurfaces(ref, c)
		}
		// Most contacts plainly touch and make no events, and need no second look after the solver.
		ref.Watched = (a.Flags|b.Flags)&reported != 0 || !isNear(c)
		if bodyA.Flags&bodyB.Flags&awake == 0 {
			if bodyA.isAwake() {
				ref.B = s.Rest()
			} else {
				ref.A = s.Rest()
			}
			ref.Watched = ref.Watched || w.sunkBody(c) != none
		}
		if !ref.Watched {
			c.Touching = solver.Touching
		}
	}
}
