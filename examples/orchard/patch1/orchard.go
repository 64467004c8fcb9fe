// Package orchard is the game of docs/patches.md, after its first patch.
package orchard

import (
	"fmt"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/state"
)

type world struct {
	gold   int64 `lockstep:"was=coins"`
	rank   string
	trees  []*tree
	last   *tree // the one that was picked last
	basket map[string]int32
	sky    weather
}

type tree struct {
	kind   string
	growth int16
	ripe   bool
	sway   int8
}

type input struct{ Pick bool }

type weather interface{ water() int16 }

type rain struct{ amount int16 }

func (r rain) water() int16 { return r.amount }

// Game is version 1.1.
var Game = lockstep.Game[world, input]{
	Name:    "orchard",
	Version: "1.1",
	New:     newWorld,
	Step:    step,
	Outcome: func(w *world) (string, bool) { return fmt.Sprint(w.gold, " earned"), true },
	Rules:   []state.Rule{state.Register[rain]("rain")},
	Migrate: migrate,
}

func newWorld(lockstep.Setup) (*world, error) {
	return &world{rank: "novice", trees: []*tree{{kind: "apple"}, {kind: "pear", growth: 50}}, basket: map[string]int32{}, sky: rain{2}}, nil
}

func step(w *world, t *lockstep.Tick[input]) {
	for _, tr := range w.trees {
		tr.growth += w.sky.water()
		tr.ripe, tr.sway = tr.growth >= 200, int8(t.Number%7)
		if tr.ripe && t.Inputs[0].Pick {
			tr.growth, tr.ripe, w.last = 0, false, tr
			w.basket[tr.kind]++
			w.gold += 3
		}
	}
}

func migrate(w *world, old *state.Old, _ lockstep.Setup) error {
	if !old.Has("rank") {
		w.rank = "novice"
	}
	return nil
}
