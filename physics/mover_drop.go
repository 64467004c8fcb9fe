package physics

import "github.com/lockstep/lockstep/physics/internal/geom"

// sinkIntoOneWay starts a drop, by going in too deep to count as standing on the shape.
func (k *walk) sinkIntoOneWay() bool {
	shape := k.m.Ground.Shape.Index
	if !k.w.isOneWay(shape) {
		return false
	}
	depth := skin + k.landingDepth(shape, k.m.Ground.Point)
	k.advance(k.up.Scale(float32(-2*depth) / k.groundCos))
	return true
}

// continueDrop lists the pieces of the surface that the mover is dropping through, and reports whether there are any.
func (k *walk) continueDrop() bool {
	var p probe
	var hull geom.Hull
	m, s := k.m, &k.w.scratch.walk
	s.pieces = s.pieces[:0]
	for _, shape := range k.near(&p, Vec2{}) {
		body := k.w.stored.Shapes[shape].Body
		if !k.w.isOneWay(shape) || body == k.own {
			continue
		}
		center := k.w.place(&hull, shape)
		at := geom.Separate(&hull, &p.hull, p.position.Sub(center))
		if at.Gap >= 0 {
			continue
		}
		s.pieces = append(s.pieces, shape)
		// The shortest way out of a short piece may be past its end, so its top face is asked too.
		velocity := k.w.stored.Bodies[body].velocityAt(center.Add(at.Point))
		k.stayUnder(at.Normal, velocity)
		k.stayUnder(hull.NormalNearest(k.up), velocity)
	}
	known, bounds := len(s.pieces), p.bounds.Stretch(m.Velocity.Scale(k.dt)).Grow(seam)
	s.pieces = k.w.appendOneWay(s.pieces, &k.w.broad.static, bounds)
	s.pieces = k.w.appendOneWay(s.pieces, &k.w.broad.moving, bounds)
	k.dropped = k.w.keepConnected(s.pieces, known)
	return known > 0
}

// stayUnder keeps a ramp or a lift from falling away faster than the mover does, which would leave it on top again.
func (k *walk) stayUnder(normal, velocity Vec2) {
	if rising := k.m.Velocity.Sub(velocity).Dot(normal); rising > 0 && k.sideOf(normal) == ground {
		k.m.Velocity = k.m.Velocity.AddScaled(k.up, -rising/normal.Dot(k.up))
	}
}
