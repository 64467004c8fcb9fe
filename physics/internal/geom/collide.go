package geom

// Manifold says where two shapes touch, or are within Margin of it. It is part of the world's stored form.
type Manifold struct {
	Normal Vec2 // from A to B
	Count  uint32
	Points [2]ManifoldPoint
}

// ManifoldPoint is one point of a contact.
type ManifoldPoint struct {
	Anchor  Vec2    // midway between the surfaces, relative to A's center of mass
	Gap     float32 // negative where they overlap
	Feature uint32  // the nearest vertices of A and B, by which the point is recognised in the next step
}

const (
	// FaceBias keeps the reference face from flipping between two that are about as good.
	FaceBias = Slop / 10
	// parallel is the cosine above which two directions count as the same.
	parallel = 0.9995
)

// Collide sets m to the contact between a and b. Its Count is 0 if there is none.
func Collide(m *Manifold, a, b *Hull, offset Vec2) {
	*m = Manifold{}
	switch {
	case a.Kind == Circle && b.Kind == Circle:
		m.CollideCircles(a.Points[0], b.Points[0].Add(offset), a.Radius, b.Radius, Vec2{Y: 1})
	case a.Kind == Link && b.Kind == Link:
	case a.Kind == Link:
		m.collideLink(a, b, offset)
	case b.Kind == Link:
		m.collideLink(b, a, offset.Neg())
		m.flip(offset)
	case a.Kind == Circle:
		m.collideCircle(b, a, offset.Neg())
		m.flip(offset)
	default:
		m.collideConvex(a, b, offset)
	}
}

// Nearest returns the point with the least gap.
func (m *Manifold) Nearest() *ManifoldPoint {
	return &m.Points[Bit(m.Count == 2)&Bit(m.Points[1].Gap < m.Points[0].Gap)]
}

// Gap returns the least gap among the points.
func (m *Manifold) Gap() float32 { return m.Nearest().Gap }

// flip turns a manifold from B to A into one from A to B.
func (m *Manifold) flip(offset Vec2) {
	m.Normal = m.Normal.Neg()
	for i := range m.Count {
		p := &m.Points[i]
		p.Anchor = p.Anchor.Add(offset)
		p.Feature = p.Feature>>8 | p.Feature&0xff<<8
	}
}

// touchAt takes a point of B's core that is at a distance in front of A's core, along the normal.
func (m *Manifold) touchAt(a, b *Hull, onB Vec2, distance float32) {
	if radii := a.Radius + b.Radius; distance-radii <= Margin {
		m.Points[0], m.Count = m.point(b, onB, distance-radii, 0), 1
	}
}

func (m *Manifold) point(b *Hull, onB Vec2, gap float32, feature int) ManifoldPoint {
	return ManifoldPoint{onB.AddScaled(m.Normal, -(b.Radius + float32(0.5*gap))), gap, uint32(feature)}
}

// collideCircle needs a to have faces, and b to be a circle.
func (m *Manifold) collideCircle(a, b *Hull, offset Vec2) {
	face, separation := bestFace(a, b, offset)
	if separation > a.Radius+b.Radius+Margin {
		return
	}
	center, from, to := b.Points[0].Add(offset), a.Points[face], a.Points[a.next(face)]
	edge := to.Sub(from)
	if separation < 0 && a.Count > 2 || center.Sub(from).Dot(edge) > 0 && center.Sub(to).Dot(edge) < 0 {
		m.Normal = a.Normals[face]
		m.touchAt(a, b, center, separation)
		return
	}
	closest, _ := a.closestOnEdges(center)
	m.CollideCircles(closest, center, a.Radius, b.Radius, a.Normals[face])
}

// CollideCircles takes the closest points of two cores, relative to A's body, and the normal to use if they coincide.
// It reports whether there is a contact, and sets the first point if so.
func (m *Manifold) CollideCircles(onA, onB Vec2, radiusA, radiusB float32, fallback Vec2) bool {
	apart, radii := onB.Sub(onA), radiusA+radiusB
	square := apart.LenSq()
	if square > float32((radii+Margin)*(radii+Margin)) {
		return false
	}
	distance, normal := Sqrt(square), fallback
	if distance > FaceBias {
		normal = apart.Div(distance)
	}
	gap, p := distance-radii, &m.Points[0]
	m.Normal, m.Count, p.Anchor, p.Gap, p.Feature = normal, 1, onB.AddScaled(normal, -(radiusB+float32(0.5*gap))), gap, 0
	return true
}

