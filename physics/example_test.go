package physics_test

import (
	"fmt"
	"log"

	"github.com/lockstep/lockstep/physics"
)

func Example() {
	var w physics.World
	if err := w.Configure(physics.Config{Gravity: physics.Vec2{Y: -10}}); err != nil {
		log.Fatal(err)
	}
	// With constants like these, the calls below cannot fail.
	ground, _ := w.AddBody(physics.BodyDef{Position: physics.Vec2{Y: -1}})
	_, _ = w.AddShape(ground, physics.Box{HalfWidth: 20, HalfHeight: 1}, physics.ShapeDef{})
	ball, _ := w.AddBody(physics.BodyDef{Type: physics.Dynamic, Position: physics.Vec2{Y: 5.5}})
	_, _ = w.AddShape(ball, physics.Circle{Radius: 0.5}, physics.ShapeDef{Restitution: 0.3, Events: true})

	for range 240 {
		_ = w.Step(1.0 / 60)
		for e := range w.Events() {
			if e.Kind == physics.Hit {
				fmt.Printf("hit at %.0f m/s\n", e.Speed)
			}
		}
	}
	b, _ := w.Body(ball)
	fmt.Printf("height %.2f, awake %v\n", b.Position.Y, b.Awake)
	// Output:
	// hit at 10 m/s
	// hit at 3 m/s
	// height 0.50, awake false
}

// A motor lifts an arm until it meets its limit.
func ExampleRevoluteJoint() {
	var w physics.World
	post, _ := w.AddBody(physics.BodyDef{})
	arm, _ := w.AddBody(physics.BodyDef{Type: physics.Dynamic, Position: physics.Vec2{X: 1}})
	_, _ = w.AddShape(arm, physics.Box{HalfWidth: 1, HalfHeight: 0.1}, physics.ShapeDef{})
	hinge, err := w.AddJoint(physics.RevoluteJoint{
		A: post, B: arm,
		Motor: physics.Motor{Speed: 2, MaxForce: 20},
		Limit: &physics.Limit{Upper: 1.25},
	})
	if err != nil {
		log.Fatal(err)
	}
	for range 60 {
		_ = w.Step(1.0 / 60)
	}
	j, _ := w.Joint(hinge)
	fmt.Printf("%.2f radians\n", j.Position)
	// Output: 1.25 radians
}

func ExampleWorld_CastRay() {
	var w physics.World
	hill, _ := w.AddBody(physics.BodyDef{})
	_, _ = w.AddChain(hill, physics.Chain{Points: []physics.Vec2{{X: 0, Y: 0}, {X: 4, Y: 3}, {X: 8, Y: 0}}}, physics.ShapeDef{})

	hit, _ := w.CastRay(physics.Vec2{X: 2, Y: 10}, physics.Vec2{X: 2, Y: -10}, physics.Query{})
	fmt.Printf("%v at %.1f, facing %.1f\n", hit.Hit, hit.Point, hit.Normal)
	// Output: true at {2.0 1.5}, facing {-0.6 0.8}
}

func ExampleWorld_AddShape() {
	var w physics.World
	body, _ := w.AddBody(physics.BodyDef{Type: physics.Dynamic})
	_, err := w.AddShape(body, physics.Circle{}, physics.ShapeDef{})
	fmt.Println(err)
	// Output: physics: invalid value: Radius is 0, and must be from 0.001 to 1e+06
}

func ExampleWorld_Move() {
	var w physics.World
	ground, _ := w.AddBody(physics.BodyDef{})
	_, _ = w.AddShape(ground, physics.Box{HalfWidth: 20, HalfHeight: 1, Center: physics.Vec2{Y: -1}}, physics.ShapeDef{})
	ledge := physics.Segment{A: physics.Vec2{X: -2, Y: 3}, B: physics.Vec2{X: 2, Y: 3}}
	_, _ = w.AddShape(ground, ledge, physics.ShapeDef{OneWay: physics.Vec2{Y: 1}})

	hero := physics.Mover{HalfWidth: 0.3, HalfHeight: 1, Position: physics.Vec2{Y: 1}}
	play := func() {
		for range 120 {
			hero.Velocity.Y -= 10.0 / 60
			_ = w.Move(&hero, 1.0/60)
			hero.Drop = false
		}
		fmt.Printf("standing at %.1f\n", hero.Ground.Point.Y)
	}
	hero.Velocity.Y = 9
	play()
	hero.Drop = true
	play()
	// Output:
	// standing at 3.0
	// standing at 0.0
}
