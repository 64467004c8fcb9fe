package motes_test

import (
	"fmt"
	"log"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/examples/motes"
	"github.com/lockstep/lockstep/loop"
	"github.com/lockstep/lockstep/ordered"
)

// A front end records the motes under their handles after every tick, and draws between the last two ticks.
func Example() {
	world, err := motes.Game.New(lockstep.Setup{Seed: 1, Level: []byte(`{"seconds": 1}`)})
	if err != nil {
		log.Fatal(err)
	}
	view := loop.NewInterpolator[ordered.Handle[motes.Mote]](func(from, to motes.Mote, fraction float64) motes.Mote {
		to.Pos = from.Pos.Lerp(to.Pos, fraction)
		return to
	})

	right := motes.Steer(dmath.Vec2{X: 1}, 255)
	for !world.Over() {
		motes.Game.Step(world, &lockstep.Tick[motes.Input]{
			Number:  world.Tick + 1,
			Inputs:  []motes.Input{right},
			Present: lockstep.SlotsOf(0),
		})
		view.Begin()
		for handle, m := range world.Motes.All() {
			view.Set(handle, *m)
		}
	}

	handle := world.Players[0].Mote
	drawn, _ := view.At(handle, 0.5)
	fmt.Println("drawn to the left of where it now is:", drawn.Value.Pos.X < world.Motes.Get(handle).Pos.X)
	fmt.Println("player 0 won:", world.Winners.Has(0))
	// Output:
	// drawn to the left of where it now is: true
	// player 0 won: true
}
