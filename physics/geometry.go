package physics

import (
	"slices"

	"github.com/lockstep/lockstep/dmath/f32"
	"github.com/lockstep/lockstep/physics/internal/geom"
)

// Geometry is a [Circle], [Capsule], [Box], [Polygon] or [Segment], in a body's frame.
type Geometry interface {
	outline(c *checker) geom.Outline
}

// Circle is a disc.
type Circle struct {
	Center Vec2
	Radius float32
}

// Capsule is all the points within Radius of the line from A to B.
type Capsule struct {
	A, B   Vec2
	Radius float32
}

// Box is a rectangle. It reads back as a [Polygon].
type Box struct {
	HalfWidth, HalfHeight float32
	Center                Vec2
	Angle                 float32
}

// Polygon is convex, with 3 to 8 points in order around it, either way. Radius grows it and rounds its corners.
type Polygon struct {
	Points []Vec2
	Radius float32
}

// Segment is a line with no thickness. It collides only on its left, looking from A to B with Y up.
type Segment struct{ A, B Vec2 }

// Chain is a line through Points that things slide along without catching at the joins.
// It collides only on its left: with Y up, ground runs towards +X, and a counter-clockwise Loop holds things in.
type Chain struct {
	Points []Vec2
	Loop   bool // joins the last point to the first
}

// minLength is the least size of a shape, and of any of its edges.
const minLength = 0.001

func (g Circle) outline(*checker) geom.Outline {
	return geom.Outline{Kind: geom.Circle, Count: 1, Radius: g.Radius, Points: [geom.MaxPoints]Vec2{g.Center}}
}

func (g Capsule) outline(*checker) geom.Outline {
	if g.A.Dist(g.B) < minLength {
		return Circle{g.A, g.Radius}.outline(nil)
	}
	return geom.Outline{Kind: geom.Capsule, Count: 2, Radius: g.Radius, Points: [geom.MaxPoints]Vec2{g.A, g.B}}
}

func (g Box) outline(c *checker) geom.Outline {
	c.between("HalfWidth", g.HalfWidth, minLength, maxLength)
	c.between("HalfHeight", g.HalfHeight, minLength, maxLength)
	c.vector("Center", g.Center, maxLength)
	c.within("Angle", g.Angle, maxFactor)
	o := geom.Outline{Kind: geom.Rectangle, Count: 4}
	x, y, rot := g.HalfWidth, g.HalfHeight, f32.NewRot(g.Angle)
	for i, corner := range [...]Vec2{{X: -x, Y: -y}, {X: x, Y: -y}, {X: x, Y: y}, {X: -x, Y: y}} {
		o.Points[i] = g.Center.Add(rot.Apply(corner))
	}
	return o
}

func (g Polygon) outline(c *checker) geom.Outline {
	if n := len(g.Points); n < 3 || n > geom.MaxPoints {
		c.failf("the Polygon has %d points, and must have 3 to %d; build a larger one from several shapes", n, geom.MaxPoints)
		return geom.Outline{}
	}
	o := geom.Outline{Kind: geom.Polygon, Count: uint32(len(g.Points)), Radius: g.Radius}
	copy(o.Points[:], g.Points)
	if g.Points[1].Sub(g.Points[0]).Cross(g.Points[2].Sub(g.Points[1])) < 0 {
		slices.Reverse(o.Points[:o.Count])
	}
	return o
}

func (g Segment) outline(*checker) geom.Outline { return link(g.A, g.A, g.B, g.B) }

// link makes the segment from a to b. Where the chain ends, the neighbouring point repeats the end.
func link(before, a, b, after Vec2) geom.Outline {
	return geom.Outline{Kind: geom.Link, Count: 2, Points: [geom.MaxPoints]Vec2{a, b, before, after}}
}

func (g Chain) outlines(c *checker) []geom.Outline {
	n := len(g.Points)
	if n < 2 || g.Loop && n < 3 {
		c.failf("the Chain has %d points, and needs 2, or 3 for a Loop", n)
		return nil
	}
	segments, point := n-1, func(i int) Vec2 { return g.Points[max(0, min(n-1, i))] }
	if g.Loop {
		segments, point = n, func(i int) Vec2 { return g.Points[(i+n)%n] }
	}
	outlines := make([]geom.Outline, segments)
	for i := range outlines {
		outlines[i] = link(point(i-1), point(i), point(i+1), point(i+2))
		checkOutline(c, &outlines[i])
	}
	return outlines
}

func outlineOf(c *checker, g Geometry) geom.Outline {
	// A call through the interface would move g to the heap, and a query would allocate.
	var o geom.Outline
	switch g := g.(type) {
	case Circle:
		o = g.outline(c)
	case Capsule:
		o = g.outline(c)
	case Box:
		o = g.outline(c)
	case Polygon:
		o = g.outline(c)
	case Segment:
		o = g.outline(c)
	default:
		c.failf("the Geometry is nil or a pointer; pass a Circle, Capsule, Box, Polygon or Segment by value")
	}
	checkOutline(c, &o)
	return o
}

func checkOutline(c *checker, o *geom.Outline) {
	for _, p := range o.Points {
		c.vector("a point of the shape", p, maxLength)
	}
	switch {
	case o.Kind == geom.Circle && o.Count == 1:
		c.between("Radius", o.Radius, minLength, maxLength)
	case o.Kind == geom.Capsule && o.Count == 2:
		c.between("Radius", o.Radius, minLength, maxLength)
		checkEdges(c, o.Points[:2])
	case o.Kind == geom.Link && o.Count == 2 && o.Radius == 0:
		checkEdges(c, o.Points[:2])
	case o.Kind == geom.Polygon && o.Count >= 3 && o.Count <= geom.MaxPoints, o.Kind == geom.Rectangle && o.Count == 4:
		c.between("Radius", o.Radius, 0, maxLength)
		checkEdges(c, o.Points[:o.Count])
	default:
		c.failf("no shape has Kind %d, %d points and Radius %v", o.Kind, o.Count, o.Radius)
	}
}

// checkEdges wants every other point well to the left of each edge, which also rules out stars.
func checkEdges(c *checker, points []Vec2) {
	n := len(points)
	for i, from := range points {
		to := points[(i+1)%n]
		if from.Dist(to) < minLength {
			c.failf("the points %v and %v are less than %v apart", from, to, minLength)
		}
		inward := to.Sub(from).Perp().Normalize()
		for k := 2; k < n; k++ {
			p := points[(i+k)%n]
			switch depth := p.Sub(from).Dot(inward); {
			case depth < -minLength/10:
				c.failf("the Polygon is concave or crosses itself: %v is outside the edge from %v to %v; "+
					"build it from several convex shapes", p, from, to)
			case depth < minLength/10:
				c.failf("the points %v, %v and %v are in a line, and enclose no area", from, to, p)
			}
		}
	}
}

func checkCarrier(c *checker, t BodyType, o *geom.Outline) {
	c.require(t != Dynamic || o.Kind != geom.Link, "a Chain or Segment has no area, so it cannot be on a Dynamic body")
}

func geometryOf(o *geom.Outline) Geometry {
	switch o.Kind {
	case geom.Circle:
		return Circle{o.Points[0], o.Radius}
	case geom.Capsule:
		return Capsule{o.Points[0], o.Points[1], o.Radius}
	case geom.Link:
		return Segment{o.Points[0], o.Points[1]}
	}
	return Polygon{slices.Clone(o.Points[:o.Count]), o.Radius}
}
