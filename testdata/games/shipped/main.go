// Command shipped is a whole program, whose game is unexported and is completed by init.
package main

import (
	"fmt"

	"github.com/lockstep/lockstep"
)

type queue[T any] struct{ items []T }

type unit struct{ hp int32 }

type world struct{ held any }

var game = &lockstep.Game[world, bool]{
	Name: "shipped",
	New:  func(lockstep.Setup) (*world, error) { return &world{&queue[unit]{}}, nil },
}

func init() {
	game.Step = func(w *world, t *lockstep.Tick[bool]) {
		fmt.Println("games print things")
		if q := w.held.(*queue[unit]); t.Inputs[0] {
			q.items = append(q.items, unit{int32(t.Number)})
		}
	}
}

func main() { panic("the window would open here") }
