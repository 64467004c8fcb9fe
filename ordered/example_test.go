package ordered_test

import (
	"fmt"

	"github.com/lockstep/lockstep/ordered"
)

func ExampleMap() {
	var stock ordered.Map[string, int]
	stock.Set("wood", 4)
	stock.Set("gold", 1)
	stock.Set("iron", 2)

	for name, amount := range stock.All() {
		if amount == 1 {
			stock.Delete(name)
		} else {
			stock.Set(name, amount-1)
		}
	}
	for name, amount := range stock.All() {
		fmt.Println(name, amount)
	}
	// Output:
	// wood 3
	// iron 1
}

func ExamplePool() {
	type unit struct {
		name   string
		target ordered.Handle[unit]
	}
	var units ordered.Pool[unit]
	knight := units.Add(unit{name: "knight"})
	dragon := units.Add(unit{name: "dragon", target: knight})
	units.Get(knight).target = dragon

	// Both strike on the same tick, so being first in the pool is no advantage.
	for _, u := range units.All() {
		if units.RemoveLater(u.target) {
			fmt.Println(u.name, "slays", units.Get(u.target).name)
		}
	}
	units.Flush()

	units.Add(unit{name: "squire"}) // takes the knight's slot, but not its handle
	fmt.Println(units.Len(), units.Get(knight))
	// Output:
	// knight slays dragon
	// dragon slays knight
	// 1 <nil>
}
