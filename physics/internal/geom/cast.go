package geom

// Cast moves a hull from an offset along shift, and returns the fraction at which it meets h, with the normal out
// of h there. The two must start apart.
//
// Convex hulls first meet at a vertex of one of them. So it casts each vertex as a ray at the other hull, grown by
// both radii, which needs no iteration and no tolerance.
func (h *Hull) Cast(mover *Hull, offset, shift Vec2) (fraction float32, normal Vec2, ok bool) {
	radius := h.Radius + mover.Radius
	fraction, normal, ok = h.castVertices(mover, offset, shift, radius)
	if t, n, hit := mover.castVertices(h, offset.Neg(), shift.Neg(), radius); hit && (!ok || t < fraction) {
		return t, n.Neg(), true
	}
	return fraction, normal, ok
}

func (h *Hull) castVertices(of *Hull, offset, shift Vec2, radius float32) (fraction float32, normal Vec2, ok bool) {
	grown := *h
	grown.Radius = radius
	for _, p := range of.Points[:of.Count] {
		if t, n, hit := grown.castFromOutside(p.Add(offset), shift); hit && (!ok || t < fraction) {
			fraction, normal, ok = t, n, true
		}
	}
	return fraction, normal, ok
}
