package physics

import (
	"github.com/lockstep/lockstep/physics/internal/geom"
	"github.com/lockstep/lockstep/physics/internal/solver"
)

// A one-way shape holds what arrives on its solid side, and lets all else pass until it is clear on that side.
const (
	landingCos = 0.5 // an arrival is within 60° of the solid side
	holdingCos = 0.1 // what it holds can roll almost all the way round its edge
	landingGap = -geom.Margin
)

// facing returns the cosine between a direction and a shape's solid side, or 1 if all of it is solid.
func (w *World) facing(shape uint32, outward Vec2) float32 {
	side := w.surfaceOf(shape).solidSide
	if side == (Vec2{}) {
		return 1
	}
	return w.stored.Bodies[w.stored.Shapes[shape].Body].Rotation.Apply(side).Dot(outward)
}

func (w *World) isOneWay(shape uint32) bool { return w.surfaceOf(shape).solidSide != Vec2{} }

// updateOneWay decides whether a contact is solid. Doing so twice gives the same answer, which a load relies on.
func (w *World) updateOneWay(c *solver.Contact, isNew bool) {
	if !w.isOneWay(c.ShapeA) && !w.isOneWay(c.ShapeB) {
		return
	}
	m, own := &c.Manifold, &w.scratch.workers[0]
	facing := min(w.facing(c.ShapeA, m.Normal), w.facing(c.ShapeB, m.Normal.Neg()))
	a, b := &w.stored.Bodies[c.BodyA], &w.stored.Bodies[c.BodyB]
	point := a.Center.Add(m.Nearest().Anchor)
	closing := a.velocityAt(point).Sub(b.velocityAt(point)).Dot(m.Normal)
	switch {
	case isNew && w.joinsDrop(c.ShapeA, c.ShapeB, own):
		c.Touching = solver.Dropping
	case isNew:
		// A slow body is not swept, so it may have come a whole step's way in.
		if facing < landingCos || m.Gap() < landingGap-float32(max(closing, 0)*w.scratch.dt) {
			c.Touching = solver.Passing
		}
	case c.Touching == solver.Dropping:
		if m.Gap() < 2*landingGap && facing >= landingCos && closing < -restSpeed {
			c.Touching = solver.Passing
		}
	case c.Touching == solver.Passing:
		if facing < landingCos || m.Gap() < landingGap {
			break
		}
		if w.joinsDrop(c.ShapeA, c.ShapeB, own) {
			c.Touching = solver.Dropping
		} else {
			c.Touching = solver.Apart
			w.rouse(c)
		}
	case facing < holdingCos:
		w.endContact(c, &w.stored.Events)
		c.Touching, c.Impulses = solver.Passing, solver.Impulses{}
	}
}

// passesOneWay reports whether a sweep goes on through an obstacle. normal points out of that, towards the shape.
func (w *World) passesOneWay(shape, obstacle uint32, normal Vec2, own *worker) bool {
	if !w.isOneWay(shape) && !w.isOneWay(obstacle) {
		return false
	}
	if index, exists := w.contacts.find(w.pairOf(shape, obstacle).rank); exists && !isDropped(*w.contacts.at(index)) {
		return !w.contacts.at(index).IsSolid()
	}
	return min(w.facing(obstacle, normal), w.facing(shape, normal.Neg())) < landingCos || w.continuesDrop(shape, obstacle, own)
}
