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
//
//go:noinline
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
	p := &sineTable[(k+steps)%stepsPerTurn]
	hi, lo := p.along(t, w-sinTail(t-w))
	return hi + madd(p.hi, cosTail(t-w), lo)
}

// Sincos returns Sin(x) and Cos(x), for less than the cost of both.
//
//go:noinline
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
	p, q := &sineTable[k%stepsPerTurn], &sineTable[(k+quarterTurn)%stepsPerTurn]
	sinHi, sinLo := p.along(t, w-s)
	cosHi, cosLo := q.along(t, w-s)
	return sinHi + madd(p.hi, c, sinLo), cosHi + madd(q.hi, c, cosLo)
}

// Tan returns the tangent of x radians. Tan(±0) = ±0 and Tan(±Inf) = NaN.
//
//go:noinline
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
	// tan x = (sin + cos tan r) / (cos - sin tan r). A short quotient with r
	// for tan r need not wait for the polynomial; the rest is divided after it.
	sin, cos := &sineTable[k%stepsPerTurn], &sineTable[(k+quarterTurn)%stepsPerTurn]
	numHi, numLo := sin.along(t, w)
	denHi, denLo := cos.along(t, w)
	den := denHi + denLo
	q, d := head((numHi+numLo)/den), head(den)
	tail := tanTail(t - w)
	denTail := float64(tail * sin.hi)
	rest := ((numHi - float64(q*d)) + madd(tail, cos.hi, numLo)) - float64(q*(((denHi-d)+denLo)-denTail))
	return q + rest/(den-denTail)
}

// along follows the tangent line at p for t-w radians, and returns hi+lo.
//
// hi is exact: the slope has a whole part only where the sine is smaller than
// the argument that t came from, so the sum needs no bits that it lacks. That
// keeps full precision next to the zeros without a branch.
func (p *sinePoint) along(t, w float64) (hi, lo float64) {
	hi = p.hi + float64(p.unit*t)
	lo = (p.lo - float64(p.unit*w)) + float64(p.slope*(t-w))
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

// tanTail returns tan(r) - r within half a step of 0.
func tanTail(r float64) float64 {
	z := float64(r * r)
	return float64(r * z * madd(z*z, madd(tan3, z, tan2), madd(tan1, z, tan0)))
}
