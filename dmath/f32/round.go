package f32

import (
	"math"
	"math/big"

	"github.com/lockstep/lockstep/dmath/internal/bigmath"
)

const nanBits = 0x7fc00000

// isClear reports whether y is an ordinary result that rounds to the same
// float32 as every number within 2 ulp of it. It is a quick test on the 29
// bits that the conversion drops; settle decides the rest.
func isClear(y float64) bool {
	const dropped, midpoint, doubt = 1<<29 - 1, 1 << 28, 2
	b := math.Float64bits(y)
	return (b-(midpoint-doubt))&dropped > 2*doubt && y*y >= 0x1p-252
}

// settle rounds y if that gives one answer throughout y's error. Unlike
// isClear, it handles subnormal results and NaN.
func settle(y float64) (rounded float32, ok bool) {
	if math.IsNaN(y) {
		return math.Float32frombits(nanBits), true
	}
	rounded = float32(y * (1 - 0x1p-51))
	return rounded, rounded == float32(y*(1+0x1p-51))
}

type preciseFunc func(bigmath.Prec, *big.Float) *big.Float

// round returns f(x) correctly rounded, given y, which is within 1 ulp of it.
func round(y float64, x float32, f preciseFunc) float32 {
	if isClear(y) {
		return float32(y)
	}
	return roundCarefully(y, x, f)
}

func roundCarefully(y float64, x float32, f preciseFunc) float32 {
	if rounded, ok := settle(y); ok {
		return rounded
	}
	return refine(func(p bigmath.Prec) *big.Float { return f(p, p.Float(float64(x))) })
}

// refine doubles the precision of value until its rounding is beyond doubt
// (Ziv's strategy). The true value must not lie midway between two float32s.
func refine(value func(bigmath.Prec) *big.Float) float32 {
	for p := bigmath.Prec(2 * bigmath.Slack); ; p *= 2 {
		y := value(p)
		doubt := p.Shift(y, bigmath.Slack-int(p))
		below, _ := p.Sub(y, doubt).Float32()
		above, _ := p.Add(y, doubt).Float32()
		if below == above {
			return below
		}
	}
}

// sqrt is correctly rounded: 53 bits are enough to round a root twice.
func sqrt(x float32) float32 {
	return float32(math.Sqrt(float64(x)))
}
