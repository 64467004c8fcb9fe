package physics_test

import (
	"testing"

	"github.com/ByteArena/box2d"

	"github.com/lockstep/lockstep/physics"
)

// BenchmarkPhysics runs a whole scene in each iteration, since its steps differ in cost.
func BenchmarkPhysics(b *testing.B) {
	for _, s := range scenes() {
		b.Run(s.name+"/lockstep", func(b *testing.B) {
			timeScene(b, func() func() {
				w := newLockstep(b, s)
				return func() { must(b, w.Step(timeStep)) }
			})
		})
		b.Run(s.name+"/bytearena", func(b *testing.B) {
			timeScene(b, func() func() {
				w := newByteArena(s)
				return func() { w.Step(timeStep, 8, 3) }
			})
		})
	}
}

func timeScene(b *testing.B, build func() (step func())) {
	for b.Loop() {
		b.StopTimer()
		step := build()
		b.StartTimer()
		for range steps {
			step()
		}
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*steps), "ms/step")
}

func must(tb testing.TB, err error) {
	if err != nil {
		tb.Fatal(err)
	}
}

func newLockstep(tb testing.TB, s scene) *physics.World {
	w := new(physics.World)
	must(tb, w.Configure(physics.Config{Gravity: physics.Vec2{Y: gravity}, Substeps: 4, NoSleep: true}))
	for _, p := range s.parts {
		def := physics.BodyDef{Position: physics.Vec2{X: float32(p.x), Y: float32(p.y)}}
		if p.dynamic {
			def.Type = physics.Dynamic
		}
		var geometry physics.Geometry = physics.Box{HalfWidth: float32(p.halfWidth), HalfHeight: float32(p.halfHeight)}
		if p.radius > 0 {
			geometry = physics.Circle{Radius: float32(p.radius)}
		}
		body, err := w.AddBody(def)
		must(tb, err)
		_, err = w.AddShape(body, geometry, physics.ShapeDef{Density: 1, Friction: new(float32(friction))})
		must(tb, err)
	}
	return w
}

func newByteArena(s scene) *box2d.B2World {
	w := box2d.MakeB2World(box2d.MakeB2Vec2(0, gravity))
	w.SetAllowSleeping(false)
	for _, p := range s.parts {
		def := box2d.MakeB2BodyDef()
		def.Position = box2d.MakeB2Vec2(p.x, p.y)
		if p.dynamic {
			def.Type = box2d.B2BodyType.B2_dynamicBody
		}
		fixture := box2d.MakeB2FixtureDef()
		fixture.Density, fixture.Friction = 1, friction
		if p.radius > 0 {
			circle := box2d.MakeB2CircleShape()
			circle.M_radius = p.radius
			fixture.Shape = &circle
		} else {
			box := box2d.MakeB2PolygonShape()
			box.SetAsBox(p.halfWidth, p.halfHeight)
			fixture.Shape = &box
		}
		w.CreateBody(&def).CreateFixtureFromDef(&fixture)
	}
	return &w
}
