package geom

// CastRay returns the fraction of shift at which a ray enters h, and the normal there.
// A ray that starts inside h, or behind a Link, does not hit.
func (h *Hull) CastRay(from, shift Vec2) (fraction float32, normal Vec2, ok bool) {
	switch {
	case h.Kind == Link:
		fraction, ok = h.castAtFace(front, from, shift)
		return fraction, h.Normals[front], ok
	case h.Radius > 0 && Gap(h, &Hull{Count: 1}, from) < 0:
		return 0, Vec2{}, false
	}
	return h.castFromOutside(from, shift)
}

// castFromOutside meets a Link from either side.
func (h *Hull) castFromOutside(from, shift Vec2) (fraction float32, normal Vec2, ok bool) {
	if h.Radius == 0 && h.Count > 2 {
		return h.castAtPolygon(from, shift)
	}
	fraction = huge
	for i := range h.faces() {
		if t, hit := h.castAtFace(i, from, shift); hit && t < fraction {
			fraction, normal, ok = t, h.Normals[i], true
		}
	}
	for _, p := range h.Points[:h.Count] {
		if t, n, hit := castAtCircle(from.Sub(p), shift, h.Radius); hit && t < fraction {
			fraction, normal, ok = t, n, true
		}
	}
	return fraction, normal, ok
}

func (h *Hull) castAtFace(face int, from, shift Vec2) (fraction float32, ok bool) {
	normal, start := h.Normals[face], h.Points[face]
	from = from.Sub(start)
	height, descent := from.Dot(normal)-h.Radius, -shift.Dot(normal)
	if height < 0 || descent <= 0 || height > descent {
		return 0, false
	}
	fraction = height / descent
	along := from.AddScaled(shift, fraction).Dot(normal.Perp())
	// The faces overlap a little, so that no ray slips through a seam.
	return fraction, along >= -FaceBias && along <= h.Points[h.next(face)].Dist(start)+FaceBias
}

// castAtPolygon narrows the ray to the part that is behind every face.
func (h *Hull) castAtPolygon(from, shift Vec2) (fraction float32, normal Vec2, ok bool) {
	leave := float32(1)
	for i, n := range h.Normals[:h.Count] {
		height, descent := from.Sub(h.Points[i]).Dot(n), -shift.Dot(n)
		switch {
		case descent > 0:
			if t := height / descent; t >= fraction {
				fraction, normal, ok = t, n, true
			}
		case height > 0:
			return 0, Vec2{}, false
		case descent < 0:
			leave = min(leave, height/descent)
		}
	}
	return fraction, normal, ok && fraction <= leave
}

// castAtCircle works from the ray's closest approach to the center; the quadratic formula cancels badly on long rays.
func castAtCircle(from, shift Vec2, radius float32) (fraction float32, normal Vec2, ok bool) {
	length := shift.Len()
	if length == 0 {
		return 0, Vec2{}, false
	}
	direction := shift.Div(length)
	approach := -from.Dot(direction)
	closest := from.AddScaled(direction, approach)
	square := float32(radius*radius) - closest.LenSq()
	if square < 0 || approach < 0 {
		return 0, Vec2{}, false
	}
	halfChord := Sqrt(square)
	fraction = max(0, approach-halfChord) / length
	return fraction, closest.AddScaled(direction, -halfChord).Normalize(), fraction <= 1
}
