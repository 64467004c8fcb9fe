package physics

import (
	"cmp"
	"slices"

	"github.com/lockstep/lockstep/physics/internal/geom"
)

// Query chooses the shapes that a query can find. The zero Query finds all solid shapes
// but those that ignore category 1.
type Query struct {
	Filter  Filter // as if the query were a shape
	Sensors bool   // finds sensors too
}

func (q Query) finds(s *shapeRecord) bool {
	return (q.Sensors || s.Flags&sensor == 0) && q.Filter.meets(s.Filter)
}

// RayHit is where a ray, or a shape that is cast, meets a shape. The zero RayHit is a miss.
type RayHit struct {
	Hit           bool
	Body          BodyID
	Shape         ShapeID
	Point, Normal Vec2
	Fraction      float32 // of the way along the ray or cast
}

func (h RayHit) compare(other RayHit) int {
	return cmp.Or(cmp.Compare(h.Fraction, other.Fraction), cmp.Compare(h.Shape.Generation, other.Shape.Generation))
}

// CastRay returns the first shape on the line between two points, and the oldest if several tie.
// It passes over shapes that it starts inside, and over segments that it meets from behind.
func (w *World) CastRay(from, to Vec2, q Query) (RayHit, error) {
	var first RayHit
	err := w.castRay(from, to, q, func(hit RayHit) float32 {
		if !first.Hit || hit.compare(first) < 0 {
			first = hit
		}
		return first.Fraction
	})
	return first, err
}

// AppendRayHits is like CastRay, but appends every hit, from first to last.
func (w *World) AppendRayHits(hits []RayHit, from, to Vec2, q Query) ([]RayHit, error) {
	start := len(hits)
	err := w.castRay(from, to, q, func(hit RayHit) float32 {
		hits = append(hits, hit)
		return 1
	})
	slices.SortFunc(hits[start:], RayHit.compare)
	return hits, err
}

// castRay calls found, which returns the fraction beyond which hits no longer matter.
func (w *World) castRay(from, to Vec2, q Query, found func(RayHit) float32) error {
	var c checker
	c.vector("the ray's start", from, maxDrift)
	if c.vector("the ray's end", to, maxDrift); c.err != nil {
		return c.err
	}
	shift, limit := to.Sub(from), float32(1)
	visit := func(shape uint32) float32 {
		s := &w.stored.Shapes[shape]
		entry, ok := w.broad.proxies[shape].tight.Entry(from, shift, limit)
		if !ok || !q.finds(s) {
			return limit
		}
		var hull geom.Hull
		center := w.place(&hull, shape)
		if fraction, normal, ok := hull.CastRay(from.Sub(center), shift); ok {
			// If rounding put a hit before its bounds, whether it was found would depend on the order of the search.
			fraction = max(fraction, entry)
			limit = found(RayHit{true, w.bodyID(s.Body), w.shapeID(shape), from.AddScaled(shift, fraction), normal, fraction})
		}
		return limit
	}
	w.broad.static.CastRay(from, shift, limit, visit)
	w.broad.moving.CastRay(from, shift, limit, visit)
	return nil
}

// Overlap is a shape that a query found.
type Overlap struct {
	Body  BodyID
	Shape ShapeID
}

// AppendOverlaps appends the shapes that overlap a geometry at a position and angle, from oldest to newest.
func (w *World) AppendOverlaps(overlaps []Overlap, g Geometry, position Vec2, angle float32, q Query) ([]Overlap, error) {
	var c checker
	var p probe
	p.setGeometry(&c, g, position, angle)
	overlaps = w.appendOverlaps(&c, overlaps, &p, q)
	return overlaps, c.err
}

// AppendShapesAt appends the shapes that a point is inside, from oldest to newest.
func (w *World) AppendShapesAt(overlaps []Overlap, point Vec2, q Query) ([]Overlap, error) {
	var c checker
	var p probe
	p.setPoint(&c, point)
	overlaps = w.appendOverlaps(&c, overlaps, &p, q)
	return overlaps, c.err
}

func (w *World) appendOverlaps(c *checker, overlaps []Overlap, p *probe, q Query) []Overlap {
	if c.err != nil {
		return overlaps
	}
	var hull geom.Hull
	for _, shape := range w.appendNear(make([]uint32, 0, usualFinds), p.bounds, q) {
		if center := w.place(&hull, shape); geom.Gap(&p.hull, &hull, center.Sub(p.position)) < 0 {
			overlaps = append(overlaps, Overlap{w.bodyID(w.stored.Shapes[shape].Body), w.shapeID(shape)})
		}
	}
	return overlaps
}
