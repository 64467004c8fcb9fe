package f32

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/dmath/internal/bigmath"
)

// Pow returns x^y.
func Pow(x, y float32) float32 {
	if isPositiveNormal(x) {
		// The logarithm's 2^-44 grows to 2^-37 here, still within isClear's allowance.
		if t := float64(float64(y) * quickLog2(logReduce(x))); t*t < quickOctaves*quickOctaves {
			if power := quickExp2(t); isClear(power) {
				return float32(power)
			}
		}
	}
	return roundPow(dmath.Pow(float64(x), float64(y)), x, y)
}

// roundPow returns x^y correctly rounded, given dmath's result.
func roundPow(power float64, x, y float32) float32 {
	if rounded, ok := settle(power); ok {
		return rounded
	}
	base := math.Abs(float64(x))
	size, ok := exactPow(base, float64(y))
	if !ok {
		size = float64(refine(func(p bigmath.Prec) *big.Float { return p.Pow(p.Float(base), p.Float(float64(y))) }))
	}
	return float32(math.Copysign(size, power))
}

// exactPow returns x^y if a float64 holds it exactly. That covers every result
// midway between two float32s, on which refine would never end. x is a positive
// float32 other than 1, and x^y is within the float32 range or next to it.
func exactPow(x, y float64) (float64, bool) {
	// y is an integer over a power of two, and x^y is rational only if x has
	// that many exact square roots in a row.
	for y != math.Trunc(y) {
		root := float64(float32(math.Sqrt(x)))
		if root*root != x {
			return 0, false
		}
		x, y = root, y+y
	}
	fraction, exponent := math.Frexp(x)
	significand := uint32(fraction * (1 << 24))
	zeros := bits.TrailingZeros32(significand)
	odd, power := float64(significand>>zeros), 1.0
	if odd != 1 {
		if y < 0 {
			return 0, false
		}
		for n := 0.0; n < y; n++ {
			if power *= odd; power >= 1<<53 {
				return 0, false
			}
		}
	}
	return math.Ldexp(power, (exponent-24+zeros)*int(y)), true
}
