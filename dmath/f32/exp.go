package f32

import (
	"math"

	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/dmath/internal/bigmath"
)

// quickOctaves bounds the exponents whose powers of two are normal float32s.
const quickOctaves = 125

// Exp returns e^x.
func Exp(x float32) float32 {
	if t := float64(float64(x) * math.Log2E); t*t < quickOctaves*quickOctaves {
		if y := quickExp2(t); isClear(y) {
			return float32(y)
		}
	}
	return round(dmath.Exp(float64(x)), x, bigmath.Prec.Exp)
}

// Exp2 returns 2^x.
func Exp2(x float32) float32 {
	if t := float64(x); t*t < quickOctaves*quickOctaves {
		if y := quickExp2(t); isClear(y) {
			return float32(y)
		}
	}
	return roundPow(dmath.Exp2(float64(x)), 2, x)
}

// Sinh returns the hyperbolic sine of x.
func Sinh(x float32) float32 {
	switch a := float64(x); {
	case sizeIn(x, -3, 6):
		e := quickExp2(float64(a * math.Log2E))
		if y := float64(0.5*e) - 0.5/e; isClear(y) {
			return float32(y)
		}
	case sizeIn(x, -125, -3):
		z := float64(a * a)
		if y := madd(a*z, madd(madd(sinh2, z, sinh1), z, sinh0), a); isClear(y) {
			return float32(y)
		}
	}
	return round(dmath.Sinh(float64(x)), x, bigmath.Prec.Sinh)
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float32) float32 {
	if t := float64(float64(x) * math.Log2E); t*t < quickOctaves*quickOctaves {
		e := quickExp2(t)
		if y := madd(0.5, e, 0.5/e); isClear(y) {
			return float32(y)
		}
	}
	return round(dmath.Cosh(float64(x)), x, bigmath.Prec.Cosh)
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float32) float32 {
	switch a := float64(x); {
	case sizeIn(x, -3, 5):
		e := quickExp2(float64(a * (2 * math.Log2E)))
		if y := (e - 1) / (e + 1); isClear(y) {
			return float32(y)
		}
	case sizeIn(x, -125, -3):
		z := float64(a * a)
		if y := madd(a*z, madd(z*z, madd(tanh3, z, tanh2), madd(tanh1, z, tanh0)), a); isClear(y) {
			return float32(y)
		}
	}
	return round(dmath.Tanh(float64(x)), x, bigmath.Prec.Tanh)
}

// quickExp2 returns 2^t to within 2^-40 of itself, for |t| < 1000.
func quickExp2(t float64) float64 {
	n := t + rounder/128
	k, r := math.Float64bits(n), t-(n-rounder/128)
	power := math.Float64frombits(expTable[k%128] + k>>7<<52)
	return float64(power * (float64(r*r*(float64(twoTo2*r)+twoTo1)) + (float64(twoTo0*r) + 1)))
}
