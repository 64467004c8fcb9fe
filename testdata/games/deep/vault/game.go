// Package vault opens after twelve buttons in the right order, all handled by the same lines. Its dust never repeats.
package vault

import (
	"math/rand/v2"

	"github.com/lockstep/lockstep"
)

var combination = [...]uint8{3, 1, 4, 1, 5, 7, 2, 6, 5, 3, 5, 0}

type world struct {
	dice     *rand.Rand
	dust     [16]float32
	progress int32
	prize    int32
}

var Game = lockstep.Game[world, uint8]{Name: "vault", New: newWorld, Step: step}

func newWorld(s lockstep.Setup) (*world, error) { return &world{dice: s.Rand("dust")}, nil }

func step(w *world, t *lockstep.Tick[uint8]) {
	w.dust[t.Number%16] = w.dice.Float32()
	switch {
	case int(w.progress) == len(combination):
		w.prize = rand.Int32() // want global-rand
	case t.Inputs[0]%8 == combination[w.progress]:
		w.progress++
	default:
		w.progress = 0
	}
}
