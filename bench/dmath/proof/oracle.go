//go:build mpfr

package main

import (
	"math"

	"github.com/lockstep/lockstep/bench/dmath/internal/mpfr"
)

// margin is the error allowed to package math, in units of errorScale: 4,096
// ulp or more.
const margin = 0x1p-40

// oracle finds correctly rounded results with no help from dmath. MPFR alone
// would take days, so it decides only what package math leaves in doubt.
type oracle struct {
	subject
	exact mpfr.Func

	exactCalls    int
	worstEstimate float64 // in units of errorScale, wherever MPFR saw the same argument
}

// fill sets want to the results for the block that starts at the bits first.
func (o *oracle) fill(want *block, first uint32) {
	from, to := math.Float32frombits(first), math.Float32frombits(first+blockSize-1)
	if ends := o.ask(from); ends == o.ask(to) && o.isMonotonicUpTo(to) {
		for i := range want {
			want[i] = ends
		}
		return
	}
	for i := range want {
		x := math.Float32frombits(first + uint32(i))
		y := o.estimate(float64(x))
		doubt := margin * o.errorScale(x, y)
		if rounded := float32(y - doubt); rounded == float32(y+doubt) {
			want[i] = math.Float32bits(rounded)
		} else {
			want[i] = o.ask(x)
		}
	}
}

// errorScale returns what the error of the estimate y is proportional to.
// Package math reduces an angle with an absolute error, which the function's
// slope, at most 1 + y^2, passes on.
func (o *oracle) errorScale(x float32, y float64) float64 {
	if o.isMonotonicUpTo(x) {
		return math.Abs(y)
	}
	return 1 + y*y
}

// isMonotonicUpTo reports whether the function is monotonic between 0 and x.
// Beyond its domain, and for NaN arguments, it counts as constant.
func (o *oracle) isMonotonicUpTo(x float32) bool {
	return !o.periodic || !(math.Abs(float64(x)) > 1)
}

// mirror turns the results for the positive block at first into the negative one's.
func (o *oracle) mirror(want *block, first uint32) {
	switch o.symmetry {
	case none:
		o.fill(want, first|signBit)
	case odd:
		for i, w := range want {
			if w != nanBits {
				want[i] = w ^ signBit
			}
		}
	case even:
	}
}

// ask returns MPFR's result, and uses the occasion to audit the estimate.
func (o *oracle) ask(x float32) uint32 {
	o.exactCalls++
	y := o.exact.Nearest32(x, 0)
	if math.IsNaN(float64(y)) {
		return nanBits
	}
	if y != 0 && !math.IsInf(float64(y), 0) {
		estimate := o.estimate(float64(x))
		miss := o.exact.Ulps(float64(x), 0, estimate) * 0x1p-52 * math.Abs(estimate)
		o.worstEstimate = max(o.worstEstimate, miss/o.errorScale(x, estimate))
	}
	return math.Float32bits(y)
}
