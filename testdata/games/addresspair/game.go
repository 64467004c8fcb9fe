// Package addresspair hashes pairs of addresses, harmlessly. An experiment that pins one and not the other breaks it.
package addresspair

import (
	"math/rand/v2"
	"unsafe"

	"github.com/lockstep/lockstep"
)

type shape struct{ id int64 }

type pair struct{ a, b *shape }

type world struct {
	shapes []*shape
	table  [7][]pair `lockstep:"unhashed"`
	hits   int64
	loot   int32
	hook   func() // so the state cannot be saved
}

var Game = lockstep.Game[world, bool]{Name: "addresspair", New: newWorld, Step: func(w *world, t *lockstep.Tick[bool]) {
	step(w, t)
	if t.Number == 50 {
		w.loot = rand.Int32() // want global-rand
	}
}}

func bucket(a, b *shape) uintptr {
	return (uintptr(unsafe.Pointer(a))*3344921057 ^ uintptr(unsafe.Pointer(b))*3344921057) % 7
}

func newWorld(lockstep.Setup) (*world, error) {
	w := &world{hook: func() {}}
	for i := range int64(20) {
		w.shapes = append(w.shapes, &shape{i})
	}
	for i := range 19 {
		a, b := w.shapes[i], w.shapes[i+1]
		w.table[bucket(a, b)] = append(w.table[bucket(a, b)], pair{a, b})
	}
	return w, nil
}

func step(w *world, t *lockstep.Tick[bool]) {
	a, b := w.shapes[t.Number%19], w.shapes[t.Number%19+1]
	for _, p := range w.table[bucket(b, a)] {
		if p == (pair{a, b}) && t.Inputs[0] {
			w.hits++
		}
	}
}
