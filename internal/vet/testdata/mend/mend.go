package mend

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
)

type metres float32

type world struct {
	x, v, sum float64
	height    metres
	n         int64
	small     float32
	masses    map[string]float64
	names     []string
	dice      *rand.Rand
}

//lockstep:entry
func step(w *world, dt float64) {
	w.x += w.v * /* seconds */ dt // moved
	w.v *= 1 - dt
	w.x += w.v
	w.height -= (w.height * 0.1)
	w.x = math.Sin(w.x)*math.Cos(w.v) + w.dice.NormFloat64()*dt
	w.small += float32(w.n) * w.small
	for _, mass := range w.masses { // heaviest last
		w.sum += mass
	}
	for name, mass := range w.masses {
		if w.sum += mass; w.sum > 1 {
			delete(w.masses, name+"'s twin")
		}
	}
	for name := range w.masses {
		w.names = append(w.names, name)
	}
	w.names = append(w.names[:1], slices.Collect(maps.Keys(w.masses))...)
}
