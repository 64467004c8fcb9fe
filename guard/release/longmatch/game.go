package main

import (
	"math/rand/v2"

	"github.com/lockstep/lockstep"
)

type world struct {
	// ground makes a snapshot several pieces long, and worth compressing.
	ground []byte
	dice   *rand.Rand
	places [2]int64
}

type input struct{ Move int16 }

var game = lockstep.Game[world, input]{
	Name: "longmatch", Version: "1", TickRate: 120,
	New: func(setup lockstep.Setup) (*world, error) {
		w := &world{ground: make([]byte, 48<<10), dice: setup.Rand("dice")}
		for i := range w.ground {
			w.ground[i] = byte(w.dice.Int64N(16))
		}
		return w, nil
	},
	Step: func(w *world, t *lockstep.Tick[input]) {
		for slot, in := range t.Inputs {
			w.places[slot] += int64(in.Move)
			w.ground[w.dice.Int64N(int64(len(w.ground)))] += byte(in.Move)
		}
	},
}
