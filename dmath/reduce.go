package dmath

import (
	"math"
	"math/bits"
)

// Below tinyAngle, sin x and tan x round to x, and cos x to 1.
const tinyAngle = 0x1p-27

// reduce splits x into k steps of Pi/64 and a remainder t-w. Only the low bits
// of k count. Below 2^21, t is exact and w is off by about 2^-83 of x.
func reduce(x float64) (k uint64, t, w float64) {
	n := madd(x, 64/math.Pi, rounder)
	k = math.Float64bits(n)
	n -= rounder
	return k, x - float64(n*angleStepHi), float64(n * angleStepLo)
}

// reducedWell reports whether the remainder r dwarfs the error of reduce. The
// one comparison also turns away zero, infinities, NaN and all x above 2^20.
func reducedWell(x, r float64) bool {
	return r*r > x*x*0x1p-50
}

// reduceCarefully is reduce for the x that reducedWell turns away, provided
// that they are finite and not below tinyAngle.
func reduceCarefully(x float64) (k uint64, t, w float64) {
	if math.Abs(x) < 0x1p21 {
		// A small remainder matters only where the sine or cosine is small too.
		if k, t, w = reduce(x); k%quarterTurn != 0 || math.Abs(t-w) > math.Abs(x)*0x1p-25 {
			return k, t, w
		}
	}
	k, hi, lo := reduceExactly(x)
	t = hi
	if k%quarterTurn != 0 {
		t = (hi + 1.5) - 1.5 // a multiple of 2^-52, so that along adds it exactly
	}
	return k, t, (t - hi) - lo
}

// reduceExactly splits x into k steps and a remainder hi+lo that is good to
// 2^-62 of itself. It multiplies x's integer significand by the 192 bits of
// 1/(2 Pi) that matter: earlier bits only add whole turns (Payne and Hanek).
func reduceExactly(x float64) (k uint64, hi, lo float64) {
	b := math.Float64bits(x)
	m := b&fractionMask | 1<<fractionBits
	first := b&^signBit>>fractionBits - (exponentBias + fractionBits) + 64*turnBitsPadding
	words, shift := turnBits[first/64:][:4], first%64
	carry1, turn2 := bits.Mul64(m, joinBits(words[2], words[3], shift))
	carry0, turn1 := bits.Mul64(m, joinBits(words[1], words[2], shift))
	turn1, overflow := bits.Add64(turn1, carry1, 0)
	turn0 := m*joinBits(words[0], words[1], shift) + carry0 + overflow

	// The top 7 bits of the turn count steps; the rest is a signed fraction of one.
	k = (turn0 + 1<<56) >> 57
	negative := uint64(int64(turn0<<7) >> 63)
	f0, f1 := joinBits(turn0, turn1, 7)^negative, joinBits(turn1, turn2, 7)^negative

	// A small remainder matters only next to a multiple of Pi/2. No float64
	// comes within 2^-61 of one, so f0 holds the leading bit there.
	zeros := uint64(bits.LeadingZeros64(f0))
	r0, r1 := bits.Mul64(joinBits(f0, f1, zeros), angleStepBits)
	scale := math.Float64frombits((exponentBias-68-zeros)<<fractionBits | (negative^b)&signBit)
	hi = float64(float64(int64(r0>>11)) * 0x1p11 * scale)
	lo = float64(float64(int64(joinBits(r0, r1, 53)>>11)) * 0x1p-42 * scale)
	if x < 0 {
		k = -k
	}
	return k, hi, lo
}

// joinBits returns the 64 bits that start n bits into a and run on into b.
func joinBits(a, b, n uint64) uint64 {
	return a<<(n&63) | b>>1>>(^n&63)
}
