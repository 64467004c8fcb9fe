package geom

import "github.com/lockstep/lockstep/dmath/f32"

// Bounds is a box with its sides along the axes.
type Bounds struct{ Min, Max Vec2 }

// Nowhere returns bounds that overlap nothing.
func Nowhere() Bounds { return Bounds{Vec2{X: huge, Y: huge}, Vec2{X: -huge, Y: -huge}} }

// Bounds returns a box around the outline at a pose, with room for half of Margin.
func (o *Outline) Bounds(origin Vec2, rot f32.Rot) Bounds {
	first := rot.Apply(o.Points[0])
	b := Bounds{first, first}
	for _, p := range o.Points[1:o.Count] {
		p = rot.Apply(p)
		b = b.Union(Bounds{p, p})
	}
	return Bounds{b.Min.Add(origin), b.Max.Add(origin)}.Grow(o.Radius + Margin/2)
}

// Overlaps reports whether b and c share a point.
func (b *Bounds) Overlaps(c *Bounds) bool { return b.Meets(*c) != 0 }

// Meets is Overlaps as 1 or 0.
func (b *Bounds) Meets(c Bounds) uint32 {
	// Which of four comparisons fails is hard to predict, so they are combined without branches.
	return Bit(b.Min.X <= c.Max.X) & Bit(c.Min.X <= b.Max.X) & Bit(b.Min.Y <= c.Max.Y) & Bit(c.Min.Y <= b.Max.Y)
}

// Bit returns 1 or 0.
func Bit(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}

// Contains reports whether c lies wholly in b.
func (b *Bounds) Contains(c *Bounds) bool {
	return b.Min.X <= c.Min.X && b.Min.Y <= c.Min.Y && c.Max.X <= b.Max.X && c.Max.Y <= b.Max.Y
}

// Union returns the smallest bounds around b and c.
func (b Bounds) Union(c Bounds) Bounds {
	return Bounds{
		Vec2{X: min(b.Min.X, c.Min.X), Y: min(b.Min.Y, c.Min.Y)},
		Vec2{X: max(b.Max.X, c.Max.X), Y: max(b.Max.Y, c.Max.Y)},
	}
}

// Grow returns b with each side moved out by distance.
func (b Bounds) Grow(distance float32) Bounds {
	return Bounds{Vec2{X: b.Min.X - distance, Y: b.Min.Y - distance}, Vec2{X: b.Max.X + distance, Y: b.Max.Y + distance}}
}

// Stretch returns the bounds that b sweeps out when it moves by shift.
func (b Bounds) Stretch(shift Vec2) Bounds {
	return b.Union(Bounds{b.Min.Add(shift), b.Max.Add(shift)})
}

// Girth returns half of the perimeter, to which the chance of being hit by a query is proportional.
func (b Bounds) Girth() float32 { return (b.Max.X - b.Min.X) + (b.Max.Y - b.Min.Y) }

// Entry returns the fraction of the ray at which it enters b, if that is at most limit.
// Rounding is monotonic, so a ray never enters a box later than it enters one inside it.
func (b *Bounds) Entry(from, shift Vec2, limit float32) (fraction float32, ok bool) {
	enterX, leaveX := slab(b.Min.X-from.X, b.Max.X-from.X, shift.X)
	enterY, leaveY := slab(b.Min.Y-from.Y, b.Max.Y-from.Y, shift.Y)
	fraction = max(0, enterX, enterY)
	return fraction, fraction <= min(limit, leaveX, leaveY)
}

func slab(low, high, shift float32) (enter, leave float32) {
	switch {
	case shift > 0:
		return float32(low / shift), float32(high / shift)
	case shift < 0:
		return float32(high / shift), float32(low / shift)
	case low <= 0 && 0 <= high:
		return -huge, huge
	}
	return huge, -huge
}
