package dmath_test

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/lockstep/lockstep/dmath"
)

// The last digit is the same on every CPU.
func Example() {
	fmt.Println(dmath.Sin(1e22))
	fmt.Println(dmath.Pow(1.05, 30))
	// Output:
	// -0.8522008497671888
	// 4.321942375150668
}

func ExampleSaturate() {
	fmt.Println(dmath.Saturate[int32](3e9), dmath.Saturate[uint8](-1.5), dmath.Saturate[int64](math.NaN()))
	// Output: 2147483647 0 0
}

func ExampleNormFloat64() {
	r := rand.New(rand.NewPCG(1, 2))
	const mean, deviation = 100, 15
	// The conversion keeps the product from fusing with the sum.
	damage := mean + float64(deviation*dmath.NormFloat64(r))
	fmt.Printf("%.2f\n", damage)
	// Output: 81.28
}

func ExampleVec2_AddScaled() {
	pos, vel := dmath.Vec2{X: 1, Y: 2}, dmath.Vec2{X: 30, Y: -15}
	fmt.Println(pos.AddScaled(vel, 1.0/60))
	// Output: {1.5 1.75}
}

func ExampleRot() {
	turret := dmath.NewRot(math.Pi / 6)
	fmt.Printf("%.3f\n", turret.Apply(dmath.Vec2{X: 2}))
	// Output: {1.732 1.000}
}
