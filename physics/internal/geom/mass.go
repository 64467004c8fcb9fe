package geom

import (
	"math"

	"github.com/lockstep/lockstep/dmath/f32"
)

// Mass describes how matter is spread.
type Mass struct {
	Total   float32
	Center  Vec2
	Inertia float32 // about Center
}

// Add returns the mass of m and n together.
func (m Mass) Add(n Mass) Mass {
	if n.Total <= 0 {
		return m
	}
	total := m.Total + n.Total
	share := float32(n.Total / total)
	// This form of the parallel axis theorem only adds, so nothing cancels when a shape is far from the origin.
	spread := float32(float32(m.Total*share) * m.Center.DistSq(n.Center))
	return Mass{total, m.Center.Lerp(n.Center, share), m.Inertia + n.Inertia + spread}
}

// Mass sums the core's triangles, a strip along each face, and a sector at each corner.
func (h *Hull) Mass(density float32) Mass {
	if h.Count == 1 {
		return sector(h.Points[0], Vec2{}, 2*math.Pi, h.Radius).times(density)
	}
	var sum Mass
	for i := 2; i < h.Count; i++ {
		sum = sum.Add(triangle(h.Points[0], h.Points[i-1], h.Points[i]))
	}
	if h.Radius > 0 {
		for i, after := range h.Normals[:h.Count] {
			before := h.Normals[h.previous(i)]
			angle := Abs(f32.Atan2(before.Cross(after), before.Dot(after)))
			sum = sum.Add(sector(h.Points[i], before.Sub(after).Perp(), angle, h.Radius))
			sum = sum.Add(strip(h.Points[i], h.Points[h.next(i)], after, h.Radius))
		}
	}
	return sum.times(density)
}

func (m Mass) times(density float32) Mass {
	return Mass{float32(m.Total * density), m.Center, float32(m.Inertia * density)}
}

func triangle(a, b, c Vec2) Mass {
	ab, ac := b.Sub(a), c.Sub(a)
	inertia := float32((ab.LenSq() + ac.LenSq() + b.DistSq(c)) / 36)
	return Mass{1, a.Add(ab.Add(ac).Div(3)), inertia}.times(float32(0.5 * ab.Cross(ac)))
}

func strip(from, to, normal Vec2, width float32) Mass {
	inertia := float32((from.DistSq(to) + float32(width*width)) / 12)
	center := from.Lerp(to, 0.5).AddScaled(normal, float32(0.5*width))
	return Mass{1, center, inertia}.times(float32(from.Dist(to) * width))
}

// sector takes the integral of the unit vector over the sector's angle.
func sector(apex, integral Vec2, angle, radius float32) Mass {
	if angle == 0 {
		return Mass{}
	}
	halfSquare := float32(0.5 * float32(radius*radius))
	center := integral.Scale(float32(float32(radius*(2.0/3)) / angle))
	return Mass{1, apex.Add(center), halfSquare - center.LenSq()}.times(float32(halfSquare * angle))
}
