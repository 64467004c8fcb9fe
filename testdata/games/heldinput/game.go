// Package heldinput is the match that traffic is measured on: four-byte inputs that change every tenth tick.
package heldinput

import (
	"math/rand/v2"

	"github.com/lockstep/lockstep"
)

type world struct {
	tick    int64
	history uint64
}

var Game = lockstep.Game[world, [4]byte]{
	Name: "heldinput",
	New:  func(lockstep.Setup) (*world, error) { return &world{}, nil },
	Step: func(w *world, t *lockstep.Tick[[4]byte]) {
		w.tick = t.Number
		for _, in := range t.Inputs {
			for _, b := range in {
				w.history = w.history*31 + uint64(b)
			}
		}
	},
	Bot: func(w *world, player int, _ *rand.Rand) [4]byte {
		n := rand.NewPCG(uint64(w.tick/10), uint64(player)).Uint64()
		return [4]byte{byte(n), byte(n >> 8), byte(n >> 16), byte(n >> 24)}
	},
}
