package dmath_test

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/dmath/internal/mathtest"
)

var versions = mathtest.Versions[float64]{
	"Sin": mathtest.Unary(dmath.Sin), "Cos": mathtest.Unary(dmath.Cos), "Tan": mathtest.Unary(dmath.Tan),
	"Asin": mathtest.Unary(dmath.Asin), "Acos": mathtest.Unary(dmath.Acos), "Atan": mathtest.Unary(dmath.Atan),
	"Exp": mathtest.Unary(dmath.Exp), "Exp2": mathtest.Unary(dmath.Exp2), "Log": mathtest.Unary(dmath.Log),
	"Log2": mathtest.Unary(dmath.Log2), "Log10": mathtest.Unary(dmath.Log10), "Cbrt": mathtest.Unary(dmath.Cbrt),
	"Sinh": mathtest.Unary(dmath.Sinh), "Cosh": mathtest.Unary(dmath.Cosh), "Tanh": mathtest.Unary(dmath.Tanh),
	"Atan2": dmath.Atan2, "Hypot": dmath.Hypot, "Pow": dmath.Pow,
}

func TestSpecialValuesMatchPackageMath(t *testing.T) {
	versions.CheckSpecials(t, math.Float64bits(math.NaN()))
}

func ulpsFrom(truth *big.Float, got float64) float64 {
	if math.IsNaN(got) {
		return math.Inf(1)
	}
	miss := new(big.Float).Sub(truth, big.NewFloat(got))
	ulps, _ := miss.SetMantExp(miss, -max(truth.MantExp(nil)-53, -1074)).Float64()
	return math.Abs(ulps)
}

func TestErrorStaysWellBelowOneUlp(t *testing.T) {
	versions.ForEach(t, func(t *testing.T, f mathtest.Function, version func(x, y float64) float64) {
		bound := map[string]float64{"Asin": 0.7, "Acos": 0.7, "Tan": 0.7, "Hypot": 0.95}[f.Name]
		if bound == 0 {
			bound = 0.6
		}
		for _, a := range mathtest.Sample[float64](f) {
			truth := f.TrueAt(a.X, a.Y)
			if truth == nil {
				continue
			}
			got := version(a.X, a.Y)
			if nearest, _ := truth.Float64(); got != nearest && ulpsFrom(truth, got) > bound {
				t.Fatalf("%s(%x, %x) = %x, which is %.3g ulp from %x", f.Name, a.X, a.Y, got, ulpsFrom(truth, got), nearest)
			}
		}
	})
}

// Rounding to 53 bits and then to a subnormal would cost up to 0.75 ulp.
func TestSubnormalExponentialsAreRoundedOnce(t *testing.T) {
	exp := mathtest.Functions[slices.IndexFunc(mathtest.Functions, func(f mathtest.Function) bool { return f.Name == "Exp" })]
	for x := -709.0; x < -708.4; x += 1.0 / 128 {
		if ulps := ulpsFrom(exp.TrueAt(x, 0), dmath.Exp(x)); ulps > 0.52 {
			t.Fatalf("Exp(%v) is %.3g ulp off", x, ulps)
		}
	}
}

func expect(t *testing.T, name string, argument any, got, want float64) {
	t.Helper()
	if got != want {
		t.Fatalf("%s(%v) = %x, want %x", name, argument, got, want)
	}
}

func TestOverflowAndUnderflowStartAtTheRightArgument(t *testing.T) {
	// The true thresholds, to the float64 on the side of zero, are
	// ln(2^1024 - 2^970), the same plus ln 2, and ln(2^-1075).
	for _, c := range []struct {
		name        string
		last, limit float64
	}{
		{"Exp", 709.782712893384, math.Inf(1)},
		{"Exp", -745.1332191019411, 0},
		{"Exp2", math.Nextafter(1024, 0), math.Inf(1)},
		{"Exp2", math.Nextafter(-1075, 0), 0},
		{"Sinh", -710.4758600739439, math.Inf(-1)},
		{"Cosh", 710.4758600739439, math.Inf(1)},
	} {
		f, next := versions[c.name], math.Nextafter(c.last, 2*c.last)
		if f(c.last, 0) == c.limit {
			t.Errorf("%s(%v) is already %v", c.name, c.last, c.limit)
		}
		expect(t, c.name, next, f(next, 0), c.limit)
	}
}

func TestPowersOfTwoAndTenAreExact(t *testing.T) {
	for n := -1074; n <= 1023; n++ {
		x := math.Ldexp(1, n)
		expect(t, "Log2", x, dmath.Log2(x), float64(n))
		expect(t, "Exp2", n, dmath.Exp2(float64(n)), x)
		expect(t, "Pow", []int{2, n}, dmath.Pow(2, float64(n)), x)
	}
	for n := -307; n <= 308; n++ {
		expect(t, "Log10", math.Pow10(n), dmath.Log10(math.Pow10(n)), float64(n))
	}
}

func TestWholePowersAndRootsAreExact(t *testing.T) {
	for base := -3000.0; base <= 3000; base++ {
		for n, power := 1.0, base; math.Abs(power) < 1<<53 && n < 60; n, power = n+1, power*base {
			expect(t, "Pow", []float64{base, n}, dmath.Pow(base, n), power)
			expect(t, "Pow", []float64{base * base, n / 2}, dmath.Pow(base*base, n/2), math.Abs(power))
		}
	}
	for root := -208_000.0; root <= 208_000; root += 13 {
		expect(t, "Cbrt", root*root*root, dmath.Cbrt(root*root*root), root)
	}
	for m := int64(2); m < 60_000_000; m += 1 + m/500 {
		n := m / 3
		legs := []float64{float64(m*m - n*n), float64(2 * m * n)}
		expect(t, "Hypot", legs, dmath.Hypot(legs[0], legs[1]), float64(m*m+n*n))
	}
}
