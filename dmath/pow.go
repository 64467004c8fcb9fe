package dmath

import "math"

// Pow returns x^y. Zeros, infinities, NaN and negative x give what they give
// in [math.Pow].
//
//go:noinline
func Pow(x, y float64) float64 {
	if y == 2 && !math.IsNaN(x) {
		return float64(x * x)
	}
	b := math.Float64bits(x)
	if !isPositiveNormal(b) || !isFinite(y) {
		switch {
		case y == 0 || x == 1:
			return 1
		case math.IsNaN(x) || math.IsNaN(y):
			return math.NaN()
		case math.Signbit(x):
			return powOfNegative(x, y)
		case x == 0 || b == infBits || !isFinite(y):
			return expOutOfRange(flipSign(y, x-1))
		}
		b = subnormalBits(x)
	}
	if y == 0.5 {
		return math.Sqrt(x)
	}

	// The exponential magnifies the logarithm's error by up to 2^10, so this
	// one carries the square of r in two parts as well.
	octave, point, r := logReduce(b)
	rh := head(r)
	hi, err1 := quickSum(madd(octave, ln2Hi, point.hi), r)
	hi, err2 := quickSum(hi, float64(-0.5*rh*rh))
	z := float64(r * r)
	tail := madd(z, madd(z, madd(powLog5, r, powLog4), madd(powLog3, r, powLog2)), madd(powLog1, r, powLog0))
	lo := madd(z*r, tail, madd(-0.5*(r-rh), r+rh, (err1+err2)+madd(octave, ln2Lo, point.lo)))

	logHi, yh := head(hi+lo), head(y)
	eHi := float64(yh * logHi)
	eLo := madd(y-yh, logHi, float64(y*((hi-logHi)+lo)))

	k, t := expReduce(eHi)
	t += eLo
	if eHi*eHi < 690*690 {
		return expScale(k, t+expTail(t))
	}
	if eHi*eHi > 750*750 {
		return expOutOfRange(eHi)
	}
	return expScaleFar(k, t+expTail(t))
}

// powOfNegative is Pow for an x with its sign bit set.
func powOfNegative(x, y float64) float64 {
	whole := y == math.Trunc(y)
	if !whole && x != 0 && isFinite(x) {
		return math.NaN()
	}
	if whole && math.Abs(y) < 0x1p53 && int64(y)&1 != 0 {
		return -Pow(-x, y)
	}
	return Pow(-x, y)
}
