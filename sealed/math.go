package sealed

import (
	"math"

	"github.com/lockstep/lockstep/dmath"
)

// These stand for functions that package dmath lacks. They are built on it, and are within a few units in the last place.

// Log1p stands for [math.Log1p].
func Log1p(x float64) float64 {
	u := 1 + x
	if u == 1 || math.IsInf(x, 1) {
		return x
	}
	return dmath.Log(u) * (x / (u - 1)) // the quotient undoes the rounding of u
}

// Expm1 stands for [math.Expm1].
func Expm1(x float64) float64 {
	u := dmath.Exp(x)
	switch {
	case u == 1:
		return x
	case math.Abs(x) > 1:
		return u - 1
	}
	return (u - 1) * (x / dmath.Log(u))
}

// Above this, x*x+1 is x*x.
const large = 0x1p28

// Asinh stands for [math.Asinh].
func Asinh(x float64) float64 {
	a := math.Abs(x)
	if a > large {
		return math.Copysign(dmath.Log(a)+math.Ln2, x)
	}
	return math.Copysign(Log1p(a+a*a/(1+dmath.Hypot(1, a))), x)
}

// Acosh stands for [math.Acosh].
func Acosh(x float64) float64 {
	switch {
	case x < 1:
		return math.NaN()
	case x > large:
		return dmath.Log(x) + math.Ln2
	}
	return Log1p(x - 1 + math.Sqrt((x-1)*(x+1)))
}

// Atanh stands for [math.Atanh].
func Atanh(x float64) float64 {
	a := math.Abs(x)
	return math.Copysign(Log1p(2*a/(1-a))/2, x)
}

// ComplexAbs stands for cmplx.Abs.
func ComplexAbs(z complex128) float64 { return dmath.Hypot(real(z), imag(z)) }

// ComplexPhase stands for cmplx.Phase.
func ComplexPhase(z complex128) float64 { return dmath.Atan2(imag(z), real(z)) }

// ComplexPolar stands for cmplx.Polar.
func ComplexPolar(z complex128) (r, angle float64) { return ComplexAbs(z), ComplexPhase(z) }

// ComplexRect stands for cmplx.Rect.
func ComplexRect(r, angle float64) complex128 {
	sin, cos := dmath.Sincos(angle)
	return complex(r*cos, r*sin)
}

// ComplexExp stands for cmplx.Exp.
func ComplexExp(z complex128) complex128 {
	if imag(z) == 0 { // an infinite length times a sine of zero is no number
		return complex(dmath.Exp(real(z)), imag(z))
	}
	return ComplexRect(dmath.Exp(real(z)), imag(z))
}

// ComplexLog stands for cmplx.Log.
func ComplexLog(z complex128) complex128 { return complex(dmath.Log(ComplexAbs(z)), ComplexPhase(z)) }

// ComplexSqrt stands for cmplx.Sqrt.
func ComplexSqrt(z complex128) complex128 {
	x, y := real(z), imag(z)
	if z == 0 {
		return complex(0, y)
	}
	larger := math.Sqrt(float64(math.Abs(x)/2) + float64(ComplexAbs(z)/2))
	if x >= 0 {
		return complex(larger, y/(2*larger))
	}
	return complex(math.Abs(y)/(2*larger), math.Copysign(larger, y))
}

// ComplexPow stands for cmplx.Pow.
func ComplexPow(z, power complex128) complex128 {
	if z == 0 {
		return complex(dmath.Pow(0, real(power)), 0)
	}
	r, angle := ComplexPolar(z)
	a, b := real(power), imag(power)
	return ComplexRect(dmath.Pow(r, a)*dmath.Exp(-b*angle), float64(a*angle)+float64(b*dmath.Log(r)))
}
