package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/guides/rules"
)

type alone struct {
	window
	sim *lockstep.Sim[rules.World, rules.Input]
}

func (a *alone) Update() error {
	err := a.sim.Step(readInput(0))
	play(a.sim.Effects(nil))
	return err
}

func (a *alone) Draw(screen *ebiten.Image) { a.sim.State().Draw(screen) }
