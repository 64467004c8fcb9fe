package sand_test

import (
	"fmt"
	"log"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/sand"
)

func Example() {
	sim, err := lockstep.NewSim(sand.Game, lockstep.Setup{Level: []byte("empty")})
	at := sand.Point{X: 100, Y: 490}
	for in := (sand.Input{Down: true, Tool: sand.Sand, From: at, To: at}); err == nil && sim.Tick() < 60; in.Down = false {
		err = sim.Step(in)
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sim.State().At(at).Material(), sim.State().At(sand.Point{X: 100, Y: sand.Size - 2}).Material())
	// Output: air sand
}
