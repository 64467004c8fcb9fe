// Command keeper prints all that is stored of a state which holds the library's own types. It may use only the release's API.
// It loads the save that its first argument names, after writing its own to the second, if there is one.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/physics"
	"github.com/lockstep/lockstep/state"
)

type world struct {
	setup lockstep.Setup
	frame lockstep.Frame[int]
	tick  lockstep.Tick[int]
	live  *lockstep.Tick[int]
	// The types behind Tick.Probes include these, and a file lists each type once.
	names []string
	extra any
	crate physics.BodyDef
	skins map[string]physics.ShapeDef
}

var game = lockstep.Game[world, int]{
	Name: "keeper",
	New: func(s lockstep.Setup) (*world, error) {
		crate := physics.BodyDef{Type: physics.Dynamic, NoSleep: true, Tag: 9}
		return &world{setup: s, names: []string{"ada"}, extra: 5, crate: crate, skins: map[string]physics.ShapeDef{"ice": {Density: 2, Tag: 4}}}, nil
	},
	Step: func(w *world, t *lockstep.Tick[int]) {
		w.frame = lockstep.Frame[int]{Inputs: t.Inputs, Joined: t.Joined}
		// The whole Tick has a callback, so it can be checksummed but not saved.
		if w.tick, w.live = *t, t; t.Number == 2 {
			w.tick, w.live = lockstep.Tick[int]{Number: t.Number}, nil
		}
	},
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func main() {
	sim := must(lockstep.NewSim(game, lockstep.Setup{Seed: 7, Players: 2, Vacant: lockstep.SlotsOf(1), Level: []byte("hall")}))
	// The handshake's layout hash is taken over these bytes.
	fmt.Printf("layout %x\n", must(state.NewSchemaLike[*world](sim.Schema())).Capture(new(*world)).Bytes())
	for _, joined := range []lockstep.Slots{lockstep.SlotsOf(1), 0} {
		must(0, sim.StepFrame(lockstep.Frame[int]{Inputs: []int{3, 4}, Joined: joined}))
		fmt.Printf("checksum %016x, capture %x\n", sim.Checksum(), sim.Capture().Bytes())
	}
	// A save has gained extensions since the release, so it is the loading that must agree.
	if len(os.Args) > 2 {
		must(0, os.WriteFile(os.Args[2], must(sim.Marshal()), 0o600))
	}
	must(0, sim.Reset())
	must(0, sim.Unmarshal(must(os.ReadFile(os.Args[1]))))
	fmt.Printf("loaded %016x\n", sim.Checksum())
}
