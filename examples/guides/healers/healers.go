// Package healers is the game of docs/guide-desync.md. It has a fault on purpose, which shows only after the handshake's 60 ticks.
package healers

import "github.com/lockstep/lockstep"

// Game is what the lockstep command looks for.
var Game = lockstep.Game[world, bool]{Name: "healers", Version: "1", New: newWorld, Step: step}

type unit struct{ hp int32 }

type world struct {
	units map[int32]*unit
	shots int32
}

func newWorld(lockstep.Setup) (*world, error) {
	w := &world{units: map[int32]*unit{}}
	for id := range int32(40) {
		w.units[id] = &unit{hp: 100}
	}
	return w, nil
}

func step(w *world, t *lockstep.Tick[bool]) {
	if t.Inputs[0] {
		w.shots++
	}
	if t.Number%90 != 0 {
		return
	}
	var weakest *unit
	for _, u := range w.units {
		if weakest == nil || u.hp < weakest.hp {
			weakest = u
		}
	}
	weakest.hp += 5
}
