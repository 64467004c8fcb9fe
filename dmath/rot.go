package dmath

// Rot is a rotation in the plane, kept as the cosine and sine of its angle.
// Positive angles turn from +X towards +Y.
//
// The zero Rot is not a rotation: start from [NewRot] or Rot{Cos: 1}. Like
// those of [Vec2], its methods cannot fuse with the caller's arithmetic.
type Rot struct {
	Cos, Sin float64
}

// NewRot returns the rotation by angle radians.
func NewRot(angle float64) Rot {
	sin, cos := Sincos(angle)
	return Rot{cos, sin}
}

// Angle returns r's angle, in [-Pi, Pi].
func (r Rot) Angle() float64 {
	return Atan2(r.Sin, r.Cos)
}

// Apply returns v turned by r.
func (r Rot) Apply(v Vec2) Vec2 {
	return Vec2{mul(r.Cos, v.X) - mul(r.Sin, v.Y), mul(r.Sin, v.X) + mul(r.Cos, v.Y)}
}

// Unapply returns v turned back by r.
func (r Rot) Unapply(v Vec2) Vec2 {
	return Vec2{mul(r.Cos, v.X) + mul(r.Sin, v.Y), mul(r.Cos, v.Y) - mul(r.Sin, v.X)}
}

// Mul returns the rotation by the sum of the angles of r and q.
func (r Rot) Mul(q Rot) Rot {
	return Rot{mul(r.Cos, q.Cos) - mul(r.Sin, q.Sin), mul(r.Sin, q.Cos) + mul(r.Cos, q.Sin)}
}

// Inverse returns the rotation that undoes r.
func (r Rot) Inverse() Rot {
	return Rot{float64(r.Cos), -float64(r.Sin)}
}

// Normalize removes the drift in length that a long chain of Mul builds up.
// It turns the zero Rot into the rotation by 0.
func (r Rot) Normalize() Rot {
	n := sqrt(float64(r.Cos*r.Cos) + float64(r.Sin*r.Sin))
	if n == 0 {
		return Rot{Cos: 1}
	}
	return Rot{float64(r.Cos / n), float64(r.Sin / n)}
}
