// Package fatal has a door for each way to stop a game, and a last fault that is reached only if the search survives those.
package fatal

import (
	"os"

	"github.com/lockstep/lockstep"
)

type world struct {
	floor int
	sum   int
}

var Game = lockstep.Game[world, uint8]{Name: "fatal", New: func(lockstep.Setup) (*world, error) { return new(world), nil }, Step: step}

func descend(depth int) int {
	return descend(depth+1) + 1 // want overflow
}

func step(w *world, t *lockstep.Tick[uint8]) {
	door := t.Inputs[0]
	switch {
	case w.floor == 2 && door == 11:
		os.Exit(3)
	case w.floor == 3 && door == 12:
		for i := 1; i != 0; i |= 1 {
			w.sum += i
		}
	case w.floor == 4 && door == 13:
		w.sum = descend(0)
	case w.floor == 5 && door == 14:
		done := make(chan bool)
		go func() {
			w.sum /= w.floor - 5 // want goroutine
			done <- true
		}()
		<-done
	case w.floor == 9:
		panic("the top floor has no roof") // want panic
	case int(door) == 20+7*w.floor:
		w.floor++
	case door != 0:
		w.floor = 0
	}
}
