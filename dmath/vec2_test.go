package dmath

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestVec2AndRotArithmetic(t *testing.T) {
	v, w, quarter := Vec2{3, 4}, Vec2{-2, 16}, Rot{0, 1}
	for name, c := range map[string]struct{ got, want any }{
		"Add":                {v.Add(w), Vec2{1, 20}},
		"Sub":                {v.Sub(w), Vec2{5, -12}},
		"Neg":                {v.Neg(), Vec2{-3, -4}},
		"Scale":              {v.Scale(3), Vec2{9, 12}},
		"Div":                {v.Div(2), Vec2{1.5, 2}},
		"AddScaled":          {v.AddScaled(w, 0.5), Vec2{2, 12}},
		"Lerp":               {v.Lerp(w, 0.25), Vec2{1.75, 7}},
		"Dot":                {v.Dot(w), float64(58)},
		"Cross":              {v.Cross(w), float64(56)},
		"Perp":               {v.Perp(), Vec2{-4, 3}},
		"LenSq":              {v.LenSq(), float64(25)},
		"Len":                {v.Len(), float64(5)},
		"DistSq":             {v.DistSq(w), float64(169)},
		"Dist":               {v.Dist(w), float64(13)},
		"Normalize":          {v.Normalize(), Vec2{0.6, 0.8}},
		"Normalize zero":     {Vec2{}.Normalize(), Vec2{}},
		"Angle":              {Vec2{0, -2}.Angle(), float64(-math.Pi / 2)},
		"NewRot":             {NewRot(1), Rot{Cos(1), Sin(1)}},
		"Rot.Angle":          {quarter.Angle(), float64(math.Pi / 2)},
		"Rot.Apply":          {Rot{2, 3}.Apply(v), Vec2{-6, 17}},
		"Rot.Unapply":        {Rot{2, 3}.Unapply(v), Vec2{18, -1}},
		"Rot.Mul":            {Rot{2, 3}.Mul(Rot{3, 4}), Rot{-6, 17}},
		"Rot.Inverse":        {quarter.Inverse(), Rot{0, -1}},
		"Rot.Normalize":      {Rot{3, 4}.Normalize(), Rot{0.6, 0.8}},
		"Rot.Normalize zero": {Rot{}.Normalize(), Rot{1, 0}},
	} {
		if c.got != c.want {
			t.Errorf("%s = %v, want %v", name, c.got, c.want)
		}
	}
}

// times is a product that no sum can fuse with.
//
//go:noinline
func times(a, b float64) float64 { return a * b }

// Each case feeds a bare product into a method, or a method's result into a
// bare sum. It can fail only on targets that fuse, such as arm64.
func TestVec2AndRotDoNotFuse(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 200 {
		a, b, c, d := float64(r.Float64()), float64(r.Float64()), float64(r.Float64()), float64(r.Float64())
		ab, cd, ac, bd, ad, bc := times(a, b), times(c, d), times(a, c), times(b, d), times(a, d), times(b, c)
		v, w, rot := Vec2{a, b}, Vec2{c, d}, Rot{a, b}
		for name, pair := range map[string][2]Vec2{
			"Add":       {Vec2{a * b, c}.Add(Vec2{d, a * c}), {ab + d, c + ac}},
			"Sub":       {Vec2{a * b, c}.Sub(Vec2{d, a * c}), {ab - d, c - ac}},
			"Neg":       {{Vec2{a * b, 0}.Neg().X + c, Vec2{0, c * d}.Neg().Y + a}, {c - ab, a - cd}},
			"Perp":      {{Vec2{0, a * b}.Perp().X + c, Vec2{c * d, 0}.Perp().Y + a}, {c - ab, a + cd}},
			"Scale":     {{v.Scale(c).X + d, v.Scale(c).Y + d}, {ac + d, bc + d}},
			"AddScaled": {Vec2{a * b, c * d}.AddScaled(v, d), {ab + ad, cd + bd}},
			"Lerp":      {Vec2{a * b, c}.Lerp(Vec2{c, a * b}, d), {ab + times(c-ab, d), c + times(ab-c, d)}},
			"Dot Cross": {{v.Dot(w), v.Cross(w)}, {ac + bd, ad - bc}},
			"LenSq":     {{v.LenSq(), Vec2{a * b, 0}.DistSq(Vec2{c, 0})}, {times(a, a) + times(b, b), times(ab-c, ab-c)}},
			"Apply":     {rot.Apply(w), {ac - bd, bc + ad}},
			"Unapply":   {rot.Unapply(w), {ac + bd, ad - bc}},
			"Mul":       {{rot.Mul(Rot{c, d}).Cos, rot.Mul(Rot{c, d}).Sin}, {ac - bd, bc + ad}},
			"Inverse":   {{Rot{a * b, 0}.Inverse().Cos + c, Rot{0, c * d}.Inverse().Sin + a}, {ab + c, a - cd}},
		} {
			if pair[0] != pair[1] {
				t.Fatalf("%s gives %x, want %x", name, pair[0], pair[1])
			}
		}
	}
}
