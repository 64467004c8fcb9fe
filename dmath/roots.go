package dmath

import "math"

// Cbrt returns the cube root of x. Cbrt(±0) = ±0 and Cbrt(±Inf) = ±Inf.
//
//go:noinline
func Cbrt(x float64) float64 {
	b := math.Float64bits(x) &^ signBit
	if !isPositiveNormal(b) {
		switch {
		case b == 0 || b == infBits:
			return x
		case b > infBits:
			return math.NaN()
		}
		return float64(Cbrt(x*0x1p54) * 0x1p-18)
	}
	// The bias is a multiple of 3, so the biased exponent divides as it is.
	exponent := uint32(b >> fractionBits)
	third, rest := exponent/3, exponent%3
	m := math.Float64frombits(b&fractionMask | oneBits)
	a := math.Float64frombits(b&fractionMask | uint64(exponentBias+rest)<<fractionBits)

	// A guess of 17 bits has an exact cube. The binomial series corrects it.
	z := float64(m * m)
	guess := madd(z, madd(cbrt4, z, madd(cbrt3, m, cbrt2)), madd(cbrt1, m, cbrt0))
	guess = madd(guess, cbrtOfPowers[rest], 0x1p36) - 0x1p36
	cube := float64(guess * guess * guess)
	h := (a - cube) / cube
	root := madd(guess*h, madd(madd(5.0/81, h, -1.0/9), h, 1.0/3), guess)

	scale := uint64(third+exponentBias-exponentBias/3)<<fractionBits | math.Float64bits(x)&signBit
	return float64(root * math.Float64frombits(scale))
}

// Hypot returns Sqrt(p*p + q*q) with no needless overflow or underflow. It is
// +Inf if either argument is infinite, even if the other is NaN.
//
//go:noinline
func Hypot(p, q float64) float64 {
	p, q = math.Abs(p), math.Abs(q)
	sum := p + q
	if !isModerate(sum) {
		return hypotExtreme(p, q)
	}
	// Cut both to one grid, 26 bits below their sum. The squares of the heads
	// then add exactly, and only one rounding comes before the root.
	grid := float64(sum * 0x1p27)
	ph, qh := (p+grid)-grid, (q+grid)-grid
	return math.Sqrt(madd(ph, ph, float64(qh*qh)) + madd(p-ph, p+ph, float64((q-qh)*(q+qh))))
}

func hypotExtreme(p, q float64) float64 {
	switch {
	case p > math.MaxFloat64 || q > math.MaxFloat64:
		return math.Inf(1)
	case math.IsNaN(p + q):
		return math.NaN()
	case p+q == 0:
		return 0
	}
	scale := moderator(p + q)
	return float64(Hypot(float64(p*scale), float64(q*scale)) / scale)
}
