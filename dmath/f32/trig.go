package f32

import (
	"math"

	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/dmath/internal/bigmath"
)

const (
	stepsPerTurn = uint64(len(sineTable))
	quarterTurn  = stepsPerTurn / 4
)

// Sin returns the sine of x radians.
func Sin(x float32) float32 {
	if isQuickAngle(x) {
		k, r := reduce(float64(x))
		if y := sinOfSum(k, r); isClear(y) {
			return float32(y)
		}
	}
	return round(dmath.Sin(float64(x)), x, bigmath.Prec.Sin)
}

// Cos returns the cosine of x radians.
func Cos(x float32) float32 {
	if isQuickAngle(x) {
		k, r := reduce(float64(x))
		if y := sinOfSum(k+quarterTurn, r); isClear(y) {
			return float32(y)
		}
	}
	return round(dmath.Cos(float64(x)), x, bigmath.Prec.Cos)
}

// Sincos returns Sin(x) and Cos(x), for less than the cost of both.
func Sincos(x float32) (sin, cos float32) {
	if isQuickAngle(x) {
		k, r := reduce(float64(x))
		if s, c := sinOfSum(k, r), sinOfSum(k+quarterTurn, r); isClear(s) && isClear(c) {
			return float32(s), float32(c)
		}
	}
	s, c := dmath.Sincos(float64(x))
	return round(s, x, bigmath.Prec.Sin), round(c, x, bigmath.Prec.Cos)
}

// Tan returns the tangent of x radians.
func Tan(x float32) float32 {
	if isQuickAngle(x) {
		k, r := reduce(float64(x))
		if y := sinOfSum(k, r) / sinOfSum(k+quarterTurn, r); isClear(y) {
			return float32(y)
		}
	}
	return round(dmath.Tan(float64(x)), x, bigmath.Prec.Tan)
}

func isQuickAngle(x float32) bool {
	return sizeIn(x, -125, 17)
}

// reduce splits x into k steps of Pi/64 and a remainder.
func reduce(x float64) (k uint64, r float64) {
	n := madd(x, 64/math.Pi, rounder)
	k = math.Float64bits(n)
	n -= rounder
	return k, (x - float64(n*angleStepHi)) - float64(n*angleStepLo)
}

// sinOfSum returns the sine of k steps plus r.
func sinOfSum(k uint64, r float64) float64 {
	z := float64(r * r)
	sin := float64(r*z*(float64(sin1*z)+sin0)) + r
	cos := float64(z*(float64(cos1*z)+cos0)) + 1
	return float64(sineTable[k%stepsPerTurn]*cos) + float64(sineTable[(k+quarterTurn)%stepsPerTurn]*sin)
}
