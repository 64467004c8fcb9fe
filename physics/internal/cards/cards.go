// Package cards keeps boxes and circles in small records, and collides them eight pairs at a time, with the bits
// that package geom gives.
package cards

import (
	"slices"

	"github.com/lockstep/lockstep/dmath/f32"
	"github.com/lockstep/lockstep/physics/internal/geom"
)

// Deck holds a card for each shape, which is its hull and its body's center in one cache line.
//
//	        x, y                u, v
//	pose    the body's center   a box's axis, or a circle's center
//	size    a box's Half        a circle's radius, or zero
//	front   corner 0            corner 1
//	back    corner 2            corner 3
type Deck []quad

const quadsPerCard = 4

// Resize makes room for a number of shapes.
func (c Deck) Resize(shapes int) Deck {
	return slices.Grow(c[:0], shapes*quadsPerCard)[:shapes*quadsPerCard]
}

func (c Deck) card(shape uint32) *[quadsPerCard]quad {
	return (*[quadsPerCard]quad)(c[shape*quadsPerCard:])
}

func (q *quad) set(first, second geom.Vec2) {
	q.x, q.y, q.u, q.v = first.X, first.Y, second.X, second.Y
}
func (q *quad) first() geom.Vec2  { return geom.Vec2{X: q.x, Y: q.y} }
func (q *quad) second() geom.Vec2 { return geom.Vec2{X: q.u, Y: q.v} }

// Place is geom.Hull.Place for a circle or a sharp rectangle.
func (c Deck) Place(shape uint32, o *geom.Outline, pivot, center geom.Vec2, rot f32.Rot) {
	card, first := c.card(shape), rot.Apply(o.Points[0].Sub(pivot))
	if o.Kind == geom.Circle {
		card[0].set(center, first)
		card[1].u = o.Radius
		return
	}
	half, axis := o.Rectangle()
	card[0].set(center, rot.Apply(axis))
	card[1].set(half, geom.Vec2{})
	card[2].set(first, rot.Apply(o.Points[1].Sub(pivot)))
	card[3].set(rot.Apply(o.Points[2].Sub(pivot)), rot.Apply(o.Points[3].Sub(pivot)))
}

// Hull sets h from a card.
func (c Deck) Hull(h *geom.Hull, shape uint32) {
	card := c.card(shape)
	if h.Radius = card[1].u; h.Radius > 0 {
		h.Kind, h.Count, h.Points[0] = geom.Circle, 1, card[0].second()
		return
	}
	h.Kind, h.Count = geom.Rectangle, 4
	h.Points[0], h.Points[1], h.Points[2], h.Points[3] = card[2].first(), card[2].second(), card[3].first(), card[3].second()
	h.SetAxes(card[1].first(), card[0].second())
}

// CollideCircles reports whether two circles have a contact, and sets m to it if so.
func (c Deck) CollideCircles(m *geom.Manifold, shapeA, shapeB uint32) bool {
	a, b := c.card(shapeA), c.card(shapeB)
	m.Points[1] = geom.ManifoldPoint{}
	return m.CollideCircles(a[0].second(), b[0].second().Add(b[0].first().Sub(a[0].first())), a[1].u, b[1].u, geom.Vec2{Y: 1})
}
