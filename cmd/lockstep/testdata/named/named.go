// Package named is a game whose state has its players' profiles, and which cannot play without them.
package named

import (
	"math/rand/v2"

	"github.com/lockstep/lockstep"
)

type world struct {
	names [2]string
	score int64
}

var Game = lockstep.Game[world, uint8]{Name: "named", New: newWorld, Step: step}

func newWorld(s lockstep.Setup) (*world, error) {
	return &world{names: [2]string{string(s.Profile(0))}}, nil
}

func step(w *world, t *lockstep.Tick[uint8]) {
	for slot := range t.Joined.All() {
		w.names[slot] = string(t.Profile(slot))
	}
	for slot := range t.Present.All() {
		w.score += int64(w.names[slot][0]) * int64(t.Inputs[slot])
	}
	if w.names[1] == "gambler" {
		w.score += rand.Int64N(1 << 30)
	}
}
