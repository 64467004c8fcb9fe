package f32

import (
	"math"
	"math/big"

	"github.com/lockstep/lockstep/dmath/internal/bigmath"
)

// isClear reports whether every number within 2^-35 of y, relatively, rounds to
// the same float32. That is the error allowed to the quick approximations. y
// must be zero or at least the smallest normal float32 in size.
func isClear(y float64) bool {
	const dropped, midpoint, doubt = 1<<29 - 1, 1 << 28, 1 << 18
	return (math.Float64bits(y)-(midpoint-doubt))&dropped > 2*doubt
}

// settle rounds y, a result of dmath, if its error of 1 ulp cannot matter.
func settle(y float64) (rounded float32, ok bool) {
	if math.IsNaN(y) {
		return math.Float32frombits(nanBits), true
	}
	rounded = float32(y * (1 - 0x1p-51))
	return rounded, rounded == float32(y*(1+0x1p-51))
}

// round returns f(x) correctly rounded, given dmath's result y.
func round(y float64, x float32, f func(bigmath.Prec, *big.Float) *big.Float) float32 {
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
