package dmath

import "math"

const (
	signBit      = 1 << 63
	fractionBits = 52
	fractionMask = 1<<fractionBits - 1
	exponentBias = 1023
	oneBits      = exponentBias << fractionBits
	minNormal    = 1 << fractionBits // as bits
	infBits      = 0x7ff << fractionBits

	// Adding rounder to a number below 2^51 rounds it to an integer and leaves
	// that integer in the low bits, with no conversion to go out of range.
	rounder = 0x1.8p52
)

// madd returns a*b + c with two roundings on every target.
func madd(a, b, c float64) float64 {
	return float64(a*b) + c
}

// head returns the leading 26 bits of x. The product of two heads is exact.
func head(x float64) float64 {
	return math.Float64frombits(math.Float64bits(x) &^ (1<<27 - 1))
}

// quickSum returns a+b and its rounding error. It needs a to be a multiple of
// b's last place, as it is when |a| >= |b|.
func quickSum(a, b float64) (sum, err float64) {
	sum = a + b
	return sum, (a - sum) + b
}

// flipSign returns y, negated if x has its sign bit set.
func flipSign(y, x float64) float64 {
	return math.Float64frombits(math.Float64bits(y) ^ math.Float64bits(x)&signBit)
}

// sqrt lets Vec2 and Rot share their source with the float32 twins.
func sqrt(x float64) float64 {
	return math.Sqrt(x)
}

func isFinite(x float64) bool {
	return math.Float64bits(x)&^signBit < infBits
}

// isModerate reports whether a is in [2^-400, 2^400), where its square and the
// rounding error of that are both normal numbers.
func isModerate(a float64) bool {
	return math.Float64bits(a)-(exponentBias-400)<<fractionBits < 800<<fractionBits
}

// moderator returns a power of two that brings a into the moderate range from
// outside it.
func moderator(a float64) float64 {
	if a < 1 {
		return 0x1p700
	}
	return 0x1p-700
}

func isPositiveNormal(bits uint64) bool {
	return bits-minNormal < infBits-minNormal
}
