package dmath

import "math"

// sinePoint holds the sine and its slope at a multiple of the step, Pi/64.
// The cosine's point is a quarter turn further on.
type sinePoint struct {
	hi, lo float64 // the sine; hi is a multiple of 2^-53
	unit   float64 // the slope's whole part: -1, 0 or 1
	slope  float64 // the rest of the slope
}

const (
	stepsPerTurn = uint64(len(sineTable))
	quarterTurn  = stepsPerTurn / 4
)

// Sin returns the sine of x radians. Sin(±0) = ±0 and Sin(±Inf) = NaN.
func Sin(x float64) float64 {
	return shiftedSin(x, 0)
}

// Cos returns the cosine of x radians. Cos(±Inf) = NaN.
func Cos(x float64) float64 {
	return shiftedSin(x, quarterTurn)
}

// shiftedSin returns the sine of x plus a whole number of steps.
func shiftedSin(x float64, steps uint64) float64 {
	k, t, w := reduce(x)
	if !reducedWell(x, t-w) {
		switch {
		case !isFinite(x):
			return math.NaN()
		case math.Abs(x) < tinyAngle && steps == 0:
			return x
		case math.Abs(x) < tinyAngle:
			return 1
		}
		k, t, w = reduceCarefully(x)
	}
	r := t - w
	hi, lo := sineTable[(k+steps)%stepsPerTurn].advance(t, w, sinTail(r), cosTail(r))
	return hi + lo
}

// Sincos returns Sin(x) and Cos(x), for less than the cost of both.
func Sincos(x float64) (sin, cos float64) {
	k, t, w := reduce(x)
	if !reducedWell(x, t-w) {
		switch {
		case !isFinite(x):
			return math.NaN(), math.NaN()
		case math.Abs(x) < tinyAngle:
			return x, 1
		}
		k, t, w = reduceCarefully(x)
	}
	s, c := sinTail(t-w), cosTail(t-w)
	sinHi, sinLo := sineTable[k%stepsPerTurn].advance(t, w, s, c)
	cosHi, cosLo := sineTable[(k+quarterTurn)%stepsPerTurn].advance(t, w, s, c)
	return sinHi + sinLo, cosHi + cosLo
}

// Tan returns the tangent of x radians. Tan(±0) = ±0 and Tan(±Inf) = NaN.
func Tan(x float64) float64 {
	k, t, w := reduce(x)
	if !reducedWell(x, t-w) {
		switch {
		case !isFinite(x):
			return math.NaN()
		case math.Abs(x) < tinyAngle:
			return x
		}
		k, t, w = reduceCarefully(x)
	}
	s, c := sinTail(t-w), cosTail(t-w)
	sinHi, sinLo := sineTable[k%stepsPerTurn].advance(t, w, s, c)
	cosHi, cosLo := sineTable[(k+quarterTurn)%stepsPerTurn].advance(t, w, s, c)

	// A short quotient, then the quotient of what that leaves over.
	cos := cosHi + cosLo
	inverse := 1 / cos
	q, d := head((sinHi+sinLo)*inverse), head(cos)
	rest := (sinHi - float64(q*d)) + (sinLo - float64(q*((cosHi-d)+cosLo)))
	return madd(rest, inverse, q)
}

// advance returns the sine at r = t-w radians past p as hi+lo, given
// s = sin(r)-r and c = cos(r)-1.
//
// hi is exact: the slope has a whole part only where the sine is smaller than
// the argument that t came from, so the sum needs no bits that it lacks. That
// keeps full precision next to the zeros without a branch.
func (p *sinePoint) advance(t, w, s, c float64) (hi, lo float64) {
	hi = p.hi + float64(p.unit*t)
	lo = (float64(p.hi*c) + p.lo) + float64(p.unit*(s-w)) + float64(p.slope*((t-w)+s))
	return hi, lo
}

// sinTail returns sin(r) - r within half a step of 0.
func sinTail(r float64) float64 {
	z := float64(r * r)
	return float64(r * z * madd(madd(sin2, z, sin1), z, sin0))
}

// cosTail returns cos(r) - 1 within half a step of 0.
func cosTail(r float64) float64 {
	z := float64(r * r)
	return float64(z * madd(madd(cos2, z, cos1), z, cos0))
}
