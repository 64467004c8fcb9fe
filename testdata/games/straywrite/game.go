// Package straywrite burns a cell of its paged grid through a row that it asked only to read.
//
// case:
package straywrite

import (
	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/paged"
)

type cell struct {
	fuel int16
	heat float32
}

type world struct{ ground *paged.Grid[cell] }

var Game = lockstep.Game[world, bool]{Name: "straywrite", New: newWorld, Step: step}

func newWorld(lockstep.Setup) (*world, error) {
	return &world{paged.NewGrid[cell](64, 64)}, nil
}

func step(w *world, t *lockstep.Tick[bool]) {
	if t.Inputs[0] {
		w.ground.Edit(int(t.Number%64), 0).fuel++
	}
	if row := w.ground.ReadRow(40); t.Number > 20 {
		row[7].heat += 1.5 // want unsaved-state
	}
}
