package mended

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/lockstep/lockstep/dmath"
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
	w.x += float64(w.v * /* seconds */ dt) // moved
	w.v = float64(w.v * (1 - dt))
	w.x += w.v
	w.height -= metres(w.height * 0.1)
	w.x = float64(dmath.Sin(w.x)*dmath.Cos(w.v)) + float64(dmath.NormFloat64(w.dice)*dt)
	w.small += float32(float32(float64(w.n)) * w.small)
	for _, key := range slices.Sorted(maps.Keys(w.masses)) { // heaviest last
		mass := w.masses[key]
		w.sum += mass
	}
	for _, name := range slices.Sorted(maps.Keys(w.masses)) {
		mass, ok := w.masses[name]
		if !ok {
			continue
		}
		if w.sum += mass; w.sum > 1 {
			delete(w.masses, name+"'s twin")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(w.masses)) {
		w.names = append(w.names, name)
	}
	w.names = append(w.names[:1], slices.Sorted(maps.Keys(w.masses))...)
}
