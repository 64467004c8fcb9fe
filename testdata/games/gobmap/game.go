// Package gobmap picks the next day's weather from a hash of its ledger, encoded by gob.
package gobmap

import (
	"encoding/gob"
	"hash/fnv"

	"github.com/lockstep/lockstep"
)

type world struct {
	ledger  map[string]int32
	weather uint32
}

var Game = lockstep.Game[world, bool]{Name: "gobmap", New: newWorld, Step: step}

func newWorld(lockstep.Setup) (*world, error) {
	return &world{ledger: map[string]int32{"wood": 1, "ore": 2, "fish": 3, "salt": 4}}, nil
}

func step(w *world, t *lockstep.Tick[bool]) {
	if t.Inputs[0] {
		w.ledger["wood"]++
	}
	if t.Number%50 == 0 {
		h := fnv.New32a()
		if err := gob.NewEncoder(h).Encode(w.ledger); err != nil { // want map-order
			panic(err)
		}
		w.weather = (w.weather + h.Sum32()) % 1000
	}
}
