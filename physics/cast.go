package physics

import (
	"cmp"
	"slices"

	"github.com/lockstep/lockstep/dmath/f32"
	"github.com/lockstep/lockstep/physics/internal/geom"
)

// probe is a geometry that a query has put in the world.
type probe struct {
	hull     geom.Hull
	position Vec2
	bounds   geom.Bounds
}

func (p *probe) set(o *geom.Outline, position Vec2, rot f32.Rot) {
	p.hull.Place(o, Vec2{}, rot)
	p.position, p.bounds = position, o.Bounds(position, rot)
}

func (p *probe) setGeometry(c *checker, g Geometry, position Vec2, angle float32) {
	outline := outlineOf(c, g)
	if checkTransform(c, position, angle); c.err == nil {
		p.set(&outline, position, f32.NewRot(angle))
	}
}

func (p *probe) setPoint(c *checker, point Vec2) {
	c.vector("the point", point, maxDrift)
	p.set(&geom.Outline{Kind: geom.Circle, Count: 1}, point, f32.Rot{Cos: 1})
}

// usualFinds sizes a query's list on the stack. Longer lists work too, with an allocation.
const usualFinds = 64

// appendNear appends the shapes that a query can find in some bounds, from oldest to newest.
func (w *World) appendNear(found []uint32, bounds geom.Bounds, q Query) []uint32 {
	found = w.broad.moving.AppendOverlaps(w.broad.static.AppendOverlaps(found, bounds), bounds)
	found = slices.DeleteFunc(found, func(shape uint32) bool {
		return !w.broad.proxies[shape].tight.Overlaps(&bounds) || !q.finds(&w.stored.Shapes[shape])
	})
	slices.SortFunc(found, func(a, b uint32) int {
		return cmp.Compare(w.stored.Shapes[a].Generation, w.stored.Shapes[b].Generation)
	})
	return found
}

// CastShape moves a geometry from one position to another without turning it, and returns the first shape that it
// meets, or the oldest if several tie. The hit's Point and Normal are on that shape. It passes over shapes that it
// starts more than 5 mm inside, and over segments that it meets from behind. One that it starts touching is a hit at
// Fraction 0 if it goes towards that shape, and is none if it goes along it or away.
func (w *World) CastShape(g Geometry, from, to Vec2, angle float32, q Query) (RayHit, error) {
	var first RayHit
	err := w.castShape(g, from, to, angle, q, func(hit RayHit) {
		if !first.Hit || hit.Fraction < first.Fraction {
			first = hit
		}
	})
	return first, err
}

// AppendShapeHits is like CastShape, but appends every hit, from first to last.
func (w *World) AppendShapeHits(hits []RayHit, g Geometry, from, to Vec2, angle float32, q Query) ([]RayHit, error) {
	start := len(hits)
	err := w.castShape(g, from, to, angle, q, func(hit RayHit) { hits = append(hits, hit) })
	slices.SortFunc(hits[start:], RayHit.compare)
	return hits, err
}

func (w *World) castShape(g Geometry, from, to Vec2, angle float32, q Query, found func(RayHit)) error {
	var c checker
	var p probe
	p.setGeometry(&c, g, from, angle)
	if c.vector("the cast's end", to, maxLength); c.err != nil {
		return c.err
	}
	var hull geom.Hull
	shift := to.Sub(from)
	for _, shape := range w.appendNear(make([]uint32, 0, usualFinds), p.bounds.Stretch(shift), q) {
		reach := w.broad.proxies[shape].tight
		reach.Min, reach.Max = reach.Min.Sub(p.bounds.Max), reach.Max.Sub(p.bounds.Min)
		if _, ok := reach.Entry(Vec2{}, shift, 1); !ok {
			continue
		}
		center := w.place(&hull, shape)
		offset := from.Sub(center)
		if fraction, normal, ok := castHull(&hull, &p.hull, offset, shift); ok && hull.Faces(&p.hull, offset.AddScaled(shift, fraction)) {
			point := center.Add(geom.Separate(&hull, &p.hull, offset.AddScaled(shift, fraction)).Point)
			found(RayHit{true, w.bodyID(w.stored.Shapes[shape].Body), w.shapeID(shape), point, normal, fraction})
		}
	}
	return nil
}

// castHull allows for a start in contact. Rounding leaves that on either side of the surface after another cast, and
// a body at rest has sunk in a little.
func castHull(hull, cast *geom.Hull, offset, shift Vec2) (fraction float32, normal Vec2, ok bool) {
	const touching, slant = geom.Slop / 50, 1e-3
	start := geom.Separate(hull, cast, offset)
	if start.Gap > touching {
		return hull.Cast(cast, offset, shift)
	}
	// Nor is a shift along a slope ever exactly along it.
	goesIn := -shift.Dot(start.Normal) > min(float32(slant*shift.Len()), geom.Slop/10)
	return 0, start.Normal, goesIn && start.Gap >= -geom.Slop
}
