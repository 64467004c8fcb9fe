//go:build mpfr

package main

import (
	"math"

	"github.com/lockstep/lockstep/dmath/f32"
)

type symmetry int

const (
	none symmetry = iota
	odd
	even
)

// subject is a mathematical function and the code that claims to compute it.
type subject struct {
	name     string
	versions []version
	estimate func(float64) float64
	symmetry symmetry
	periodic bool
}

type version struct {
	name string
	f    func(float32) float32
}

func monotonic(name string, f func(float32) float32, estimate func(float64) float64, s symmetry) subject {
	return subject{name, []version{{name, f}}, estimate, s, false}
}

var subjects = []subject{
	monotonic("Exp", f32.Exp, math.Exp, none),
	monotonic("Exp2", f32.Exp2, math.Exp2, none),
	monotonic("Log", f32.Log, math.Log, none),
	monotonic("Log2", f32.Log2, func(x float64) float64 { return math.Log(x) / math.Ln2 }, none),
	monotonic("Log10", f32.Log10, func(x float64) float64 { return math.Log(x) / math.Ln10 }, none),
	monotonic("Asin", f32.Asin, func(x float64) float64 { return math.Atan2(x, otherLeg(x)) }, odd),
	monotonic("Acos", f32.Acos, func(x float64) float64 { return math.Atan2(otherLeg(x), x) }, none),
	monotonic("Atan", f32.Atan, math.Atan, odd),
	monotonic("Sinh", f32.Sinh, math.Sinh, odd),
	monotonic("Cosh", f32.Cosh, math.Cosh, even),
	monotonic("Tanh", f32.Tanh, math.Tanh, odd),
	monotonic("Cbrt", f32.Cbrt, math.Cbrt, odd),
	{"Sin", []version{{"Sin", f32.Sin}, {"Sincos (sin)", sinOfSincos}}, math.Sin, odd, true},
	{"Cos", []version{{"Cos", f32.Cos}, {"Sincos (cos)", cosOfSincos}}, math.Cos, even, true},
	{"Tan", []version{{"Tan", f32.Tan}}, math.Tan, odd, true},
}

// otherLeg avoids the cancellation that costs math.Acos its accuracy near 1.
func otherLeg(x float64) float64 {
	return math.Sqrt((1 - x) * (1 + x))
}

func sinOfSincos(x float32) float32 {
	sin, _ := f32.Sincos(x)
	return sin
}

func cosOfSincos(x float32) float32 {
	_, cos := f32.Sincos(x)
	return cos
}
