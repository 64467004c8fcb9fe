// Package orchard is the game of docs/patches.md, after its third patch.
package orchard

import (
	"fmt"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/ordered"
	"github.com/lockstep/lockstep/state"
)

type world struct {
	gold   int64 `lockstep:"was=coins"`
	rank   string
	trees  []*tree
	last   *tree // the one that was picked last
	basket ordered.Map[string, int32]
	sky    weather
}

type tree struct {
	kind   string
	growth int16
	fruit  int8
}

type input struct{ Tool uint8 }

const basket = 1

type weather interface{ water() int16 }

type shower struct{ amount int16 }

func (r shower) water() int16 { return r.amount }

// Game is version 2.0.
var Game = lockstep.Game[world, input]{
	Name:    "orchard",
	Version: "2.0",
	New:     newWorld,
	Step:    step,
	Outcome: func(w *world) (string, bool) { return fmt.Sprint(w.gold, " earned"), true },
	Rules:   []state.Rule{state.Register[shower]("shower").Formerly("rain")},
	Migrate: migrate,
	OldInputs: map[string]lockstep.OldInput[input]{
		"1.0": lockstep.InputFrom(fromPick),
		"1.1": lockstep.InputFrom(fromPick),
	},
}

func newWorld(lockstep.Setup) (*world, error) {
	return &world{rank: "novice", trees: []*tree{{kind: "apple"}, {kind: "pear", growth: 50}}, sky: shower{2}}, nil
}

func step(w *world, t *lockstep.Tick[input]) {
	for _, tr := range w.trees {
		tr.growth += w.sky.water()
		tr.fruit = int8(min(tr.growth/200, 1))
		if tr.fruit > 0 && t.Inputs[0].Tool == basket {
			tr.growth, tr.fruit, w.last = 0, 0, tr
			picked, _ := w.basket.Get(tr.kind)
			w.basket.Set(tr.kind, picked+1)
			w.gold += 5
		}
	}
}

func migrate(w *world, old *state.Old, _ lockstep.Setup) error {
	if !old.Has("rank") {
		w.rank = "novice"
	}
	for tr, was := range state.Each[tree](old) {
		if was.Has("ripe") && state.Take[bool](was, "ripe") {
			tr.fruit = 1
		}
		was.Drop("sway")
	}
	if old.Type("basket") == "map[string]int32" {
		for _, entry := range old.Elements("basket") {
			w.basket.Set(state.Take[string](entry, "(key)"), state.Take[int32](entry, ""))
		}
	}
	switch old.Version {
	case "", "1.0", "1.1", "1.2": // fruit sold for 3, and now sells for 5
		w.gold = w.gold * 5 / 3
	case "2.0":
	default:
		return fmt.Errorf("it is of version %s; update the game", old.Version)
	}
	return nil
}

func fromPick(old struct{ Pick bool }) input {
	if old.Pick {
		return input{Tool: basket}
	}
	return input{}
}
