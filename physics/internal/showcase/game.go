// Package showcase is a scene with every kind of body, shape and joint, for "lockstep check" and for tests.
//
// It is never still: things are shot in and taken away all the time, so a restore usually lands in an impact.
package showcase

import (
	"math/rand/v2"
	"strconv"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/physics"
)

// Game is the showcase.
var Game = lockstep.Game[State, Input]{
	Name:    "physics-showcase",
	Version: strconv.Itoa(physics.Revision),
	New:     newState,
	Step:    step,
	Bot:     bot,
	Draw:    draw,
}

// State is the world, and a tally of what its events and queries said, so that those are compared too.
type State struct {
	World physics.World
	Lift  physics.JointID
	Shots []physics.BodyID // from oldest to newest

	Begun, Ended, Hits, Drained, Blown int32
	HitSpeeds, Height                  float32
}

// Input is what a player does in a tick.
type Input struct {
	Shoot bool
	Kind  uint8 // of shape
	Aim   int8
	Speed uint8
}

const maxShots = 24

func bot(_ *State, _ int, r *rand.Rand) Input {
	return Input{Shoot: r.IntN(20) == 0, Kind: uint8(r.IntN(256)), Aim: int8(r.IntN(256) - 128), Speed: uint8(r.IntN(256))}
}

func step(s *State, t *lockstep.Tick[Input]) {
	for _, in := range t.Inputs {
		if in.Shoot {
			s.shoot(in)
		}
	}
	if t.Number%90 == 0 {
		check(s.World.SetMotor(s.Lift, physics.Motor{Speed: float32(3 - 6*(t.Number/90%2)), MaxForce: 500}))
	}
	for _, o := range must(s.World.AppendOverlaps(nil, physics.Box{HalfWidth: 1, HalfHeight: 2}, at(8, 3), 0.2, physics.Query{})) {
		check(s.World.ApplyForceAt(o.Body, at(0, 4), at(8, 3)))
		s.Blown++
	}
	check(s.World.Step(1 / float32(t.Rate)))
	s.readEvents()
	s.Height = must(s.World.CastRay(at(-3, 15), at(-2, -1), physics.Query{})).Point.Y
}

func (s *State) shoot(in Input) {
	if len(s.Shots) == maxShots {
		_ = s.World.RemoveBody(s.Shots[0]) // the drain may have had it
		s.Shots = s.Shots[1:]
	}
	velocity := at(float32(float32(in.Aim)/64), -1).Scale(2 + float32(float32(in.Speed)/4))
	body := must(s.World.AddBody(physics.BodyDef{Type: physics.Dynamic, Position: at(0, 18), Velocity: velocity, AngularVelocity: 3}))
	shapes := [...]physics.Geometry{
		physics.Circle{Radius: 0.25},
		physics.Box{HalfWidth: 0.4, HalfHeight: 0.15},
		physics.Capsule{A: at(-0.3, 0), B: at(0.3, 0), Radius: 0.15},
		physics.Polygon{Points: []physics.Vec2{at(-0.3, -0.2), at(0.4, -0.2), at(0, 0.3)}, Radius: 0.05},
	}
	must(s.World.AddShape(body, shapes[in.Kind%4], physics.ShapeDef{Restitution: 0.4, Events: true}))
	s.Shots = append(s.Shots, body)
}

func (s *State) readEvents() {
	for e := range s.World.Events() {
		switch e.Kind {
		case physics.Begin:
			s.Begun++
			if e.Sensor && s.World.RemoveBody(e.BodyB) == nil {
				s.Drained++
			}
		case physics.End:
			s.Ended++
		case physics.Hit:
			s.Hits++
			s.HitSpeeds += e.Speed
		}
	}
}

// check is for calls whose arguments this package controls.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func at(x, y float32) physics.Vec2 { return physics.Vec2{X: x, Y: y} }
