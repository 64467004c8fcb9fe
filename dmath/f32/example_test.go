package f32_test

import (
	"fmt"

	"github.com/lockstep/lockstep/dmath/f32"
)

func Example() {
	toTarget := f32.Vec2{X: 3, Y: 4}
	fmt.Println(toTarget.Len(), toTarget.Angle(), f32.Exp(1))
	// Output: 5 0.9272952 2.7182817
}
