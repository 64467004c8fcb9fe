//go:build mpfr

package main

import (
	"math"
	"math/rand/v2"
)

// A source draws one argument, and a region draws both.
type (
	source func(*rand.Rand) float64
	region func(*rand.Rand) (x, y float64)
)

func uniform(from, to float64) source {
	return func(r *rand.Rand) float64 { return from + (to-from)*fullFraction(r) }
}

// fullFraction is like Float64, but small values have random low bits too.
func fullFraction(r *rand.Rand) float64 {
	return float64(r.Uint64()) * 0x1p-64
}

// octaves draws either sign, with a size from 2^from up to 2^to.
func octaves(from, to int) source {
	return func(r *rand.Rand) float64 {
		return math.Copysign(math.Ldexp(1+r.Float64(), from+r.IntN(to-from)), r.Float64()-0.5)
	}
}

// near draws one of the centres, moved by anything from 0 to 2^44 ulp.
func near(centres ...float64) source {
	return func(r *rand.Rand) float64 { return nudge(r, centres[r.IntN(len(centres))]) }
}

func nearMultiples(step float64, count int) source {
	return func(r *rand.Rand) float64 { return nudge(r, step*float64(1+r.IntN(count))) }
}

func nudge(r *rand.Rand, x float64) float64 {
	return x + x*0x1p-53*octaves(-2, 44)(r)
}

func positive(s source) source {
	return func(r *rand.Rand) float64 { return math.Abs(s(r)) }
}

func whole(s source) source {
	return func(r *rand.Rand) float64 { return math.Round(s(r)) }
}

func pairs(x, y source) region {
	return func(r *rand.Rand) (float64, float64) { return x(r), y(r) }
}

func ratios(size, ratio source) region {
	return func(r *rand.Rand) (float64, float64) {
		x := size(r)
		return x, x * ratio(r)
	}
}

// powers draws a base, and the exponent that puts the result at 2^octave.
func powers(base, octave source) region {
	return func(r *rand.Rand) (float64, float64) {
		x := base(r)
		return x, octave(r) * math.Ln2 / math.Log(x)
	}
}

// exactPowers draws (a^(2^k))^(n/2^k), which often lies on a float32 midpoint.
func exactPowers(r *rand.Rand) (x, y float64) {
	k := r.IntN(4)
	x = math.Ldexp(float64(1+r.IntN(1<<(1+r.IntN(min(13, 24>>k))))), (r.IntN(100)-70)>>k)
	for range k {
		x *= x
	}
	return x, math.Ldexp(float64(r.IntN(20)-4), -k)
}

// rightTriangles draws whole legs whose whole hypotenuse has about 25 bits.
func rightTriangles(r *rand.Rand) (x, y float64) {
	m, n := float64(3000+r.IntN(1500)), float64(1+r.IntN(3000))
	return m*m - n*n, 2 * m * n
}

// thinTriangles draws a short leg that lengthens the long one by an odd number
// of half ulps, as nearly as it can.
func thinTriangles(r *rand.Rand) (x, y float64) {
	x = float64(1<<23 + r.IntN(1<<23))
	midpoint := x + float64(r.IntN(4)) + 0.5
	return x, math.Sqrt(midpoint*midpoint - x*x)
}
