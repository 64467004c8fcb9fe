package physics

import (
	"slices"

	"github.com/lockstep/lockstep/dmath/f32"
	"github.com/lockstep/lockstep/physics/internal/geom"
)

// block is the first shape in a mover's way, or none.
type block struct {
	shape         uint32
	fraction      float32 // of the shift, at which the mover stops
	blocked       float32 // the fraction at which it would have come too close
	point, normal Vec2
	gap           float32 // at the start
}

func (k *walk) touch(hit block) Touch {
	if hit.shape == none {
		return Touch{}
	}
	slot := k.w.stored.Shapes[hit.shape].Body
	local := k.w.stored.Bodies[slot].public().LocalPoint(hit.point)
	return Touch{true, k.w.bodyID(slot), k.w.shapeID(hit.shape), hit.point, hit.normal, local}
}

func (k *walk) place(p *probe) {
	p.set(&k.outline, k.m.Position, f32.Rot{Cos: k.right.X, Sin: k.right.Y})
}

// near places the mover, and returns the shapes that it could meet on a shift.
func (k *walk) near(p *probe, shift Vec2) []uint32 {
	k.place(p)
	k.w.scratch.found = k.w.appendNear(k.w.scratch.found[:0], p.bounds.Stretch(shift).Grow(skin), Query{Filter: k.m.Filter})
	return k.w.scratch.found
}

// landingDepth is how far into a one-way shape a mover can be and still be put on top: what that rose in a tick.
func (k *walk) landingDepth(shape uint32, point Vec2) float32 {
	rise := k.w.stored.Bodies[k.w.stored.Shapes[shape].Body].velocityAt(point).Dot(k.up)
	return float32(max(rise, 0)*k.dt) - landingGap
}

// ignores reports whether a shape cannot block the mover from where it is now.
func (k *walk) ignores(shape uint32, hull *geom.Hull, p *probe, center Vec2) (geom.Separation, bool) {
	body, offset := k.w.stored.Shapes[shape].Body, p.position.Sub(center)
	if body == k.own || body == k.carrier || !hull.Faces(&p.hull, offset) {
		return geom.Separation{}, true
	}
	s := geom.Separate(hull, &p.hull, offset)
	return s, k.w.isOneWay(shape) && (k.m.Drop || slices.Contains(k.dropped, shape) || s.Gap < -k.landingDepth(shape, center.Add(s.Point)))
}

// deepest returns the least gap to a shape that is solid for the mover, and the way out of that shape.
func (k *walk) deepest() (gap float32, normal Vec2) {
	var p probe
	var hull geom.Hull
	gap = skin
	for _, shape := range k.near(&p, Vec2{}) {
		s, ignored := k.ignores(shape, &hull, &p, k.w.place(&hull, shape))
		if !ignored && s.Gap < gap && k.w.facing(shape, s.Normal) >= landingCos && !k.passesLight(shape, s.Gap, s.Normal, Vec2{}) {
			gap, normal = s.Gap, s.Normal
		}
	}
	return gap, normal
}

// advance goes along a shift until something is in the way. All of a mover's motion goes through here.
func (k *walk) advance(shift Vec2) block {
	hit := k.cast(shift, anySide)
	k.m.Position = k.m.Position.AddScaled(shift, hit.fraction)
	return hit
}

func (k *walk) cast(shift Vec2, kinds side) block {
	first := block{shape: none, fraction: 1, blocked: 1}
	if shift == (Vec2{}) {
		return first
	}
	var p probe
	var hull geom.Hull
	for _, shape := range k.near(&p, shift) {
		center := k.w.place(&hull, shape)
		start, ignored := k.ignores(shape, &hull, &p, center)
		if ignored {
			continue
		}
		// Of two shapes that meet in a seam, the mover comes too close to the face before the corner.
		hit := approach(&hull, &p.hull, p.position.Sub(center), shift, start)
		if hit.blocked >= first.blocked || k.sideOf(hit.normal)&kinds == 0 || k.w.facing(shape, hit.normal) < landingCos {
			continue
		}
		if !k.passesLight(shape, start.Gap, hit.normal, shift) {
			first = block{shape, hit.fraction, hit.blocked, center.Add(hit.point), hit.normal, start.Gap}
		}
	}
	return first
}

// approach finds where a shift would take a mover within half of its skin of a hull, and where on the way it has the
// whole skin left. One that is already closer may come hardly any closer, and in the end not at all.
//
// The gap is convex along a line, so Newton's method never steps past the gap that it aims for.
func approach(hull, mover *geom.Hull, offset, shift Vec2, at geom.Separation) (hit block) {
	const precision, maxTries = skin / 50, 20
	least := min(skin/2, at.Gap-2*precision)
	if at.Gap < skin/4 {
		least = at.Gap
	}
	for range maxTries {
		closing, room := -at.Normal.Dot(shift), at.Gap-least
		if float32(closing*(1-hit.blocked)) <= max(room, 0) {
			return block{blocked: 1}
		}
		hit.point, hit.normal = at.Point, at.Normal
		if at.Gap > skin+precision {
			hit.blocked += (at.Gap - skin) / closing
			hit.fraction = hit.blocked
		} else if hit.blocked += room / closing; room <= precision {
			break
		}
		at = geom.Separate(hull, mover, offset.AddScaled(shift, hit.blocked))
	}
	return hit
}
