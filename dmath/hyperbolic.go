package dmath

import "math"

const (
	// Below hyperbolicSmall, e^x and e^-x cancel too far and a polynomial takes over.
	hyperbolicSmall = 0.125
	// Above hyperbolicLarge, e^-x is lost in the rounding of e^x.
	hyperbolicLarge = 24
)

// Sinh returns the hyperbolic sine of x. Sinh(±0) = ±0 and Sinh(±Inf) = ±Inf.
//
//go:noinline
func Sinh(x float64) float64 {
	switch a := math.Abs(x); {
	case a < tinyAngle:
		return x
	case a < hyperbolicSmall:
		z := float64(x * x)
		return madd(x*z, madd(z*z, madd(sinh3, z, sinh2), madd(sinh1, z, sinh0)), x)
	case math.IsNaN(x):
		return math.NaN()
	default:
		return flipSign(expMean(a, -1), x)
	}
}

// Cosh returns the hyperbolic cosine of x. Cosh(±Inf) = +Inf.
func Cosh(x float64) float64 {
	return expMean(math.Abs(x), 1)
}

// expMean returns (e^a + sign*e^-a) / 2 for a >= 0. The two exponentials share
// one reduction and one polynomial, and need no division.
//
//go:noinline
func expMean(a, sign float64) float64 {
	k, r := expReduce(a)
	if !(a < hyperbolicLarge) {
		if !(a < 750) {
			return expOutOfRange(a)
		}
		return expScaleFar(k-expSteps, r+expTail(r))
	}
	up, upExcess := expPower(k - expSteps)
	down, downExcess := expPower(-k - expSteps)
	down = float64(down * sign)
	z := float64(r * r)
	even, odd := float64(z*madd(exp2, z, exp0)), madd(z*r, madd(exp3, z, exp1), r)
	hi, lo := quickSum(up, down)
	return hi + (madd(up, (upExcess+even)+odd, lo) + float64(down*((downExcess+even)-odd)))
}

// Tanh returns the hyperbolic tangent of x. Tanh(±0) = ±0 and Tanh(±Inf) = ±1.
//
//go:noinline
func Tanh(x float64) float64 {
	a := math.Abs(x)
	switch {
	case a < tinyAngle:
		return x
	case a < hyperbolicSmall:
		z := float64(x * x)
		zz := float64(z * z)
		return madd(x*z, madd(zz, madd(zz, madd(tanh5, z, tanh4), madd(tanh3, z, tanh2)), madd(tanh1, z, tanh0)), x)
	case a > hyperbolicLarge:
		return flipSign(1, x)
	case math.IsNaN(x):
		return math.NaN()
	}
	// tanh a = 1 - 1/d with d = (e^2a + 1) / 2. A short quotient q makes 1-q
	// exact, and what it leaves over is divided again.
	k, r := expReduce(a + a)
	power, excess := expPower(k - expSteps)
	lo := float64(power * ((excess + r) + expTail(r)))
	d := (power + 0.5) + lo
	inverse, dh := 1/d, head(d)
	q := (inverse + 0x1p26) - 0x1p26
	rest := (1 - float64(q*dh)) - float64(q*(((power-dh)+0.5)+lo))
	return flipSign((1-q)-float64(rest*inverse), x)
}
