package f32

import (
	"math"
	"math/big"

	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/dmath/internal/bigmath"
)

// halfTurns is indexed by a sign bit: where the angles of that half plane start.
var halfTurns = [2]float64{0, math.Pi}

// Asin returns the arcsine of x, in radians.
func Asin(x float32) float32 {
	switch {
	case sizeIn(x, -6, 0):
		if y := (math.Pi/2 - quickAcos(math.Abs(float64(x)))) * signOf(x); isClear(y) {
			return float32(y)
		}
	case sizeIn(x, -125, -6):
		if y := oddPolynomial(float64(x), asin0, asin1); isClear(y) {
			return float32(y)
		}
	}
	return round(dmath.Asin(float64(x)), x, bigmath.Prec.Asin)
}

// Acos returns the arccosine of x, in radians.
func Acos(x float32) float32 {
	if a := math.Abs(float64(x)); a < 1 {
		if y := mirror(quickAcos(a), x); isClear(y) {
			return float32(y)
		}
	}
	return round(dmath.Acos(float64(x)), x, bigmath.Prec.Acos)
}

// Atan returns the arctangent of x, in radians.
func Atan(x float32) float32 {
	switch {
	case sizeIn(x, -6, 6):
		angle, rest := atanReduce(math.Abs(float64(x)))
		if y := (angle + oddPolynomial(rest, atan0, atan1)) * signOf(x); isClear(y) {
			return float32(y)
		}
	case sizeIn(x, -125, -6):
		if y := oddPolynomial(float64(x), atan0, atan1); isClear(y) {
			return float32(y)
		}
	case sizeIn(x, 6, 128):
		if y := madd(math.Pi/2, signOf(x), oddPolynomial(-1/float64(x), atan0, atan1)); isClear(y) {
			return float32(y)
		}
	}
	return round(dmath.Atan(float64(x)), x, bigmath.Prec.Atan)
}

// Atan2 returns the angle of the point (x, y), in [-Pi, Pi].
func Atan2(y, x float32) float32 {
	if q := math.Abs(float64(y) / float64(x)); q >= 0x1p-6 && q <= 0x1p6 {
		angle, rest := atanReduce(q)
		if angle = mirror(angle+oddPolynomial(rest, atan0, atan1), x); isClear(angle) {
			return float32(angle * signOf(y))
		}
	}
	if rounded, ok := settle(dmath.Atan2(float64(y), float64(x))); ok {
		return rounded
	}
	return refine(func(p bigmath.Prec) *big.Float { return p.Atan2(p.Float(float64(y)), p.Float(float64(x))) })
}

// mirror returns angle, or Pi - angle if x has its sign bit set.
func mirror(angle float64, x float32) float64 {
	return madd(angle, signOf(x), halfTurns[math.Float32bits(x)>>31])
}

// atanReduce writes atan(a) as angle + atan(rest), with |rest| <= 2^-6, for a
// in [2^-6, 2^6]. The table's points are the numbers with five significant bits.
func atanReduce(a float64) (angle, rest float64) {
	const shift, first = 52 - 4, (1023 - 6) << 4
	i := (math.Float64bits(a) + 1<<(shift-1)) >> shift
	point := math.Float64frombits(i << shift)
	return atanTable[i-first], (a - point) / madd(a, point, 1)
}

// quickAcos returns acos(a) for a in [0, 1).
func quickAcos(a float64) float64 {
	c, z := &acosTable[int32(a*32)&31], float64(a*a)
	return float64(math.Sqrt(1-a) *
		(float64(c[1]*a) + c[0] + float64(z*(float64(c[3]*a)+c[2]+float64(z*(float64(c[5]*a)+c[4]))))))
}

// oddPolynomial returns x + c0 x^3 + c1 x^5.
func oddPolynomial(x, c0, c1 float64) float64 {
	z := float64(x * x)
	return madd(x*z, madd(c1, z, c0), x)
}
