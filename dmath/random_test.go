package dmath_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lockstep/lockstep/dmath"
)

// checkDistribution runs a chi-squared test on the chance of a draw above each
// one, which should be uniform. The bins halve towards both ends, since a fault
// in the tail would drown in equal ones.
func checkDistribution(t *testing.T, draw func(*rand.Rand) float64, chanceAbove func(float64) float64) {
	draws, smallest := 6_000_000, 0x1p-18
	if testing.Short() {
		draws, smallest = 100_000, 0x1p-12
	}
	var bounds []float64
	for i := 1.0; i <= 64; i++ {
		bounds = append(bounds, i/64)
	}
	for p := 0x1p-7; p >= smallest; p /= 2 {
		bounds = append(bounds, p, 1-p)
	}
	slices.Sort(bounds)

	r, counts := rand.New(rand.NewPCG(3, 4)), make([]float64, len(bounds))
	var previous, covariance float64
	for range draws {
		p := chanceAbove(draw(r))
		bin, _ := slices.BinarySearch(bounds, p)
		counts[bin]++
		covariance += previous * (p - 0.5)
		previous = p - 0.5
	}

	var chiSquared, from float64
	for i, to := range bounds {
		expected := (to - from) * float64(draws)
		chiSquared += (counts[i] - expected) * (counts[i] - expected) / expected
		from = to
	}
	freedom := float64(len(bounds) - 1)
	if z := (chiSquared - freedom) / math.Sqrt(2*freedom); math.Abs(z) > 4 {
		t.Errorf("chi-squared is %.0f with %v degrees of freedom", chiSquared, freedom)
	}
	if z := 12 * covariance / math.Sqrt(float64(draws)); math.Abs(z) > 4 {
		t.Errorf("successive draws are correlated, at %.1f standard deviations", z)
	}
}

func TestNormFloat64IsNormal(t *testing.T) {
	checkDistribution(t, dmath.NormFloat64, func(x float64) float64 { return math.Erfc(x/math.Sqrt2) / 2 })
}

func TestExpFloat64IsExponential(t *testing.T) {
	checkDistribution(t, dmath.ExpFloat64, func(x float64) float64 { return math.Exp(-x) })
}

// tailSource starts a draw at the far end of the bottom layer, then turns random.
type tailSource struct {
	rand.PCG
	armed bool
}

func (s *tailSource) Uint64() uint64 {
	if s.armed {
		s.armed = false
		return math.MaxInt64 &^ 0xff
	}
	return s.PCG.Uint64()
}

// Too few ordinary draws reach the tail to show its shape.
func TestNormFloat64HasANormalTail(t *testing.T) {
	const from = 3.7
	source := &tailSource{PCG: *rand.NewPCG(5, 6)}
	r := rand.New(source)
	var count, sum float64
	for range 50_000 {
		source.armed = true
		if x := dmath.NormFloat64(r); x > from {
			count, sum = count+1, sum+x
		}
	}
	want := math.Exp(-from*from/2) * math.Sqrt(2/math.Pi) / math.Erfc(from/math.Sqrt2)
	if mean := sum / count; !(math.Abs(mean-want) < 0.005) {
		t.Errorf("draws above %v have the mean %.4f, want %.4f", from, mean, want)
	}
}
