package f32_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/lockstep/lockstep/dmath/f32"
	"github.com/lockstep/lockstep/dmath/internal/mathtest"
)

var versions = mathtest.Versions[float32]{
	"Sin": mathtest.Unary(f32.Sin), "Cos": mathtest.Unary(f32.Cos), "Tan": mathtest.Unary(f32.Tan),
	"Asin": mathtest.Unary(f32.Asin), "Acos": mathtest.Unary(f32.Acos), "Atan": mathtest.Unary(f32.Atan),
	"Exp": mathtest.Unary(f32.Exp), "Exp2": mathtest.Unary(f32.Exp2), "Log": mathtest.Unary(f32.Log),
	"Log2": mathtest.Unary(f32.Log2), "Log10": mathtest.Unary(f32.Log10), "Cbrt": mathtest.Unary(f32.Cbrt),
	"Sinh": mathtest.Unary(f32.Sinh), "Cosh": mathtest.Unary(f32.Cosh), "Tanh": mathtest.Unary(f32.Tanh),
	"Atan2": f32.Atan2, "Hypot": f32.Hypot, "Pow": f32.Pow,
}

func TestSpecialValuesMatchPackageMath(t *testing.T) {
	versions.CheckSpecials(t, 0x7fc00000)
}

// hardCases have results within about 2^-52 of a midpoint, where no float64 can
// say which way to round.
var hardCases = map[string][]mathtest.Pair[float32]{
	"Sin":   {{X: 0x1.e35bc6p+07}, {X: 0x1.33333p+13}, {X: -0x1.33333p+13}},
	"Cos":   {{X: 0x1p-12}, {X: 0x1.20ffccp-07}},
	"Asin":  {{X: 0x1.cbf43cp-04}, {X: -0x1.107434p-01}},
	"Acos":  {{X: 0x1.110b46p-26}, {X: 0x1.04c444p-12}},
	"Atan":  {{X: 0x1.1ad646p-04}},
	"Exp2":  {{X: 0x1.0f0af8p-11}, {X: 0x1.853a6ep-09}},
	"Log":   {{X: 0x1.f0ddep-08}, {X: 0x1.827a74p-07}, {X: 0x1.2f1fd6p+03}},
	"Log10": {{X: 0x1.f451d2p+05}, {X: 0x1.0f399cp+07}},
	"Sinh":  {{X: 0x1.250bfep-11}},
	"Cosh":  {{X: 0x1.deeeap-11}, {X: 0x1.c12a5p-05}},
	"Atan2": {{X: 0x1.506b4ap+01, Y: 0x1.a57472p+01}, {X: -0x1.0ed7b4p+01, Y: 0x1.997d86p+00}},
	"Pow":   {{X: 0x1.bc9ec4p+02, Y: 0x1.76622ep+02}, {X: 0x1.36127cp+01, Y: 0x1.bc36cp+02}},
}

func TestResultsAreCorrectlyRounded(t *testing.T) {
	versions.ForEach(t, func(t *testing.T, f mathtest.Function, version func(x, y float32) float32) {
		for _, a := range append(mathtest.Sample[float32](f), hardCases[f.Name]...) {
			truth := f.TrueAt(float64(a.X), float64(a.Y))
			if truth == nil {
				continue
			}
			// The true value's own error must not decide a tie. Ties have their own tests.
			doubt := new(big.Float).SetMantExp(truth, -150)
			want, _ := new(big.Float).Sub(truth, doubt).Float32()
			other, _ := new(big.Float).Add(truth, doubt).Float32()
			if got := version(a.X, a.Y); got != want && got != other {
				t.Fatalf("%s(%x, %x) = %x, want %x", f.Name, a.X, a.Y, got, want)
			}
		}
	})
}

func TestPowRoundsMidpointsToEven(t *testing.T) {
	check := func(x, y, exact float64) {
		t.Helper()
		if got := f32.Pow(float32(x), float32(y)); got != float32(exact) {
			t.Fatalf("Pow(%x, %v) = %x, want %x", x, y, got, float32(exact))
		}
	}
	for a := 1.0; a < 6000; a++ {
		check(a, 2, a*a)
		check(-a, 3, -a*a*a)
		check(a*0x1p-50, 3, a*a*a*0x1p-150)
		if a < 4096 {
			check(a*a, 1.5, a*a*a)
		}
		if a < 64 {
			check(a*a*a*a, 1.25, a*a*a*a*a)
		}
	}
	check(0x1p100, -1.5, 0x1p-150)
	if got := f32.Exp2(-150); got != 0 {
		t.Errorf("Exp2(-150) = %x, want 0", got)
	}
}

func TestHypotRoundsAtAndNextToMidpoints(t *testing.T) {
	check := func(p, q float32) {
		t.Helper()
		square := func(x float32) *big.Float { return big.NewFloat(float64(x) * float64(x)).SetPrec(200) }
		sum := new(big.Float).Add(square(p), square(q))
		if want, _ := sum.Sqrt(sum).Float32(); f32.Hypot(p, q) != want {
			t.Fatalf("Hypot(%x, %x) = %x, want %x", p, q, f32.Hypot(p, q), want)
		}
	}
	for n := float32(1000); n < 2000; n++ {
		check(4000*4000-n*n, 2*4000*n)
		check(3*(2200*2200-n*n), 6*2200*n)
	}
	// A leg of sqrt(p) lengthens p by almost exactly a half.
	for q := float32(2900); q < 4000; q++ {
		check(q*q, q)
	}
	for p := float32(1 << 23); p < 1<<23+20_000; p++ {
		check(p, float32(math.Sqrt(float64(p)+0.25)))
	}
}

func TestAtan2FallsJustShortOfASubnormalMidpoint(t *testing.T) {
	const least = math.SmallestNonzeroFloat32
	for odd := float32(1); odd < 12; odd += 2 {
		if got, want := f32.Atan2(odd*least, 2), (odd-1)/2*least; got != want {
			t.Errorf("Atan2(%x, 2) = %x, want %x", odd*least, got, want)
		}
	}
}
