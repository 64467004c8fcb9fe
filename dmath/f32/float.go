package f32

import "math"

const (
	signBit      = 1 << 31
	fractionBits = 23
	fractionMask = 1<<fractionBits - 1
	exponentBias = 127
	oneBits      = exponentBias << fractionBits
	infBits      = 0xff << fractionBits
	nanBits      = infBits | 1<<(fractionBits-1)

	// Adding rounder to a float64 leaves the nearest integer in the low bits.
	rounder = 0x1.8p52
)

// signs is indexed by a sign bit, where a branch would often be mispredicted.
var signs = [2]float64{1, -1}

func signOf(x float32) float64 {
	return signs[math.Float32bits(x)>>31]
}

// sizeIn reports whether 2^from <= |x| < 2^to.
func sizeIn(x float32, from, to int32) bool {
	return math.Float32bits(x)&^signBit-uint32(exponentBias+from)<<fractionBits < uint32(to-from)<<fractionBits
}

func isPositiveNormal(x float32) bool {
	return math.Float32bits(x)-1<<fractionBits < infBits-1<<fractionBits
}

// madd returns a*b + c with two roundings on every target.
func madd(a, b, c float64) float64 {
	return float64(a*b) + c
}

// sqrt is correctly rounded: 53 bits are enough to round a root twice.
func sqrt(x float32) float32 {
	return float32(math.Sqrt(float64(x)))
}
