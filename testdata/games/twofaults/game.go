// Package twofaults has a loop that two runs often get alike, and a later fault. Each field goes with its own line.
package twofaults

import (
	"math/rand/v2"

	"github.com/lockstep/lockstep"
)

type world struct {
	order []int
	loot  int32
}

var Game = lockstep.Game[world, bool]{Name: "twofaults", New: newWorld, Step: step}

var table = map[int]bool{1: true, 2: true, 3: true, 4: true, 5: true}

func newWorld(lockstep.Setup) (*world, error) {
	w := &world{}
	for k := range table { // want map-order
		w.order = append(w.order, k)
	}
	return w, nil
}

func step(w *world, t *lockstep.Tick[bool]) {
	if t.Number == 50 {
		w.loot = rand.Int32() // want global-rand
	}
}
