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
	s.JointOrder = append(s.JointOrder[:0], w.joints.live...)
	for i := range s.JointOrder {
		ref := &s.JointOrder[i]
		if w.active.has(ref.A) && w.active.has(ref.B) {
			ref.A, ref.B = w.scratch.numbers[ref.A], w.scratch.numbers[ref.B]
		} else {
			ref.A, ref.B = w.numberForJoint(ref.A), w.numberForJoint(ref.B)
		}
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
			s.SetFrame(uint32(i), b.frame())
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
	s, bodies, shapes := &w.scratch.solver, w.stored.Bodies, w.stored.Shapes
	refs := s.ContactOrder[span.Start:span.End]
	for k, index := range w.scratch.live[span.Start:span.End] {
		c := &s.Contacts[index]
		refs[k].Contact = index
		w.loadContact(&refs[k], c, &shapes[c.ShapeA], &shapes[c.ShapeB], &bodies[c.BodyA], &bodies[c.BodyB])
	}
}

func (w *World) loadContact(ref *solver.ContactRef, c *solver.Contact, a, b *shapeRecord, bodyA, bodyB *bodyRecord) {
	ref.Points, ref.Offset, ref.Surfaced = uint8(c.Manifold.Count), bodyB.Center.Sub(bodyA.Center), false
	ref.A, ref.B = w.scratch.numbers[c.BodyA], w.scratch.numbers[c.BodyB]
	ref.Friction, ref.Restitution = a.Friction, a.Restitution
	if b.Friction != a.Friction {
		ref.Friction = geom.Sqrt(a.Friction * b.Friction)
	}
	if b.Restitution > a.Restitution {
		ref.Restitution = b.Restitution
	}
	// Most contacts plainly touch and make no events, and need no second look after the solver.
	flags := a.Flags | b.Flags
	watched := geom.Bit(flags&reported != 0) | geom.Bit(!isNear(c))
	if bodyA.Flags&bodyB.Flags&awake == 0 {
		if bodyA.isAwake() {
			ref.B = w.scratch.solver.Rest()
		} else {
			ref.A = w.scratch.solver.Rest()
		}
		watched |= geom.Bit(w.sunkBody(c) != none)
	}
	ref.Watched, c.Touching = watched != 0, c.Touching|solver.Touching&^watched
	if flags&hasSurface != 0 {
		w.mixSurfaces(ref, c)
	}
}
