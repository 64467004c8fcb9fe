package dmath

import "math"

// Asin returns the arcsine of x, in radians. Asin(±0) = ±0, and the result is
// NaN outside [-1, 1].
//
//go:noinline
func Asin(x float64) float64 {
	switch a := math.Abs(x); {
	case a < tinyAngle/2:
		return x
	case a <= 0.5:
		z := float64(x * x)
		return madd(x*z, asinLowTerms(z)+asinHighTerms(z), x)
	case a < 1:
		hi, lo := acosNearOne(a)
		return flipSign((piHi/2-hi)+(piLo/2-lo), x)
	case a == 1:
		return flipSign(math.Pi/2, x)
	}
	return math.NaN()
}

// Acos returns the arccosine of x, in radians. The result is NaN outside [-1, 1].
//
//go:noinline
func Acos(x float64) float64 {
	switch a := math.Abs(x); {
	case a <= 0.5:
		z := float64(x * x)
		hi, lo := quickSum(piHi/2, -x)
		return hi + ((lo + piLo/2) - float64(x*z*(asinLowTerms(z)+asinHighTerms(z))))
	case a < 1:
		hi, lo := acosNearOne(a)
		side := &halfPlanes[math.Float64bits(x)>>63]
		return madd(side.sign, hi, side.hi) + madd(side.sign, lo, side.lo)
	case x == 1:
		return 0
	case x == -1:
		return math.Pi
	}
	return math.NaN()
}

// acosNearOne returns acos(a) = 2 asin(sqrt((1-a)/2)) as hi+lo for a in
// (1/2, 1). hi is a multiple of 2^-51, so that taking it from Pi is exact.
func acosNearOne(a float64) (hi, lo float64) {
	z := float64(0.5 * (1 - a))
	square := 2 - (a + a)
	root := math.Sqrt(square)
	hi = head(root)
	rootError := (square - float64(hi*hi)) / (root + hi)
	return hi, madd(root*z, asinLowTerms(z)+asinHighTerms(z), rootError)
}

// asinLowTerms and asinHighTerms add up to (asin(x) - x) / x^3 at z = x^2, for
// z <= 1/4. They are apart so that each is small enough to inline.
func asinLowTerms(z float64) float64 {
	zz := float64(z * z)
	return asin0 + (float64(asin1*z) + float64(zz*(float64(asin3*z)+asin2+float64(zz*(float64(asin5*z)+asin4)))))
}

func asinHighTerms(z float64) float64 {
	zz := float64(z * z)
	return float64(zz * zz * zz * (float64(asin7*z) + asin6 + float64(zz*(float64(asin9*z)+asin8)) +
		float64(zz*zz*(float64(asin11*z)+asin10+float64(zz*asin12)))))
}
