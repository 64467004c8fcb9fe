package f32

import (
	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/dmath/internal/bigmath"
)

// Exp returns e^x.
func Exp(x float32) float32 {
	return round(dmath.Exp(float64(x)), x, bigmath.Prec.Exp)
}

// Exp2 returns 2^x.
func Exp2(x float32) float32 {
	y := dmath.Exp2(float64(x))
	if isClear(y) {
		return float32(y)
	}
	return roundPow(y, 2, x)
}

// Log returns the natural logarithm of x.
func Log(x float32) float32 {
	return round(dmath.Log(float64(x)), x, bigmath.Prec.Log)
}

// Log2 returns the binary logarithm of x.
func Log2(x float32) float32 {
	return round(dmath.Log2(float64(x)), x, bigmath.Prec.Log2)
}

// Log10 returns the decimal logarithm of x.
func Log10(x float32) float32 {
	return round(dmath.Log10(float64(x)), x, bigmath.Prec.Log10)
}

// Sinh returns the hyperbolic sine of x.
func Sinh(x float32) float32 {
	return round(dmath.Sinh(float64(x)), x, bigmath.Prec.Sinh)
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float32) float32 {
	return round(dmath.Cosh(float64(x)), x, bigmath.Prec.Cosh)
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float32) float32 {
	return round(dmath.Tanh(float64(x)), x, bigmath.Prec.Tanh)
}
