package bigmath_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/lockstep/lockstep/dmath/internal/bigmath"
	"github.com/lockstep/lockstep/dmath/internal/mathtest"
)

// Package f32 rounds correctly only if this bound holds.
func TestErrorStaysWithinSlack(t *testing.T) {
	const p = bigmath.Prec(2 * bigmath.Slack)
	unary := map[string]func(*big.Float) *big.Float{
		"Sin": p.Sin, "Cos": p.Cos, "Tan": p.Tan, "Asin": p.Asin, "Acos": p.Acos, "Atan": p.Atan, "Exp": p.Exp,
		"Log": p.Log, "Log2": p.Log2, "Log10": p.Log10, "Cbrt": p.Cbrt, "Sinh": p.Sinh, "Cosh": p.Cosh, "Tanh": p.Tanh,
	}
	binary := map[string]func(x, y *big.Float) *big.Float{"Atan2": p.Atan2, "Pow": p.Pow}
	for name, f := range unary {
		binary[name] = func(x, _ *big.Float) *big.Float { return f(x) }
	}
	for _, f := range mathtest.Functions {
		version := binary[f.Name]
		if version == nil {
			continue
		}
		for _, a := range mathtest.Sample[float32](f) {
			x, y := float64(a.X), float64(a.Y)
			truth := f.TrueAt(x, y)
			if truth == nil || f.Name == "Pow" && x < 0 || f.Name == "Tanh" && math.Abs(x) > 20 {
				continue
			}
			miss := p.Sub(version(p.Float(x), p.Float(y)), truth)
			if lost := miss.MantExp(nil) - truth.MantExp(nil) + int(p); miss.Sign() != 0 && lost > bigmath.Slack-16 {
				t.Fatalf("%s(%x, %x) loses %d bits", f.Name, x, y, lost)
			}
		}
	}
}
