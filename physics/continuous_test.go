package physics_test

import (
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/lockstep/lockstep/physics"
)

func TestFastBodiesStayInAThinRoom(t *testing.T) {
	corners := []physics.Vec2{at(-4, -4), at(4, -4), at(4, 4), at(-4, 4)}
	for name, build := range map[string]func(rig){
		"chain": func(r rig) {
			must(r.AddChain(r.ground, physics.Chain{Points: corners, Loop: true}, physics.ShapeDef{}))
		},
		"capsules": func(r rig) {
			for i, p := range corners {
				r.fix(physics.Capsule{A: p, B: corners[(i+1)%4], Radius: 0.01})
			}
		},
		"boxes": func(r rig) {
			for _, side := range []float32{-4, 4} {
				r.fix(physics.Box{HalfWidth: 4, HalfHeight: 0.01, Center: at(0, side)})
				r.fix(physics.Box{HalfWidth: 0.01, HalfHeight: 4, Center: at(side, 0)})
			}
		},
	} {
		r, random := onEarth(), rand.New(rand.NewPCG(3, 3))
		build(r)
		for range 300 {
			def := moving(at(between(random, -3, 3), between(random, -3, 3)), at(between(random, -300, 300), between(random, -300, 300)))
			def.AngularVelocity = between(random, -50, 50)
			g := anyGeometry(random, between(random, 0.03, 0.6))
			if random.IntN(5) == 0 {
				g = box(0.8, 0.02)
			}
			r.add(def, g, physics.ShapeDef{Restitution: random.Float32(), Filter: physics.Filter{Group: -1}})
		}
		r.run(110)
		before := maps.Collect(r.Bodies())
		r.run(10)
		for id, b := range r.Bodies() {
			if b.Velocity.Len() > 5 && b.Center.Dist(before[id].Center) < 0.001 {
				t.Errorf("%s: body %v is stuck at %v with velocity %v", name, id, b.Center, b.Velocity)
			}
			if p := b.Center; !(max(p.X, -p.X, p.Y, -p.Y) < 4) {
				t.Errorf("%s: body %v got out, to %v", name, id, p)
			}
		}
	}
}

func TestBodyCannotBeForcedThroughAThinWall(t *testing.T) {
	r := inSpace()
	r.fix(physics.Segment{A: at(-5, 0), B: at(5, 0)})
	id := r.drop(at(0, 0.1), ball(0.1))
	for range 300 {
		check(r.ApplyForce(id, at(0, -1000)))
		r.run(1)
	}
	r.run(60)
	if y := r.get(id).Position.Y; y < 0.09 {
		t.Errorf("the ball is at height %v", y)
	}
}

// Sunk this far across a corner, a plank has no contact that faces the way it is going.
func TestPlankSpearedIntoACornerDoesNotHangThere(t *testing.T) {
	r := onEarth()
	must(r.AddChain(r.ground, physics.Chain{Points: []physics.Vec2{at(0, -4), at(4, -4), at(4, 4), at(0, 4)}}, physics.ShapeDef{}))
	def := moving(at(3.995, -3.7), at(150, 60))
	def.Angle, def.AngularVelocity = -0.1, 10
	id := r.add(def, box(0.8, 0.02), physics.ShapeDef{})
	r.run(5)
	if b := r.get(id); b.Center.X >= 4 || b.Velocity.X > 5 {
		t.Errorf("the plank is at %v with velocity %v", b.Center, b.Velocity)
	}
}

func TestFastBodyPassesWhatItDoesNotCollideWith(t *testing.T) {
	r := inSpace()
	must(r.AddShape(r.ground, box(0.1, 5), physics.ShapeDef{Sensor: true}))
	must(r.AddShape(r.ground, box(0.1, 5), physics.ShapeDef{Filter: physics.Filter{Ignore: 1}}))
	r.fix(physics.Segment{A: at(0, 5), B: at(0, -5)})
	r.fix(physics.Circle{Center: at(0, 1.11), Radius: 1})
	id := r.add(moving(at(-3, 0), at(120, 0)), ball(0.1), physics.ShapeDef{})
	r.run(3)
	near(t, "x", r.get(id).Position.X, 3, 1e-4)
}

func TestSlidingOverAChainIsSmooth(t *testing.T) {
	var points []physics.Vec2
	for i := range 301 {
		points = append(points, at(float32(i)*0.3-5, 0))
	}
	for name, g := range map[string]physics.Geometry{
		"box":         box(0.5, 0.25),
		"ball":        ball(0.25),
		"capsule":     physics.Capsule{A: at(-0.5, 0), B: at(0.5, 0), Radius: 0.25},
		"rounded box": physics.Polygon{Points: []physics.Vec2{at(-0.4, -0.15), at(0.4, -0.15), at(0.4, 0.15), at(-0.4, 0.15)}, Radius: 0.1},
	} {
		for _, speed := range []float32{2, 30} {
			// Strong gravity presses the body into the seams.
			r := newRig(physics.Config{Gravity: at(0, -200)})
			must(r.AddChain(r.ground, physics.Chain{Points: points}, physics.ShapeDef{}))
			id := r.add(moving(at(0, 0.25), at(speed, 0)), g, slippery())
			r.run(120)
			near(t, name+": speed", r.get(id).Velocity.X, float64(speed), 0.001)
			near(t, name+": distance", r.get(id).Position.X, 2*float64(speed), 0.01)
			near(t, name+": height", r.get(id).Position.Y, 0.25, 0.01)
		}
	}
}

func TestChainCorners(t *testing.T) {
	step := physics.Chain{Points: []physics.Vec2{at(-5, 1), at(0, 1), at(0, 0), at(5, 0)}}
	r := onEarth()
	must(r.AddChain(r.ground, step, physics.ShapeDef{}))
	pushed := r.add(moving(at(2, 0.8), at(0, 0)), box(0.8, 0.8), slippery())
	overhanging := r.drop(at(-4.8, 1.6), box(0.5, 0.5))
	fromBelow := r.add(moving(at(-2, -1), at(0, 9)), ball(0.3), physics.ShapeDef{})
	for range 180 {
		check(r.ApplyForce(pushed, at(-10, 0)))
		r.run(1)
	}
	near(t, "the distance of a box pushed against the step", r.get(pushed).Position.Dist(at(0.8, 0.8)), 0, 0.005)
	near(t, "the height of a box on the open end", r.get(overhanging).Position.Y, 1.5, 0.005)
	near(t, "the height of a ball that jumped through from behind", r.get(fromBelow).Position.Y, 1.3, 0.005)
}

func TestBallRollsOverARidgeWithoutSinking(t *testing.T) {
	r := onEarth()
	must(r.AddChain(r.ground, physics.Chain{Points: []physics.Vec2{at(-9, -9), at(0, 0), at(9, -9)}}, physics.ShapeDef{}))
	id := r.add(moving(at(0, 1), at(0.2, 0)), ball(1), slippery())
	for r.get(id).Position.X < 0.6 {
		r.run(1)
		near(t, "the distance from the ridge", r.get(id).Position.Len(), 1, 0.005)
		if t.Failed() {
			return
		}
	}
}
