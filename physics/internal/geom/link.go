package geom

// front is the face of a Link that things collide with.
const front = 1

// gentleBend is the cosine of the sharpest convex bend that is smoothed over like a flat seam.
const gentleBend = 0.99

// facesPoint reports whether p is on the side of a Link that collides.
func (h *Hull) facesPoint(p Vec2) bool { return h.Normals[front].Dot(p.Sub(h.Points[0])) >= 0 }

// CollideUnchained is Collide for a Link and another kind of hull, as if the Link stood alone and had two sides.
// It leaves m as it is for any other pair.
func CollideUnchained(m *Manifold, a, b *Hull, offset Vec2) {
	switch {
	case a.Kind == Link:
		m.collideConvex(a, b, offset)
	case b.Kind == Link:
		m.collideConvex(b, a, offset.Neg())
		m.flip(offset)
	}
}

// collideLink collides one segment of a chain as if the chain were one surface.
//
// Alone, a segment's end would push a sliding box backwards: a ghost collision. The chain's real surface only has
// normals between those of two neighbours at a convex bend, so any other is replaced with the segment's own.
func (m *Manifold) collideLink(link, b *Hull, offset Vec2) {
	if !link.facesPoint(b.middle().Add(offset)) {
		return
	}
	m.collideConvex(link, b, offset)
	normal := link.Normals[front]
	if m.Count == 0 || m.Normal == normal {
		return
	}

	// outward leaves the end that the contact's normal leans towards, and onward follows the neighbour there.
	outward, onward := normal.Perp(), link.Points[2].Sub(link.Points[0])
	if m.Normal.Dot(outward) < 0 {
		outward, onward = outward.Neg(), link.Points[3].Sub(link.Points[1])
	}
	if onward == (Vec2{}) {
		return // the chain ends here
	}
	onward = onward.Normalize()
	if onward.Dot(normal) < 0 {
		if m.Normal.Dot(onward) <= 0 && m.Normal.Dot(outward) > 0 {
			return
		}
		if onward.Dot(outward) < gentleBend {
			*m = Manifold{}
			return
		}
	}
	m.snapToFront(link, b, offset)
}

func (m *Manifold) snapToFront(link, b *Hull, offset Vec2) {
	gap, normal := m.Gap(), link.Normals[front]
	lean := Abs(m.Normal.Cross(normal))
	*m = Manifold{Normal: normal}
	if b.Count > 1 {
		m.clip(link, b, offset, front)
	} else if lean < 0.01 {
		// Right over a seam, rounding can put a circle's center outside both segments.
		center := b.Points[0].Add(offset)
		m.touchAt(link, b, center, center.Sub(link.Points[0]).Dot(normal))
	}
	if m.Count > 0 && m.Gap() < gap-Margin {
		*m = Manifold{} // b is beside the segment rather than sunk into it
	}
}
