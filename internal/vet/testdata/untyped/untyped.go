// Package untyped tells by a rule what its store's untyped pointers lead to, and leaves the store itself unhashed.
package untyped

import (
	"math/rand/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/vet/testdata/lasting/ecs"
	"github.com/lockstep/lockstep/state"
)

type position struct{ x int64 }

type world struct {
	hero *ecs.Entity `lockstep:"unhashed"`
}

var Position = ecs.NewKind[position]()

var Game = lockstep.Game[world, bool]{
	Rules: []state.Rule{state.Pointees("positions", func(w *world) *position { return Position.Get(w.hero) })},
	New:   func(lockstep.Setup) (*world, error) { return &world{new(ecs.World).Create(Position)}, nil },
	Step: func(w *world, _ *lockstep.Tick[bool]) {
		Position.Get(w.hero).x = rand.Int64() // want global-rand
	},
}
