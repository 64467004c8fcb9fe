// Package mathtest holds what the tests of dmath and f32 share: arguments that
// are the same on every target, digests, and true values.
package mathtest

import (
	"math"
	"math/big"
)

// Function describes a function of package math. Those of one argument ignore y.
type Function struct {
	Name string
	Math func(x, y float64) float64
	// True returns the value to at least 150 bits. It needs finite, nonzero
	// arguments, and a result that is not NaN or far out of range.
	True func(x, y *big.Float) *big.Float

	binary bool
	// Typical arguments lie in [-reach, reach], moved by centre.
	centre, reach float64
}

func unary(name string, f func(float64) float64, exact func(*big.Float) *big.Float, centre, reach float64) Function {
	return Function{
		Name:   name,
		Math:   func(x, _ float64) float64 { return f(x) },
		True:   func(x, _ *big.Float) *big.Float { return exact(x) },
		centre: centre, reach: reach,
	}
}

// Functions lists all that dmath and f32 replace, except Sincos.
var Functions = []Function{
	unary("Sin", math.Sin, sin, 0, 8),
	unary("Cos", math.Cos, cos, 0, 8),
	unary("Tan", math.Tan, tan, 0, 8),
	unary("Asin", math.Asin, asin, 0, 1),
	unary("Acos", math.Acos, acos, 0, 1),
	unary("Atan", math.Atan, atan, 0, 4),
	unary("Exp", math.Exp, exp, 0, 750),
	unary("Exp2", math.Exp2, exp2, 0, 1080),
	unary("Log", math.Log, log, 1, 1),
	unary("Log2", math.Log2, log2, 1, 1),
	unary("Log10", math.Log10, log10, 1, 1),
	unary("Cbrt", math.Cbrt, cbrt, 0, 8),
	unary("Sinh", math.Sinh, sinh, 0, 715),
	unary("Cosh", math.Cosh, cosh, 0, 715),
	unary("Tanh", math.Tanh, tanh, 0, 25),
	{"Atan2", math.Atan2, atan2, true, 0, 100},
	{"Hypot", math.Hypot, hypot, true, 0, 100},
	{"Pow", math.Pow, pow, true, 1, 2},
}

// Unary adapts a function of one argument to the shape of Function.Math.
func Unary[F Float](f func(F) F) func(x, y F) F {
	return func(x, _ F) F { return f(x) }
}

// TrueAt returns f(x, y), or nil for the cases that True does not cover.
func (f Function) TrueAt(x, y float64) *big.Float {
	if !isOrdinary(x) || f.binary && !isOrdinary(y) {
		return nil
	}
	// amd64's math.Exp overflows a little early, which only skips those arguments.
	if !isOrdinary(f.Math(x, y)) {
		return nil
	}
	return f.True(number(x), number(y))
}

func isOrdinary(x float64) bool {
	return x != 0 && math.Abs(x) <= math.MaxFloat64
}
