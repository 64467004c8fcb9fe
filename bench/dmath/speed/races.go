package main

import (
	"math"

	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/dmath/f32"
)

// float64Races lists each function with the arguments that a game would give it.
func float64Races() []race {
	return []race{
		unary("Sin", dmath.Sin, math.Sin, angles),
		unary("Cos", dmath.Cos, math.Cos, angles),
		unary("Tan", dmath.Tan, math.Tan, angles),
		unary("Asin", dmath.Asin, math.Asin, unit),
		unary("Acos", dmath.Acos, math.Acos, unit),
		unary("Atan", dmath.Atan, math.Atan, uniform(-4, 4)),
		unary("Exp", dmath.Exp, math.Exp, uniform(-20, 20)),
		unary("Exp2", dmath.Exp2, math.Exp2, uniform(-20, 20)),
		unary("Log", dmath.Log, math.Log, sizes),
		unary("Log2", dmath.Log2, math.Log2, sizes),
		unary("Log10", dmath.Log10, math.Log10, sizes),
		unary("Cbrt", dmath.Cbrt, math.Cbrt, sizes),
		unary("Sinh", dmath.Sinh, math.Sinh, uniform(-5, 5)),
		unary("Cosh", dmath.Cosh, math.Cosh, uniform(-5, 5)),
		unary("Tanh", dmath.Tanh, math.Tanh, uniform(-5, 5)),
		paired("Sincos", dmath.Sincos, math.Sincos, angles),
		binary("Atan2", dmath.Atan2, math.Atan2, positions, positions),
		binary("Hypot", dmath.Hypot, math.Hypot, positions, positions),
		binary("Pow", dmath.Pow, math.Pow, uniform(0, 10), uniform(-5, 5)),
	}
}

// float32Races sets f32 against what a float32 game writes without it.
func float32Races() []race {
	return []race{
		unary("Sin", f32.Sin, func(x float32) float32 { return float32(math.Sin(float64(x))) }, angles),
		unary("Cos", f32.Cos, func(x float32) float32 { return float32(math.Cos(float64(x))) }, angles),
		unary("Tan", f32.Tan, func(x float32) float32 { return float32(math.Tan(float64(x))) }, angles),
		unary("Asin", f32.Asin, func(x float32) float32 { return float32(math.Asin(float64(x))) }, unit),
		unary("Acos", f32.Acos, func(x float32) float32 { return float32(math.Acos(float64(x))) }, unit),
		unary("Atan", f32.Atan, func(x float32) float32 { return float32(math.Atan(float64(x))) }, uniform(-4, 4)),
		unary("Exp", f32.Exp, func(x float32) float32 { return float32(math.Exp(float64(x))) }, uniform(-20, 20)),
		unary("Exp2", f32.Exp2, func(x float32) float32 { return float32(math.Exp2(float64(x))) }, uniform(-20, 20)),
		unary("Log", f32.Log, func(x float32) float32 { return float32(math.Log(float64(x))) }, sizes),
		unary("Log2", f32.Log2, func(x float32) float32 { return float32(math.Log2(float64(x))) }, sizes),
		unary("Log10", f32.Log10, func(x float32) float32 { return float32(math.Log10(float64(x))) }, sizes),
		unary("Cbrt", f32.Cbrt, func(x float32) float32 { return float32(math.Cbrt(float64(x))) }, sizes),
		unary("Sinh", f32.Sinh, func(x float32) float32 { return float32(math.Sinh(float64(x))) }, uniform(-5, 5)),
		unary("Cosh", f32.Cosh, func(x float32) float32 { return float32(math.Cosh(float64(x))) }, uniform(-5, 5)),
		unary("Tanh", f32.Tanh, func(x float32) float32 { return float32(math.Tanh(float64(x))) }, uniform(-5, 5)),
		paired("Sincos", f32.Sincos, func(x float32) (float32, float32) {
			sin, cos := math.Sincos(float64(x))
			return float32(sin), float32(cos)
		}, angles),
		binary("Atan2", f32.Atan2, func(x, y float32) float32 {
			return float32(math.Atan2(float64(x), float64(y)))
		}, positions, positions),
		binary("Hypot", f32.Hypot, func(x, y float32) float32 {
			return float32(math.Hypot(float64(x), float64(y)))
		}, positions, positions),
		binary("Pow", f32.Pow, func(x, y float32) float32 {
			return float32(math.Pow(float64(x), float64(y)))
		}, uniform(0, 10), uniform(-5, 5)),
	}
}

var (
	angles    = uniform(-2*math.Pi, 2*math.Pi)
	unit      = uniform(-1, 1)
	sizes     = uniform(0, 1000)
	positions = uniform(-1000, 1000)
)
