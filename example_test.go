package lockstep_test

import (
	"fmt"
	"log"

	"github.com/lockstep/lockstep"
)

func ExampleSim() {
	type race struct{ positions [2]int }
	game := lockstep.Game[race, bool]{
		Name: "race",
		New:  func(lockstep.Setup) (*race, error) { return &race{}, nil },
		Step: func(r *race, t *lockstep.Tick[bool]) {
			for player, running := range t.Inputs {
				if running {
					r.positions[player]++
				}
			}
		},
	}
	sim, err := lockstep.NewSim(game, lockstep.Setup{Players: 2})
	if err != nil {
		log.Fatal(err)
	}

	var snapshot lockstep.Snapshot
	sim.Save(&snapshot)
	_ = sim.Step(true, false) // a guess at what the second player did
	sim.Restore(&snapshot)
	_ = sim.Step(true, true) // what they really did
	fmt.Println(sim.Tick(), sim.State().positions)
	// Output: 1 [1 1]
}
