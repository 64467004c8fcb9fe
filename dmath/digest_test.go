package dmath_test

import (
	"math/rand/v2"
	"testing"

	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/dmath/internal/mathtest"
)

// Replays depend on these results. A digest that changes is a broken format,
// never a number to update.
func TestDigests(t *testing.T) {
	versions.CheckDigests(t, map[string]uint64{
		"Sin":   0xa14a1ff127263754,
		"Cos":   0xb629910422ae1697,
		"Tan":   0x3752f1a3c2d89e8a,
		"Asin":  0xc55a79325ab10b63,
		"Acos":  0x36cd75a2b5e573d3,
		"Atan":  0xa7294b88b18da69b,
		"Exp":   0x3c01d1da6e4d943d,
		"Exp2":  0xb0bc236fff8151e8,
		"Log":   0x2ca95494eb4aa58d,
		"Log2":  0x95011eff0334662b,
		"Log10": 0x476ea802aa423959,
		"Cbrt":  0x075172733bd81985,
		"Sinh":  0xdd75567ec3551caf,
		"Cosh":  0x3d3c0aebed2f32ed,
		"Tanh":  0x896ff068e5cf1f44,
		"Atan2": 0xdf94d4713e940569,
		"Hypot": 0x54264c91c2e4cc99,
		"Pow":   0x8fe2acdd23849c71,
	})
	t.Run("Sincos", func(t *testing.T) { versions.CheckSincos(t, dmath.Sincos) })

	draws := func(name string, draw func(*rand.Rand) float64, want uint64) {
		r := rand.New(rand.NewPCG(1, 2))
		if got := mathtest.Digest(func() float64 { return draw(r) }); got != want {
			t.Errorf("%s has the digest %#016x, want %#016x", name, got, want)
		}
	}
	draws("NormFloat64", dmath.NormFloat64, 0xd212588429633795)
	draws("ExpFloat64", dmath.ExpFloat64, 0x76cff42c33902f19)
}
