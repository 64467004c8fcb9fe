package state_test

import (
	"fmt"
	"log"

	"github.com/lockstep/lockstep/state"
)

func Example() {
	type unit struct {
		hp     int
		target *unit
	}
	type world struct {
		units  []*unit
		camera float64 `lockstep:"-"`
	}
	schema, err := state.NewSchema[world]()
	if err != nil {
		log.Fatal(err)
	}
	w := &world{units: []*unit{{hp: 100}, {hp: 80}}}
	w.units[0].target = w.units[1]

	var snapshot state.Snapshot
	schema.Save(w, &snapshot)
	before := schema.Capture(w)

	w.units[0].target.hp -= 5
	w.camera = 2.5
	fmt.Print(before.Diff(schema.Capture(w), 10))

	snapshot.Restore()
	fmt.Println(w.units[1].hp, w.camera)
	// Output:
	// units[1].hp  80 != 75
	// 80 2.5
}
