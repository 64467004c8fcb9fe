package geom

// Separation is how two hulls stand to each other.
type Separation struct {
	Gap    float32 // if negative, how far b must go along the normal to be clear
	Normal Vec2    // from a to b
	Point  Vec2    // on a's surface, relative to its body
}

// Separate measures the gap between a and b, or the depth of their overlap.
func Separate(a, b *Hull, offset Vec2) Separation {
	near := closestPoints(a, b, offset)
	s := Separation{near.distance, near.onB.Sub(near.onA).Normalize(), near.onA}
	faceA, fromA := bestFace(a, b, offset)
	faceB, fromB := bestFace(b, a, offset.Neg())
	// A face's normal is exact, and the direction between two close points is not.
	const rounding = Slop / 100
	switch most := max(fromA, fromB); {
	case most == -huge:
		if s.Normal == (Vec2{}) {
			s.Normal.Y = 1
		}
	case most >= 0 && most < near.distance-rounding:
	case fromA >= fromB:
		s.Gap, s.Normal = fromA, a.Normals[faceA]
	default:
		s.Gap, s.Normal = fromB, b.Normals[faceB].Neg()
	}
	s.Gap, s.Point = s.Gap-a.Radius-b.Radius, s.Point.AddScaled(s.Normal, a.Radius)
	return s
}

// Faces reports whether b is on the side of h that collides, which for all but a Link is any side.
func (h *Hull) Faces(b *Hull, offset Vec2) bool {
	return h.Kind != Link || h.facesPoint(b.middle().Add(offset))
}

// NormalNearest returns the normal of the face that most nearly faces a direction, or zero if no face does.
func (h *Hull) NormalNearest(direction Vec2) (nearest Vec2) {
	for _, normal := range h.Normals[:h.faces()] {
		if normal.Dot(direction) > nearest.Dot(direction) {
			nearest = normal
		}
	}
	return nearest
}

// Width returns the length of h's shadow on a line.
func (h *Hull) Width(direction Vec2) float32 {
	low, high := float32(huge), float32(-huge)
	for _, p := range h.Points[:h.Count] {
		low, high = min(low, p.Dot(direction)), max(high, p.Dot(direction))
	}
	return high - low + float32(2*h.Radius)
}
