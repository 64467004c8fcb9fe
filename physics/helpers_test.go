package physics_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lockstep/lockstep/dmath/f32"
	"github.com/lockstep/lockstep/physics"
)

const (
	dt      = 1.0 / 60
	gravity = 10
)

// rig is a world whose calls are expected to succeed.
type rig struct {
	*physics.World
	ground physics.BodyID // static, at the origin
}

func newRig(settings physics.Config) rig {
	r := rig{World: new(physics.World)}
	check(r.Configure(settings))
	r.ground = must(r.AddBody(physics.BodyDef{}))
	return r
}

func onEarth() rig { return newRig(physics.Config{Gravity: at(0, -gravity)}) }
func inSpace() rig { return newRig(physics.Config{NoSleep: true}) }

// withFloor adds a floor whose top is at y = 0.
func (r rig) withFloor() rig {
	r.fix(physics.Box{HalfWidth: 60, HalfHeight: 1, Center: at(0, -1)})
	return r
}

func (r rig) fix(g physics.Geometry) physics.ShapeID {
	return must(r.AddShape(r.ground, g, physics.ShapeDef{}))
}

func (r rig) add(body physics.BodyDef, g physics.Geometry, shape physics.ShapeDef) physics.BodyID {
	id := must(r.AddBody(body))
	must(r.AddShape(id, g, shape))
	return id
}

func (r rig) drop(position physics.Vec2, g physics.Geometry) physics.BodyID {
	return r.add(moving(position, at(0, 0)), g, physics.ShapeDef{})
}

func (r rig) run(steps int) {
	for range steps {
		check(r.Step(dt))
	}
}

func (r rig) get(id physics.BodyID) physics.Body { return must(r.Body(id)) }

func (r rig) firstShape(body physics.BodyID) physics.ShapeID {
	for id := range r.Shapes(body) {
		return id
	}
	return physics.ShapeID{}
}

func moving(position, velocity physics.Vec2) physics.BodyDef {
	return physics.BodyDef{Type: physics.Dynamic, Position: position, Velocity: velocity}
}

func at(x, y float32) physics.Vec2 { return physics.Vec2{X: x, Y: y} }

func box(halfWidth, halfHeight float32) physics.Box {
	return physics.Box{HalfWidth: halfWidth, HalfHeight: halfHeight}
}

func ball(radius float32) physics.Circle { return physics.Circle{Radius: radius} }

func slippery() physics.ShapeDef { return physics.ShapeDef{Friction: new(float32(0))} }

func between(r *rand.Rand, low, high float32) float32 { return low + float32(r.Float32()*(high-low)) }

func anyGeometry(r *rand.Rand, size float32) physics.Geometry {
	x, y := between(r, size/3, size), between(r, size/3, size)
	switch r.IntN(4) {
	case 0:
		return ball(x)
	case 1:
		return box(x, y)
	case 2:
		return physics.Capsule{A: at(-x, 0), B: at(x, 0), Radius: y / 2}
	}
	points := make([]physics.Vec2, 3+r.IntN(6))
	for i := range points {
		rot := f32.NewRot(2 * math.Pi * float32(i) / float32(len(points)))
		points[i] = at(float32(x*rot.Cos), float32(y*rot.Sin))
	}
	return physics.Polygon{Points: points, Radius: float32(r.IntN(2)) * size / 8}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func near(t *testing.T, what string, got float32, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}
