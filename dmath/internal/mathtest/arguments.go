package mathtest

import (
	"math"
	"math/rand/v2"
)

// Float is either type under test.
type Float interface{ float32 | float64 }

// Specials are the arguments for which package math defines special results,
// with ordinary ones of each kind that those rules tell apart.
var Specials = bothSigns(0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 1e30, math.Inf(1), math.NaN())

// edges are where a function overflows, underflows or changes its method.
var edges = bothSigns(
	math.SmallestNonzeroFloat64, 0x1p-1022, 0x1p-400, 0x1p-149, 0x1p-126, 0x1p-125, 0x1p-40, 0x1p-28, 0x1p-27,
	0x1p-6, 0.125, 0.5, 1, math.Pi/4, math.Pi/2, math.Pi, 2*math.Pi, 24, 32, 64,
	87.33654, 88.72284, 89.41599, 103.97208, 125, 126, 128, 149, 150,
	690, 708.3964185322641, 709.782712893384, 710.4758600739439, 745.1332191019411, 750, 995, 1022, 1024, 1075,
	0x1p17, 0x1p21, 0x1p53, 0x1p63, math.MaxFloat32, 0x1p400, 0x1.6ac5b262ca1ffp849, math.MaxFloat64,
)

func bothSigns(sizes ...float64) []float64 {
	var all []float64
	for _, x := range sizes {
		all = append(all, x, math.Copysign(x, -1))
	}
	return all
}

// Pair is one call's arguments.
type Pair[F Float] struct{ X, Y F }

// Edges returns the special and the edge arguments of f, with their neighbours.
func Edges[F Float](f Function) []Pair[F] {
	var xs []F
	for _, x := range Specials {
		xs = append(xs, F(x))
	}
	for _, x := range edges {
		xs = append(xs, F(x))
		if !f.binary {
			xs = append(xs, step(F(x), -1), step(F(x), 1))
		}
	}
	ys := []F{0}
	if f.binary {
		ys = xs
	}
	var pairs []Pair[F]
	for _, x := range xs {
		for _, y := range ys {
			pairs = append(pairs, Pair[F]{x, y})
		}
	}
	return pairs
}

// Random returns n arguments for f, typical and hard ones in turn.
func Random[F Float](f Function, n int) []Pair[F] {
	source := rand.NewPCG(1, 2)
	unit := func() float64 { return float64(float64(int64(source.Uint64())>>11) * 0x1p-52) }
	shrunk := func(x float64, octaves uint64) float64 { return math.Ldexp(x, -int(source.Uint64()%octaves)) }
	draw := func(kind int) F {
		switch kind % 8 {
		case 0:
			return fromBits[F](source.Uint64())
		case 1:
			return F(shrunk(unit()*f.reach, 40))
		case 2:
			return F(1 + shrunk(unit(), 50))
		case 3:
			return step(F(math.Round(shrunk(unit()*0x1p24, 24))*(math.Pi/2)), int64(source.Uint64()%5)-2)
		case 4, 5:
			return F(f.centre + shrunk(unit()*f.reach, 12))
		}
		return F(f.centre + float64(unit()*f.reach))
	}
	pairs := make([]Pair[F], n)
	for i := range pairs {
		pairs[i].X = draw(i)
		if f.binary {
			pairs[i].Y = draw(i / 8)
		}
	}
	return pairs
}

// Bits returns the bits of x.
func Bits[F Float](x F) uint64 {
	if narrow, ok := any(x).(float32); ok {
		return uint64(math.Float32bits(narrow))
	}
	return math.Float64bits(float64(x))
}

func fromBits[F Float](b uint64) F {
	if _, ok := any(F(0)).(float32); ok {
		return F(math.Float32frombits(uint32(b)))
	}
	return F(math.Float64frombits(b))
}

// step returns the number n places further from zero than x.
func step[F Float](x F, n int64) F {
	return fromBits[F](Bits(x) + uint64(n))
}
