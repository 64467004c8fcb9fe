package f32

import (
	"math/big"

	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/dmath/internal/bigmath"
)

// Sin returns the sine of x radians.
func Sin(x float32) float32 {
	return round(dmath.Sin(float64(x)), x, bigmath.Prec.Sin)
}

// Cos returns the cosine of x radians.
func Cos(x float32) float32 {
	return round(dmath.Cos(float64(x)), x, bigmath.Prec.Cos)
}

// Sincos returns Sin(x) and Cos(x), for less than the cost of both.
func Sincos(x float32) (sin, cos float32) {
	s, c := dmath.Sincos(float64(x))
	return round(s, x, bigmath.Prec.Sin), round(c, x, bigmath.Prec.Cos)
}

// Tan returns the tangent of x radians.
func Tan(x float32) float32 {
	return round(dmath.Tan(float64(x)), x, bigmath.Prec.Tan)
}

// Asin returns the arcsine of x, in radians.
func Asin(x float32) float32 {
	return round(dmath.Asin(float64(x)), x, bigmath.Prec.Asin)
}

// Acos returns the arccosine of x, in radians.
func Acos(x float32) float32 {
	return round(dmath.Acos(float64(x)), x, bigmath.Prec.Acos)
}

// Atan returns the arctangent of x, in radians.
func Atan(x float32) float32 {
	return round(dmath.Atan(float64(x)), x, bigmath.Prec.Atan)
}

// Atan2 returns the angle of the point (x, y), in [-Pi, Pi].
func Atan2(y, x float32) float32 {
	angle := dmath.Atan2(float64(y), float64(x))
	if isClear(angle) {
		return float32(angle)
	}
	if rounded, ok := settle(angle); ok {
		return rounded
	}
	return refine(func(p bigmath.Prec) *big.Float { return p.Atan2(p.Float(float64(y)), p.Float(float64(x))) })
}
