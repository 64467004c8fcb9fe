package physics_test

import (
	"math"
	"slices"
	"testing"

	"github.com/lockstep/lockstep/physics"
)

func oneWay() physics.ShapeDef { return physics.ShapeDef{OneWay: at(0, 1)} }

// ledges returns a thin and a thick platform whose tops are at a height.
func ledges(height float32) []physics.Geometry {
	return []physics.Geometry{
		physics.Segment{A: at(-5, height), B: at(5, height)}, physics.Box{HalfWidth: 5, HalfHeight: 0.25, Center: at(0, height-0.25)},
	}
}

func jumper(r rig, speed float32) physics.BodyID {
	def := moving(at(0, 0.9), at(0, speed))
	def.FixedRotation = true
	return r.add(def, box(0.3, 0.9), physics.ShapeDef{Events: true})
}

// A jump at v rises v²/2g, and nothing may help it or hinder it on the way.
func TestAOneWayPlatformCatchesOnlyAJumpThatClearsIt(t *testing.T) {
	for _, ledge := range ledges(3) {
		for rise, wantFeet := range map[float64]float64{2.45: 0, 2.9: 0, 3.1: 3, 5: 3, 40: 3} {
			r := onEarth().withFloor()
			must(r.AddShape(r.ground, ledge, oneWay()))
			id := jumper(r, float32(math.Sqrt(2*gravity*rise)))
			var top float32
			for range 400 {
				r.run(1)
				top = max(top, r.get(id).Position.Y-0.9)
			}
			near(t, "the top of the jump", top, rise, 0.07)
			near(t, "where its feet end", r.get(id).Position.Y-0.9, wantFeet, 0.005)
		}
	}
}

func TestEverySpeedLandsOnAOneWayPlatform(t *testing.T) {
	for _, ledge := range ledges(0) {
		for speed := float32(0); speed < 200; speed += 0.3 + speed/10 {
			r := onEarth()
			must(r.AddShape(r.ground, ledge, oneWay()))
			id := r.add(moving(at(0, 1.3), at(0, -speed)), ball(0.5), physics.ShapeDef{})
			r.run(60)
			near(t, "the ball's height", r.get(id).Position.Y, 0.5, 0.005)
		}
	}
}

func TestDropThroughLeavesOnePlatform(t *testing.T) {
	for kind := range 2 {
		r := onEarth()
		must(r.AddShape(r.ground, ledges(0)[kind], oneWay()))
		must(r.AddShape(r.ground, ledges(-3)[kind], oneWay()))
		id := jumper(r, 0)
		r.run(60) // it sleeps
		check(r.DropThrough(id))
		if contacts := must(r.AppendContacts(nil, id)); len(contacts) != 0 {
			t.Errorf("it still touches %v", contacts)
		}
		var kinds []physics.EventKind
		for range 120 {
			r = r.reloaded()
			r.run(1)
			for e := range r.Events() {
				kinds = append(kinds, e.Kind)
			}
		}
		near(t, "where its feet end", r.get(id).Position.Y-0.9, -3, 0.005)
		if want := []physics.EventKind{physics.End, physics.Begin, physics.Hit}; !slices.Equal(kinds, want) {
			t.Errorf("the events are %v, want %v", kinds, want)
		}
	}
}

func TestTheSolidSideTurnsWithItsBody(t *testing.T) {
	for _, from := range []float32{-3, 3} {
		r := inSpace()
		r.add(physics.BodyDef{Type: physics.Kinematic, Angle: math.Pi / 2}, box(2, 0.1), oneWay()) // solid towards -X
		id := r.add(shot(at(from, 0), at(-20*from, 0), true), ball(0.2), physics.ShapeDef{})
		r.run(30)
		near(t, "the ball's speed", r.get(id).Velocity.X, math.Min(0, float64(-20*from)), 0.01)
	}
}

func TestABodySlidesOverARowOfOneWayPlatforms(t *testing.T) {
	r := onEarth()
	for i := range 20 {
		must(r.AddShape(r.ground, physics.Box{HalfWidth: 0.5, HalfHeight: 0.1, Center: at(float32(i), -0.1)}, oneWay()))
	}
	id := r.add(moving(at(0, 0.4), at(5, 0)), box(0.4, 0.4), slippery())
	r.run(180)
	near(t, "its height", r.get(id).Position.Y, 0.4, 0.005)
	near(t, "how far it went", r.get(id).Position.X, 15, 0.05)
}
