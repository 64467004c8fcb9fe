// Package rules is the game of docs/guide-adopt.md. It keeps its entities in Ark, and their images in its components.
package rules

import (
	"math/rand/v2"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/mlange-42/ark/ecs"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/state"
)

// Game is what the lockstep command looks for.
var Game = lockstep.Game[World, Input]{
	Name: "rockets", Version: "1", New: newWorld, Step: step, Draw: picture,
	Rules: slices.Concat(registeredTypes, []state.Rule{
		state.Handles("sprites", &sprites),
		// A query writes to these even when it only reads, as in Draw.
		state.UnhashedNamed("ecs.bitPool"),
		state.UnhashedNamed("ecs.Filter2", "generation", "rareComp"),
	}),
}

// Size is the width and the height of the sky.
const Size = 240

// World is the state.
type World struct {
	entities *ecs.World
	rockets  *ecs.Map2[flight, look]
	flying   *ecs.Filter2[flight, look]
	dice     *rand.Rand
}

// Input is what one player does on one tick.
type Input struct{ Fire bool }

type flight struct{ x, y int32 }

type look struct{ image *ebiten.Image }

// Burst is the effect of a rocket that reaches the top.
type Burst struct{ X int32 }

func newWorld(setup lockstep.Setup) (*World, error) {
	w := &World{entities: ecs.NewWorld(), dice: setup.Rand("launches")}
	w.rockets = ecs.NewMap2[flight, look](w.entities)
	w.flying = ecs.NewFilter2[flight, look](w.entities)
	return w, nil
}

func step(w *World, t *lockstep.Tick[Input]) {
	for slot, input := range t.Inputs {
		if input.Fire {
			w.rockets.NewEntity(&flight{x: w.dice.Int32N(Size), y: Size}, &look{sprites[slot%len(sprites)]})
		}
	}
	var spent []ecs.Entity
	for q := w.flying.Query(); q.Next(); {
		f, _ := q.Get()
		f.y -= 4
		if f.y <= 0 {
			t.Emit(Burst{f.x})
			spent = append(spent, q.Entity())
		}
	}
	for _, e := range spent {
		w.entities.RemoveEntity(e)
	}
}
