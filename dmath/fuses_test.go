package dmath_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lockstep/lockstep/dmath"
)

func TestFusesAgreesWithWhatTheCompilerDoes(t *testing.T) {
	r, fused := rand.New(rand.NewPCG(1, 2)), true
	for range 100 {
		// Float64 ends in a product, which would be fused in place of the one under test.
		x, y, z := r.Float64(), r.Float64(), float64(r.Float64())
		fused = fused && x*y+z == math.FMA(x, y, z)
	}
	if dmath.Fuses() != fused {
		t.Errorf("Fuses is %v, and 100 random sums say %v", dmath.Fuses(), fused)
	}
}
