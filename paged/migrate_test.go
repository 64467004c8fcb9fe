package paged_test

import (
	"fmt"

	"github.com/lockstep/lockstep/paged"
	"github.com/lockstep/lockstep/state"
)

// A save whose ground was a slice loads into a grid.
func ExampleGrid_fromASlice() {
	type shipped struct {
		width  int
		ground []uint16
	}
	type world struct{ ground *paged.Grid[uint16] }
	before, _ := state.NewSchema[shipped]()
	save, _ := before.MarshalVersion(&shipped{3, []uint16{1, 2, 3, 4, 5, 6}}, "1")

	schema, _ := state.NewSchema[world]()
	var loaded world
	err := schema.Migrate(save, &loaded, "2", func(w *world, old *state.Old) error {
		if old.Type("ground") == "[]uint16" {
			cells, width := state.Take[[]uint16](old, "ground"), state.Take[int](old, "width")
			w.ground = paged.NewGrid[uint16](width, len(cells)/max(1, width))
			for i, cell := range cells {
				w.ground.Set(i%width, i/width, cell)
			}
		}
		return nil
	})
	fmt.Println(loaded.ground.ReadRow(1), err)
	// Output: [4 5 6] <nil>
}
