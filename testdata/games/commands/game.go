// Package commands is deterministic, with a list of commands in interfaces as its input and a declared package variable.
package commands

import (
	"math/rand/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/state"
)

type command interface{ apply(*world) }

type spawn struct{ kind uint8 }

func (s spawn) apply(w *world) {
	nextID++
	w.units = append(w.units, unit{nextID, &kinds[s.kind]})
}

type kind struct{ cost func() int32 }

type unit struct {
	id   int32
	kind *kind
}

type world struct {
	units []unit
	spent int32
}

var (
	nextID int32
	kinds  = []kind{{func() int32 { return 1 }}, {func() int32 { return 5 }}}
)

var Game = lockstep.Game[world, []command]{
	Name:  "commands",
	Rules: []state.Rule{state.Global("nextID", &nextID), state.Shared("kinds", &kinds)},
	New:   func(lockstep.Setup) (*world, error) { return &world{}, nil },
	Step: func(w *world, t *lockstep.Tick[[]command]) {
		for _, commands := range t.Inputs {
			for _, c := range commands {
				c.apply(w)
				w.spent += w.units[len(w.units)-1].kind.cost()
			}
		}
	},
	Bot: func(_ *world, _ int, r *rand.Rand) []command {
		if r.IntN(10) > 0 {
			return nil
		}
		return []command{spawn{uint8(r.IntN(2))}}
	},
}
