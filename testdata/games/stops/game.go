// Package stops has games that never finish tick 9.
package stops

import (
	"os"
	"runtime/debug"

	"github.com/lockstep/lockstep"
)

type world struct{ slots []int }

func stopping(stop func(*world)) lockstep.Game[world, bool] {
	return lockstep.Game[world, bool]{
		New: func(lockstep.Setup) (*world, error) { return &world{}, nil },
		Step: func(w *world, t *lockstep.Tick[bool]) {
			if t.Number == 9 {
				stop(w)
			}
		},
	}
}

var Panics = stopping(func(w *world) { w.slots[3]++ })

var Spins = stopping(func(w *world) {
	for len(w.slots) == 0 {
	}
})

var Blocks = stopping(func(*world) { select {} })

var Recurses = stopping(func(*world) { debug.SetMaxStack(1 << 20); recurse() })

func recurse() int { return recurse() + 1 }

var Exits = stopping(func(*world) { os.Exit(0) })

var PanicsElsewhere = stopping(func(*world) { go func() { panic("in a worker") }(); select {} })

var NoStep = lockstep.Game[world, bool]{New: Panics.New}

var BadInput = lockstep.Game[world, chan int]{New: Panics.New, Step: func(*world, *lockstep.Tick[chan int]) {}}
