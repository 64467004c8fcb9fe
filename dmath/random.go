package dmath

import (
	"math"
	"math/rand/v2"
)

// layer is one of the boxes of equal area that cover a density (Marsaglia and
// Tsang's ziggurat). The next layer's fields give its top and the width that
// lies wholly under the curve. The first layer's overhang stands for the tail.
type layer struct{ width, bottom float64 }

const layers = 256

// NormFloat64 replaces r.NormFloat64, whose results depend on the CPU. It
// returns a normal draw with mean 0 and standard deviation 1.
//
//go:noinline
func NormFloat64(r *rand.Rand) float64 {
	for {
		u := r.Uint64()
		i := u % layers
		box, next := &normalLayers[i], &normalLayers[i+1]
		x := float64(float64(int64(u)>>11|1) * 0x1p-52 * box.width)
		switch {
		case math.Abs(x) < next.width:
			return x
		case i == 0:
			// The overhang has the area of an exponential that lies above the tail.
			beyond := ExpFloat64(r) / next.width
			if 2*ExpFloat64(r) > beyond*beyond {
				return flipSign(next.width+beyond, x)
			}
		case heightIn(box, next, r) < Exp(-0.5*x*x):
			return x
		}
	}
}

// ExpFloat64 replaces r.ExpFloat64, whose results depend on the CPU. It returns
// an exponential draw with mean 1, which is always above 0.
//
//go:noinline
func ExpFloat64(r *rand.Rand) float64 {
	for {
		u := r.Uint64()
		i := u % layers
		box, next := &exponentialLayers[i], &exponentialLayers[i+1]
		x := float64(float64(int64(u>>11|1)) * 0x1p-53 * box.width)
		switch {
		case x < next.width:
			return x
		case i == 0:
			// The tail is a shifted copy of the whole.
			return next.width + ExpFloat64(r)
		case heightIn(box, next, r) < Exp(-x):
			return x
		}
	}
}

// heightIn uses Uint64 alone, so that the draws depend on nothing but r's source.
func heightIn(box, next *layer, r *rand.Rand) float64 {
	return madd(float64(int64(r.Uint64()>>11))*0x1p-53, next.bottom-box.bottom, box.bottom)
}
