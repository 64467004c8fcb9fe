package physics

import (
	"github.com/lockstep/lockstep/physics/internal/cpu"
	"github.com/lockstep/lockstep/physics/internal/crew"
	"github.com/lockstep/lockstep/physics/internal/geom"
)

// A shapeClass marks the boxes and circles that nothing can keep from colliding with their like.
// Most pairs in a pile are of these, and need no look at the records of their shapes and bodies.
type shapeClass uint8

const (
	otherShape shapeClass = iota
	plainBox
	plainCircle
)

func classOf(o *geom.Outline) shapeClass {
	switch {
	case o.Kind == geom.Circle:
		return plainCircle
	case o.Kind == geom.Rectangle && o.Radius == 0 && cpu.HasVectors:
		return plainBox
	}
	return otherShape
}

// placeActive works out the hulls that will be used more than once, and notes whether any body may wake or sleep.
func (w *World) placeActive(span crew.Span) {
	s := &w.scratch
	for _, slot := range s.movers[span.Start:span.End] {
		b := &w.stored.Bodies[slot]
		if !b.isAwake() || b.RestTime >= timeToSleep || b.Type != Dynamic && !b.isMoving() {
			s.workers[span.Worker].sawRest = true
		}
		plain := b.Type == Dynamic && b.isAwake() && w.links[slot].joints == 0
		for shape := w.links[slot].firstShape; shape != none; shape = w.broad.proxies[shape].nextShape {
			record, class := &w.stored.Shapes[shape], otherShape
			if plain && record.Flags&(sensor|hasSurface)|record.Filter.Ignore|uint32(record.Filter.Group) == 0 {
				class = classOf(&record.Outline)
			}
			if w.broad.proxies[shape].class = class; class == otherShape {
				s.hulls[shape].Place(&record.Outline, b.LocalCenter, b.Rotation)
			} else {
				s.cards.Place(shape, &record.Outline, b.LocalCenter, b.Center, b.Rotation)
			}
		}
	}
}

// spareHull keeps the last hull that a worker placed itself. Pairs with the ground come one after another.
type spareHull struct {
	shape uint32
	hull  geom.Hull
}

func (w *World) hull(shape, body uint32, spare *spareHull) *geom.Hull {
	s, isActive := &w.scratch, w.active.has(body)
	switch {
	case isActive && w.broad.proxies[shape].class == otherShape:
		return &s.hulls[shape]
	case spare.shape == shape:
	case isActive:
		s.cards.Hull(&spare.hull, shape)
	default:
		w.place(&spare.hull, shape)
	}
	spare.shape = shape
	return &spare.hull
}

// place returns the point of the world that the hull is relative to.
func (w *World) place(hull *geom.Hull, shape uint32) Vec2 {
	s := &w.stored.Shapes[shape]
	b := &w.stored.Bodies[s.Body]
	hull.Place(&s.Outline, b.LocalCenter, b.Rotation)
	return b.Center
}
