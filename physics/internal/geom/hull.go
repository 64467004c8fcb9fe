// Package geom answers geometric questions about convex shapes.
//
// Every shape is the set of points within a radius of a core of 1 to 8 vertices, so a circle and a capsule are
// only small cases of a rounded polygon. Functions on two hulls work relative to the first one's body, and take
// the offset to the second one's, which keeps their precision far from the world's origin.
package geom

import (
	"math"

	"github.com/lockstep/lockstep/dmath/f32"
)

// Vec2 is a point or a direction.
type Vec2 = f32.Vec2

const (
	// MaxPoints is the most vertices that a core can have.
	MaxPoints = 8
	// Slop is the length below which a difference is treated as noise.
	Slop = 0.005
	// Margin is the gap at which shapes get a contact, so that the solver sees them coming.
	Margin = 4 * Slop

	huge = math.MaxFloat32
)

// Kind tells outlines apart. Its values are stored.
type Kind uint32

// The kinds of outline.
const (
	Circle Kind = iota
	Capsule
	Polygon   // counter-clockwise
	Rectangle // a Polygon with four right angles
	Link      // a chain's segment, which faces left; Points[2] comes before it and Points[3] after it
)

// Outline is a shape in its body's frame. It is part of the world's stored form.
type Outline struct {
	Kind   Kind
	Count  uint32 // of the core's vertices
	Radius float32
	Points [MaxPoints]Vec2
}

// Hull is an outline turned as its body is. Face i runs from Points[i] to the next point.
type Hull struct {
	Kind    Kind
	Count   int
	Radius  float32
	Half    Vec2 // of a Rectangle: the distances from its middle to faces 0 and 1
	Points  [MaxPoints]Vec2
	Normals [MaxPoints]Vec2
}

// Place sets h to the outline turned by rot about pivot, which becomes the origin.
func (h *Hull) Place(o *Outline, pivot Vec2, rot f32.Rot) {
	h.Kind, h.Count, h.Radius = o.Kind, int(o.Count), o.Radius
	for i, p := range o.Points[:o.Count] {
		h.Points[i] = rot.Apply(p.Sub(pivot))
	}
	switch o.Kind {
	case Circle:
	case Rectangle:
		half, axis := o.Rectangle()
		h.SetAxes(half, rot.Apply(axis))
	case Link:
		h.Points[2], h.Points[3] = rot.Apply(o.Points[2].Sub(pivot)), rot.Apply(o.Points[3].Sub(pivot))
		fallthrough
	default:
		for i := range h.Count {
			h.Normals[i] = rot.Apply(o.Points[i].Sub(o.Points[h.next(i)]).Perp().Normalize())
		}
	}
}

// Rectangle returns the Half of a Rectangle, and the direction of its first edge.
func (o *Outline) Rectangle() (half, axis Vec2) {
	along, across := o.Points[1].Sub(o.Points[0]), o.Points[2].Sub(o.Points[1])
	width := along.Len()
	return Vec2{X: across.Len(), Y: width}.Scale(0.5), along.Div(width)
}

// SetAxes gives a Rectangle its Half and its normals.
func (h *Hull) SetAxes(half, axis Vec2) {
	h.Half, h.Normals[0], h.Normals[1], h.Normals[2], h.Normals[3] = half, axis.Perp().Neg(), axis, axis.Perp(), axis.Neg()
}

func (h *Hull) next(i int) int {
	if i+1 == h.Count {
		return 0
	}
	return i + 1
}

func (h *Hull) previous(i int) int {
	if i == 0 {
		return h.Count - 1
	}
	return i - 1
}

// faces is the number of faces: a circle's core has none, and a capsule's has two, back to back.
func (h *Hull) faces() int {
	if h.Count == 1 {
		return 0
	}
	return h.Count
}

// middle returns the mean of the vertices, which lies inside the core.
func (h *Hull) middle() Vec2 {
	var sum Vec2
	for _, p := range h.Points[:h.Count] {
		sum = sum.Add(p)
	}
	return sum.Div(float32(h.Count))
}

// Thickness returns the radius of a circle that fits inside h.
func (h *Hull) Thickness() float32 {
	if h.Count < 3 {
		return h.Radius
	}
	middle, least := h.middle(), float32(huge)
	for i := range h.Count {
		least = min(least, h.Normals[i].Dot(h.Points[i].Sub(middle)))
	}
	return least + h.Radius
}

// Reach returns the distance from the origin to the furthest vertex of the core.
func (h *Hull) Reach() float32 {
	var most float32
	for _, p := range h.Points[:h.Count] {
		most = max(most, p.LenSq())
	}
	return Sqrt(most)
}

// Sqrt is exact, and so the same on every CPU.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Abs returns x without its sign.
func Abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// Turn returns rot turned further by angle.
func Turn(rot f32.Rot, angle float32) f32.Rot {
	if angle == 0 {
		return rot
	}
	if Abs(angle) > 0.25 {
		return rot.Mul(f32.NewRot(angle)).Normalize()
	}
	// One step's turn is nearly always this small, where three terms of each series are as good as float32.
	square := float32(angle * angle)
	cos := 1 - float32(square*(0.5-float32(square*(1.0/24-float32(square*(1.0/720))))))
	sin := angle - float32(float32(angle*square)*(1.0/6-float32(square*(1.0/120))))
	rot = rot.Mul(f32.Rot{Cos: cos, Sin: sin})
	// The length is within rounding of 1, where one Newton step stands in for a root and two divisions.
	scale := 1.5 - float32(0.5*(float32(rot.Cos*rot.Cos)+float32(rot.Sin*rot.Sin)))
	return f32.Rot{Cos: float32(rot.Cos * scale), Sin: float32(rot.Sin * scale)}
}
