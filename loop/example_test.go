package loop_test

import (
	"fmt"
	"log"
	"time"

	"github.com/lockstep/lockstep/loop"
)

// A game at 10 ticks a second, drawn at 25 frames a second.
func Example() {
	timestep, err := loop.New(loop.Config{Rate: 10})
	if err != nil {
		log.Fatal(err)
	}
	view := loop.NewInterpolator[string](loop.Lerp[float64])
	ball := 0.0
	view.Set("ball", ball)

	var now time.Time // a real loop reads time.Now() every frame
	for range 7 {
		for range timestep.Advance(now).Ticks {
			ball += 10
			view.Begin()
			view.Set("ball", ball)
		}
		for s := range view.All(timestep.Fraction(now)) {
			fmt.Printf("%s at %.0f\n", s.ID, s.Value)
		}
		now = now.Add(40 * time.Millisecond)
	}
	// Output:
	// ball at 0
	// ball at 0
	// ball at 0
	// ball at 2
	// ball at 6
	// ball at 10
	// ball at 14
}

func ExampleTimestep_Advance() {
	timestep, err := loop.New(loop.Config{Rate: 60})
	if err != nil {
		log.Fatal(err)
	}
	start := time.Now()
	timestep.Advance(start)
	fmt.Printf("after a stall of 2 s: %+v\n", timestep.Advance(start.Add(2*time.Second)))
	// Output: after a stall of 2 s: {Ticks:15 Dropped:105}
}

func ExampleInterpolator() {
	type pose struct{ x, angle float64 }
	view := loop.NewInterpolator[string](func(from, to pose, fraction float64) pose {
		return pose{loop.Lerp(from.x, to.x, fraction), loop.LerpAngle(from.angle, to.angle, fraction)}
	})
	view.Begin()
	view.Set("balloon", pose{x: 5})
	view.Set("wheel", pose{x: 0, angle: 3})
	view.Begin() // the balloon has popped
	view.Set("wheel", pose{x: 2, angle: -3})

	for s := range view.All(0.5) {
		fmt.Printf("%s %.2f destroyed=%v\n", s.ID, s.Value, s.Destroyed)
	}
	// Output:
	// balloon {5.00 0.00} destroyed=true
	// wheel {1.00 3.14} destroyed=false
}