// collideConvex needs a to have faces.
func (m *Manifold) collideConvex(a, b *Hull, offset Vec2) {
	if b.Count == 1 {
		m.collideCircle(a, b, offset)
		return
	}
	radii := a.Radius + b.Radius
	var faceA, faceB int
	var fromA, fromB float32
	if a.Kind == Rectangle && b.Kind == Rectangle {
		faceA, faceB, fromA, fromB = bestRectangleFaces(a, b, offset)
	} else {
		faceA, fromA = bestFace(a, b, offset)
		faceB, fromB = bestFace(b, a, offset.Neg())
	}
	if fromA > radii+Margin || fromB > radii+Margin {
		return
	}
	if fromB > fromA+FaceBias {
		m.clip(b, a, offset.Neg(), faceB)
		m.flip(offset)
	} else {
		m.clip(a, b, offset, faceA)
	}
	if radii > 0 && max(fromA, fromB) > -FaceBias {
		m.roundCorners(a, b, offset)
	}
}

// bestRectangleFaces is bestFace in both directions, by projecting half extents instead of vertices.
func bestRectangleFaces(a, b *Hull, offset Vec2) (faceA, faceB int, fromA, fromB float32) {
	apart := b.Points[0].Add(b.Points[2]).Sub(a.Points[0].Add(a.Points[2])).Scale(0.5).Add(offset)
	cos, sin := Abs(a.Normals[0].Dot(b.Normals[0])), Abs(a.Normals[0].Dot(b.Normals[1]))
	faceA, fromA = a.bestRectangleFace(apart, b.Half, cos, sin)
	faceB, fromB = b.bestRectangleFace(apart.Neg(), a.Half, cos, sin)
	return faceA, faceB, fromA, fromB
}

func (h *Hull) bestRectangleFace(apart, otherHalf Vec2, cos, sin float32) (face int, separation float32) {
	along := h.Normals[0].Dot(apart)
	separation = Abs(along) - h.Half.X - otherHalf.Dot(Vec2{X: cos, Y: sin})
	across := h.Normals[1].Dot(apart)
	if s := Abs(across) - h.Half.Y - otherHalf.Dot(Vec2{X: sin, Y: cos}); s > separation {
		face, separation, along = 1, s, across
	}
	return face + 2*int(Bit(along < 0)), separation
}

// roundCorners replaces the contact where rounded corners meet, since no face has their normal.
func (m *Manifold) roundCorners(a, b *Hull, offset Vec2) {
	near := closestPoints(a, b, offset)
	apart := near.onB.Sub(near.onA)
	if apart.Len() <= 2*FaceBias {
		return
	}
	normal := apart.Normalize()
	if m.Count == 0 || normal.Dot(m.Normal) < parallel || m.Gap() > near.distance-a.Radius-b.Radius+Slop {
		*m = Manifold{Normal: normal}
		m.touchAt(a, b, near.onB, near.distance)
	}
}

// clip makes two points from the part of b's most opposed edge that lies over a face of a.
func (m *Manifold) clip(a, b *Hull, offset Vec2, face int) {
	normal := a.Normals[face]
	m.Normal = normal
	opposed, least := 0, normal.Dot(b.Normals[0])
	for i := 1; i < b.Count; i++ {
		if d := normal.Dot(b.Normals[i]); d < least {
			opposed, least = i, d
		}
	}
	// The edges run in opposite directions, so the end of b's is near the start of a's.
	faceEnd, opposedEnd := a.next(face), b.next(opposed)
	start, tangent := a.Points[face], normal.Perp()
	length := a.Points[faceEnd].Sub(start).Dot(tangent)
	first, second := b.Points[opposedEnd].Add(offset), b.Points[opposed].Add(offset)
	low, high := first.Sub(start).Dot(tangent), second.Sub(start).Dot(tangent)
	if high < 0 || low > length {
		return
	}
	if span := high - low; span > FaceBias {
		edge := second.Sub(first)
		if low < 0 {
			first = first.AddScaled(edge, -low/span)
		}
		if high > length {
			second = second.AddScaled(edge, (length-high)/span)
		}
	}
	// The far point is kept however far it is, or a plank that has landed on one end could slap through the floor.
	radii := a.Radius + b.Radius
	if gap, otherGap := first.Sub(start).Dot(normal)-radii, second.Sub(start).Dot(normal)-radii; gap <= Margin || otherGap <= Margin {
		m.Points[0] = m.point(b, first, gap, face<<8|opposedEnd)
		m.Points[1] = m.point(b, second, otherGap, faceEnd<<8|opposed)
		m.Count = 2
	}
}
