package dmath

// Vec2 is a point or a direction in the plane.
//
// Its methods round their operands on the way in and their products on the way
// out, so that inlining cannot fuse them with the caller's arithmetic.
type Vec2 struct {
	X, Y float64
}

// Add returns v + w.
func (v Vec2) Add(w Vec2) Vec2 {
	return Vec2{float64(v.X) + float64(w.X), float64(v.Y) + float64(w.Y)}
}

// Sub returns v - w.
func (v Vec2) Sub(w Vec2) Vec2 {
	return Vec2{float64(v.X) - float64(w.X), float64(v.Y) - float64(w.Y)}
}

// Neg returns -v.
func (v Vec2) Neg() Vec2 {
	return Vec2{-float64(v.X), -float64(v.Y)}
}

// Scale returns v * s.
func (v Vec2) Scale(s float64) Vec2 {
	return Vec2{mul(v.X, s), mul(v.Y, s)}
}

// Div returns v / s.
func (v Vec2) Div(s float64) Vec2 {
	return Vec2{float64(float64(v.X) / s), float64(float64(v.Y) / s)}
}

// AddScaled returns v + w*s, as in pos.AddScaled(vel, dt).
func (v Vec2) AddScaled(w Vec2, s float64) Vec2 {
	return Vec2{float64(v.X) + mul(w.X, s), float64(v.Y) + mul(w.Y, s)}
}

// Lerp returns v + (w-v)*t.
func (v Vec2) Lerp(w Vec2, t float64) Vec2 {
	x, y := float64(v.X), float64(v.Y)
	return Vec2{x + mul(float64(w.X)-x, t), y + mul(float64(w.Y)-y, t)}
}

// Dot returns the dot product of v and w.
func (v Vec2) Dot(w Vec2) float64 {
	return mul(v.X, w.X) + mul(v.Y, w.Y)
}

// Cross returns the z component of the cross product of v and w. It is
// positive when the short turn from v to w goes from +X towards +Y.
func (v Vec2) Cross(w Vec2) float64 {
	return mul(v.X, w.Y) - mul(v.Y, w.X)
}

// Perp returns v after a quarter turn from +X towards +Y.
func (v Vec2) Perp() Vec2 {
	return Vec2{-float64(v.Y), float64(v.X)}
}

// LenSq returns the square of v's length.
func (v Vec2) LenSq() float64 {
	return float64(v.X*v.X) + float64(v.Y*v.Y)
}

// Len returns v's length. Where LenSq would overflow or underflow, use [Hypot].
func (v Vec2) Len() float64 {
	return sqrt(v.LenSq())
}

// DistSq returns the square of the distance from v to w.
func (v Vec2) DistSq(w Vec2) float64 {
	return v.Sub(w).LenSq()
}

// Dist returns the distance from v to w.
func (v Vec2) Dist(w Vec2) float64 {
	return sqrt(v.Sub(w).LenSq())
}

// Normalize returns v scaled to length 1, or the zero vector if Len is 0.
func (v Vec2) Normalize() Vec2 {
	n := v.Len()
	if n == 0 {
		return Vec2{}
	}
	return Vec2{float64(v.X / n), float64(v.Y / n)}
}

// Angle returns the angle from +X to v, in [-Pi, Pi].
func (v Vec2) Angle() float64 {
	return Atan2(v.Y, v.X)
}

// mul rounds its operands too, because the compiler turns a*2 into a+a, which
// would fuse with the product that made a.
func mul(a, b float64) float64 {
	return float64(float64(a) * float64(b))
}
