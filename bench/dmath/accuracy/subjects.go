//go:build mpfr

package main

import (
	"math"

	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/dmath/f32"
)

type subject64 struct {
	name    string
	f       func(x, y float64) float64
	regions []region
}

type subject32 struct {
	name    string
	f       func(x, y float32) float32
	regions []region
}

func unary(name string, f func(float64) float64, sources ...source) subject64 {
	s := subject64{name: name, f: func(x, _ float64) float64 { return f(x) }}
	for _, x := range append(sources, anyFloat) {
		s.regions = append(s.regions, pairs(x, near(0)))
	}
	return s
}

var (
	anyFloat   = octaves(-1074, 1024)
	anyFloat32 = octaves(-149, 128)
	subnormal  = octaves(-1074, -1020)

	angles = []source{
		uniform(-7, 7), uniform(-0.1, 0.1), octaves(-30, 30), octaves(17, 23),
		nearMultiples(math.Pi/2, 8), nearMultiples(math.Pi/2, 1<<22), nearMultiples(math.Pi/128, 512),
		near(0x1.6ac5b262ca1ffp849), // the float64 closest to a multiple of Pi/2
	}
	sines      = []source{uniform(-1, 1), uniform(0.45, 0.6), octaves(-30, 0), near(1, -1, 0.5, -0.5)}
	logarithms = []source{uniform(0.5, 2), uniform(0.98, 1.02), near(1), positive(anyFloat), positive(subnormal)}
	hyperbolic = []source{uniform(-1, 1), uniform(-30, 30), uniform(700, 712), octaves(-30, 0), near(0.125, 24, 710.4758600739439)}
)

var subjects64 = []subject64{
	unary("Sin", dmath.Sin, angles...),
	unary("Cos", dmath.Cos, angles...),
	unary("Tan", dmath.Tan, angles...),
	unary("Asin", dmath.Asin, sines...),
	unary("Acos", dmath.Acos, sines...),
	unary("Atan", dmath.Atan, uniform(-4, 4), octaves(-8, 8), octaves(-60, 60), near(0x1p-6, 1, 0x1p6)),
	unary("Exp", dmath.Exp, uniform(-1, 1), uniform(-750, 750), uniform(-746, -680), octaves(-60, 0),
		near(709.782712893384, -745.1332191019411, -708.3964185322641)),
	unary("Exp2", dmath.Exp2, uniform(-1, 1), uniform(-1080, 1080), uniform(-1076, -990), octaves(-60, 0),
		near(1024, -1075, -1022)),
	unary("Log", dmath.Log, logarithms...),
	unary("Log2", dmath.Log2, logarithms...),
	unary("Log10", dmath.Log10, logarithms...),
	unary("Cbrt", dmath.Cbrt, uniform(1, 8), subnormal, near(1, 2, 4, 8)),
	unary("Sinh", dmath.Sinh, hyperbolic...),
	unary("Cosh", dmath.Cosh, hyperbolic...),
	unary("Tanh", dmath.Tanh, hyperbolic...),
	{"Atan2", dmath.Atan2, planes},
	{"Hypot", dmath.Hypot, planes},
	{"Pow", dmath.Pow, []region{
		pairs(uniform(0, 10), uniform(-5, 5)),
		pairs(uniform(-10, 10), whole(uniform(-300, 300))),
		pairs(anyFloat, anyFloat),
		pairs(near(1, -1), anyFloat),
		powers(positive(anyFloat), uniform(-1080, 1030)),
		powers(uniform(0.98, 1.02), uniform(-1080, 1030)),
		powers(near(1), uniform(-1080, 1030)),
		powers(uniform(0, 4), near(1024, -1022, -1075)),
	}},
}

var planes = []region{
	pairs(uniform(-10, 10), uniform(-10, 10)),
	pairs(anyFloat, anyFloat),
	pairs(subnormal, subnormal),
	pairs(octaves(1018, 1024), octaves(1018, 1024)),
	ratios(anyFloat, octaves(-8, 8)),
	ratios(anyFloat, octaves(-60, 60)),
}

var subjects32 = []subject32{
	{"Atan2", f32.Atan2, []region{
		pairs(uniform(-10, 10), uniform(-10, 10)),
		pairs(anyFloat32, anyFloat32),
		ratios(anyFloat32, octaves(-30, 30)),
		pairs(octaves(-149, -130), whole(uniform(-9, 9))), // quotients that are subnormal midpoints
	}},
	{"Hypot", f32.Hypot, []region{
		pairs(anyFloat32, anyFloat32),
		ratios(anyFloat32, octaves(-14, 14)),
		pairs(octaves(-149, -124), octaves(-149, -124)),
		pairs(octaves(126, 128), octaves(120, 128)),
		rightTriangles,
		thinTriangles,
	}},
	{"Pow", f32.Pow, []region{
		pairs(uniform(0, 10), uniform(-5, 5)),
		pairs(anyFloat32, anyFloat32),
		pairs(whole(uniform(-6000, 6000)), whole(uniform(-5, 5))),
		powers(positive(anyFloat32), uniform(-152, 130)),
		powers(uniform(0.999, 1.001), uniform(-152, 130)),
		pairs(whole(uniform(0, 5)), octaves(-28, -18)),
		exactPowers,
	}},
}
