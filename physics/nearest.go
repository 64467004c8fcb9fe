package physics

import "github.com/lockstep/lockstep/physics/internal/geom"

// Nearest is the shape that is closest to something. The zero Nearest means that none is in range.
type Nearest struct {
	Found    bool
	Body     BodyID
	Shape    ShapeID
	Point    Vec2    // on the shape's surface
	Normal   Vec2    // out of the shape
	Distance float32 // between the surfaces; if they overlap, minus how far along Normal would part them
}

// NearestToPoint returns the closest shape within a distance of a point, and the oldest if several tie.
func (w *World) NearestToPoint(point Vec2, within float32, q Query) (Nearest, error) {
	var c checker
	var p probe
	p.setPoint(&c, point)
	best := w.nearest(&c, &p, within, q)
	return best, c.err
}

// NearestToShape is like NearestToPoint for a geometry at a position and angle.
func (w *World) NearestToShape(g Geometry, position Vec2, angle, within float32, q Query) (Nearest, error) {
	var c checker
	var p probe
	p.setGeometry(&c, g, position, angle)
	best := w.nearest(&c, &p, within, q)
	return best, c.err
}

func (w *World) nearest(c *checker, p *probe, within float32, q Query) (best Nearest) {
	if c.between("the distance to search", within, 0, maxLength); c.err != nil {
		return best
	}
	// The search widens until it finds something, so a long range costs little where shapes are close.
	var hull geom.Hull
	for radius := min(within, 1); ; radius = min(within, 4*radius) {
		for _, shape := range w.appendNear(make([]uint32, 0, usualFinds), p.bounds.Grow(radius), q) {
			center := w.place(&hull, shape)
			if s := geom.Separate(&hull, &p.hull, p.position.Sub(center)); s.Gap <= radius && (!best.Found || s.Gap < best.Distance) {
				best = Nearest{true, w.bodyID(w.stored.Shapes[shape].Body), w.shapeID(shape), center.Add(s.Point), s.Normal, s.Gap}
			}
		}
		if best.Found || radius == within {
			return best
		}
	}
}
