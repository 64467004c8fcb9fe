package f32

import (
	"math"

	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/dmath/internal/bigmath"
)

// Cbrt returns the cube root of x.
func Cbrt(x float32) float32 {
	if sizeIn(x, -126, 128) {
		b := math.Float32bits(x)
		exponent := b&^signBit>>fractionBits + 2 // biased by 129, a multiple of 3
		m := float64(math.Float32frombits(b&fractionMask | oneBits))
		scale := math.Float64frombits(uint64(exponent/3+1023-129/3)<<52|uint64(b&signBit)<<32) * cbrtOfPowers[exponent%3]

		// A guess of 16 bits, corrected by two terms of the binomial series.
		guess := float64(scale * madd(m*m, madd(cbrt4, m*m, madd(cbrt3, m, cbrt2)), madd(cbrt1, m, cbrt0)))
		h := float64(x)/(guess*guess*guess) - 1
		if y := madd(guess*h, madd(-1.0/9, h, 1.0/3), guess); isClear(y) {
			return float32(y)
		}
	}
	return round(dmath.Cbrt(float64(x)), x, bigmath.Prec.Cbrt)
}

// Hypot returns Sqrt(p*p + q*q) with no needless overflow or underflow.
func Hypot(p, q float32) float32 {
	pp, qq := float64(float64(p)*float64(p)), float64(float64(q)*float64(q))
	y := math.Sqrt(pp + qq)
	if y >= 0x1p-126 && isClear(y) {
		return float32(y)
	}
	return roundHypot(y, pp, qq)
}

// roundHypot rounds y, the approximate root of the exact squares pp + qq.
func roundHypot(y, pp, qq float64) float32 {
	if math.IsInf(pp, 1) || math.IsInf(qq, 1) {
		return float32(math.Inf(1))
	}
	if rounded, ok := settle(y); ok {
		return rounded
	}
	// The midpoint next to y has at most 25 bits. Its square is exact, and so
	// is the difference from the larger square, which leaves a sum whose sign is right.
	midpoint := math.Float64frombits((math.Float64bits(y) + 1<<27) &^ (1<<28 - 1))
	switch excess := (max(pp, qq) - float64(midpoint*midpoint)) + min(pp, qq); {
	case excess > 0:
		return float32(midpoint * (1 + 0x1p-40))
	case excess < 0:
		return float32(midpoint * (1 - 0x1p-40))
	}
	return float32(midpoint)
}
