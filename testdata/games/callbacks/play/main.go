// Play prints what the callbacks give up to a tick. It starts from a save if there is one, and leaves one if it can.
package main

import (
	"fmt"
	"log"
	"os"
	"strconv"

	"cases/callbacks"

	"github.com/lockstep/lockstep"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	sim := must(lockstep.NewSim(callbacks.Game, lockstep.Setup{}))
	if data, err := os.ReadFile(os.Args[2]); err == nil {
		must(0, sim.Unmarshal(data))
	}
	for sim.Tick() < must(strconv.ParseInt(os.Args[1], 10, 64)) {
		must(0, sim.Step(sim.Tick()%3 == 0))
		fmt.Println(sim.Tick(), sim.State().Results)
	}
	if data, err := sim.Marshal(); err == nil {
		must(0, os.WriteFile(os.Args[2], data, 0o600))
	}
}
