package physics

import (
	"fmt"
	"math"

	"github.com/lockstep/lockstep/physics/internal/solver"
)

// maxDrift is further than any body can get: out there, a step at top speed no longer changes a float32.
const maxDrift = 1e11

// validate accepts every world that calls can build, and only those worlds that calls cannot make panic or hang.
func (w *World) validate() error {
	s := &w.stored
	var c checker
	if s.Revision != Revision {
		c.failf("the world was saved by physics revision %d, and this is revision %d", s.Revision, Revision)
	}
	s.Settings.check(&c)
	if s.Substep != 0 {
		c.between("Substep", s.Substep, minStep/(2*maxSubsteps), maxStep)
	}
	checkSlots(&c, "Bodies", s.Bodies, s.BodiesMade, (*bodyRecord).generation, checkBody)
	checkSlots(&c, "Shapes", s.Shapes, s.ShapesMade, (*shapeRecord).generation, w.checkShape)
	checkSlots(&c, "Joints", s.Joints, s.JointsMade, jointGeneration, w.checkStoredJoint)
	var last uint64
	checkEach(&c, "Contacts", s.Contacts, func(c *checker, contact *solver.Contact) {
		if w.checkContact(c, contact); c.err == nil {
			rank := w.rank(contact.ShapeA, contact.ShapeB)
			c.require(rank > last && rank>>32 < rank&math.MaxUint32, "it is out of order")
			last = rank
		}
	})
	checkEach(&c, "Events", s.Events, checkEvent)
	w.takeSurfaces(&c)
	checkEach(&c, "Pending", s.Pending, checkEvent)
	return c.err
}

// checkEach does nothing after a fault, so a check can rely on the lists before its own.
func checkEach[T any](c *checker, name string, records []T, check func(*checker, *T)) {
	for i := 0; i < len(records) && c.err == nil; i++ {
		if check(c, &records[i]); c.err != nil {
			c.err = fmt.Errorf("%w (in %s[%d])", c.err, name, i)
		}
	}
}

func checkSlots[T comparable](c *checker, name string, records []T, made uint32, generation func(*T) uint32, check func(*checker, *T)) {
	seen := make(map[uint32]bool, len(records))
	checkEach(c, name, records, func(c *checker, record *T) {
		var vacant T
		if g := generation(record); g == 0 {
			c.require(*record == vacant, "a vacant slot is not zero")
		} else {
			c.require(g <= made && !seen[g], "Generation is repeated, or has not been given out yet")
			seen[g] = true
			check(c, record)
		}
	})
}

func checkBody(c *checker, b *bodyRecord) {
	b.Type.check(c)
	c.require(b.Flags&^allBodyFlags == 0, "Flags has unknown bits")
	c.vector("Position", b.Position, maxDrift)
	c.vector("Center", b.Center, maxDrift)
	c.vector("LocalCenter", b.LocalCenter, 2*maxLength)
	c.unit("Rotation", b.Rotation.Cos, b.Rotation.Sin)
	checkVelocity(c, b.Type, b.Velocity, b.AngularVelocity)
	checkDamping(c, b.LinearDamping, b.AngularDamping)
	c.within("GravityScale", b.GravityScale, maxFactor)
	c.vector("Force", b.Force, maxForce)
	c.within("Torque", b.Torque, maxForce)
	c.between("Mass", b.Mass, 0, math.MaxFloat32)
	c.between("InvMass", b.InvMass, 0, math.MaxFloat32)
	c.between("InvInertia", b.InvInertia, 0, math.MaxFloat32)
	c.within("Thickness", b.Thickness, maxLength)
	c.between("Reach", b.Reach, 0, maxDrift)
	c.between("RestTime", b.RestTime, 0, timeToSleep)
	c.require((b.Type == Dynamic) == (b.InvMass > 0) && (b.Type == Dynamic || b.InvInertia == 0), "only a Dynamic body has mass, and it must")
	c.require(b.isAwake() || !b.isMoving() && (b.Type != Dynamic || b.RestTime == timeToSleep), "it sleeps without having come to rest")
}

func (w *World) hasBody(slot uint32) bool {
	return slot < uint32(len(w.stored.Bodies)) && w.stored.Bodies[slot].Generation != 0
}

func (w *World) checkShape(c *checker, s *shapeRecord) {
	c.require(s.Flags&^allShapeFlags == 0, "Flags has unknown bits")
	s.checkMaterial(c)
	checkOutline(c, &s.Outline)
	if c.require(w.hasBody(s.Body), "Body does not exist"); c.err == nil {
		checkCarrier(c, w.stored.Bodies[s.Body].Type, &s.Outline)
	}
}

func (w *World) checkStoredJoint(c *checker, j *solver.Joint) {
	c.require(j.Kind <= solver.Drag && j.Flags&^solver.AllJointFlags == 0, "Kind or Flags is unknown")
	c.require(w.hasBody(j.BodyA) && w.hasBody(j.BodyB), "one of its bodies does not exist")
	c.unit("Reference", j.Reference.Cos, j.Reference.Sin)
	c.vector("Axis", j.Axis, 2)
	c.within("Ratio", j.Ratio, maxForce)
	checkJoint(c, j)
	for _, impulse := range j.Impulses.All() {
		c.within("an impulse", *impulse, solver.MaxImpulse)
	}
}

func (w *World) checkContact(c *checker, contact *solver.Contact) {
	shapes := w.stored.Shapes
	if c.require(max(contact.ShapeA, contact.ShapeB) < uint32(len(shapes)), "one of its shapes does not exist"); c.err != nil {
		return
	}
	a, b, m := &shapes[contact.ShapeA], &shapes[contact.ShapeB], &contact.Manifold
	c.require(a.Generation != 0 && b.Generation != 0, "one of its shapes does not exist")
	c.require(a.Body == contact.BodyA && b.Body == contact.BodyB && a.Body != b.Body, "its bodies are not those of its shapes")
	c.require(contact.Touching <= solver.Touching || contact.Touching <= solver.Dropping && m.Count > 0 && (a.Flags|b.Flags)&hasSurface != 0,
		"Touching is unknown, or is for a one-way shape")
	c.require(m.Count <= 2 && (m.Count == 0) == ((a.Flags|b.Flags)&sensor != 0), "it has the wrong number of points")
	c.vector("Normal", m.Normal, 2)
	for i, p := range m.Points {
		c.vector("Anchor", p.Anchor, maxDrift)
		c.within("Gap", p.Gap, maxDrift)
		c.within("an impulse", contact.Impulses.Normal[i], solver.MaxImpulse)
	}
	c.within("an impulse", contact.Impulses.Tangent, solver.MaxImpulse)
}

func checkEvent(c *checker, e *Event) {
	c.require(Begin <= e.Kind && e.Kind <= Hit, "Kind is unknown")
	c.vector("Point", e.Point, 2*maxDrift)
	c.vector("Normal", e.Normal, 2)
	c.between("Speed", e.Speed, 0, solver.MaxImpulse)
	c.between("Impulse", e.Impulse, 0, solver.MaxImpulse)
}
