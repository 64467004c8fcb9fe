package strict

import (
	"math/rand/v2"
	"slices"
)

type unit struct{ id, x int }

type world struct {
	units []unit
	n     int
	f     float64
	dice  *rand.Rand
}

//lockstep:entry
func step(w *world) {
	w.n = int(w.f)     // want float-to-int
	w.n = w.n * w.n    // want int-width
	w.n = cap(w.units) // want int-width
	w.n = w.dice.Int() // want int-width
	w.n = w.n*4 + int(w.dice.Float64()*10)
	slices.SortFunc(w.units, func(a, b unit) int { return a.x - b.x }) // want unstable-sort
	slices.SortFunc(w.units, func(a, b unit) int { return a.id - b.id })
}
