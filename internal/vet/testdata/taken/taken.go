package taken

import (
	"math"
	dmath "math/bits"
)

type world struct {
	y     float64
	maps  map[string]float64
	grids map[[2]int]float64
}

//lockstep:entry
func step(w *world, slices uint) {
	w.y = math.Sin(float64(dmath.OnesCount(slices)))
	for _, size := range w.maps {
		w.y += size
	}
	for _, size := range w.grids {
		w.y += size
	}
}
