package geom

// nearest describes the closest points of two cores that do not intersect.
type nearest struct {
	onA, onB Vec2 // both relative to A's body
	distance float32
}

// Gap returns the distance between the surfaces of a and b. It is negative if they overlap, but then no
// measure of depth.
func Gap(a, b *Hull, offset Vec2) float32 {
	if coresIntersect(a, b, offset) {
		return -Slop - a.Radius - b.Radius
	}
	return closestPoints(a, b, offset).distance - a.Radius - b.Radius
}

func coresIntersect(a, b *Hull, offset Vec2) bool {
	if a.Count == 1 && b.Count == 1 {
		return false
	}
	_, fromA := bestFace(a, b, offset)
	_, fromB := bestFace(b, a, offset.Neg())
	return fromA < 0 && fromB < 0
}

// bestFace returns the face of a that b's core is furthest in front of, and how far.
func bestFace(a, b *Hull, offset Vec2) (face int, separation float32) {
	separation = -huge
	for i := range a.faces() {
		normal := a.Normals[i]
		deepest := normal.Dot(b.Points[0])
		for _, p := range b.Points[1:b.Count] {
			deepest = min(deepest, normal.Dot(p))
		}
		if s := deepest + normal.Dot(offset.Sub(a.Points[i])); s > separation {
			face, separation = i, s
		}
	}
	return face, separation
}

// closestPoints tries every vertex against every edge. GJK would try fewer, but with at most 8 vertices
// it saves little, and its stopping rules are delicate in float32.
func closestPoints(a, b *Hull, offset Vec2) nearest {
	best, least := nearest{}, float32(huge)
	for _, p := range b.Points[:b.Count] {
		p = p.Add(offset)
		if q, square := a.closestOnEdges(p); square < least {
			best.onA, best.onB, least = q, p, square
		}
	}
	if b.Count > 1 {
		for _, p := range a.Points[:a.Count] {
			if q, square := b.closestOnEdges(p.Sub(offset)); square < least {
				best.onA, best.onB, least = p, q.Add(offset), square
			}
		}
	}
	best.distance = Sqrt(least)
	return best
}

// closestOnEdges returns the point of the core's boundary that is closest to p, and its squared distance.
func (h *Hull) closestOnEdges(p Vec2) (closest Vec2, square float32) {
	if h.Count <= 2 {
		closest = closestOnSegment(h.Points[0], h.Points[h.Count-1], p)
		return closest, closest.DistSq(p)
	}
	square = huge
	for i := range h.Count {
		q := closestOnSegment(h.Points[i], h.Points[h.next(i)], p)
		if s := q.DistSq(p); s < square {
			closest, square = q, s
		}
	}
	return closest, square
}

func closestOnSegment(from, to, p Vec2) Vec2 {
	edge := to.Sub(from)
	along := p.Sub(from).Dot(edge)
	if along <= 0 {
		return from
	}
	square := edge.LenSq()
	if along >= square {
		return to
	}
	return from.AddScaled(edge, along/square)
}
