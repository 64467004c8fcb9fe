// Package playground is a scene with what the showcase lacks: movers, bullets, one-way shapes, surfaces, explosions,
// shape queries, and wheel, motor and drag joints. It is apart so that the showcase's pinned results stay those of
// a world that uses none of these.
package playground

import (
	"image"
	"math/rand/v2"
	"strconv"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/physics"
	"github.com/lockstep/lockstep/physics/picture"
)

// Game is the playground.
var Game = lockstep.Game[State, Input]{
	Name:    "physics-playground",
	Version: strconv.Itoa(physics.Revision),
	New:     newState,
	Step:    step,
	Bot:     bot,
	Draw:    func(s *State) image.Image { return picture.New(&s.World, picture.View{Width: 600, Height: 300}).Image },
}

// State is the world, and a tally of what happened in it, so that the answers of queries are compared too.
type State struct {
	World        physics.World
	Movers       []physics.Mover
	Shots, Balls []physics.BodyID
	Lift         physics.BodyID
	Belt         physics.ShapeID
	Axles        []physics.JointID
	Hand, Drone  physics.JointID

	Tally struct{ Grounds, Walls, Ceilings, Bursts, Casts, Inside int32 }
	Sum   float32
}

// Input is what a player does in a tick.
type Input struct {
	Run, Aim          int8
	Jump, Drop, Shoot bool
}

func bot(s *State, player int, r *rand.Rand) Input {
	m := &s.Movers[player]
	in := Input{Run: 100, Aim: int8(r.IntN(256) - 128), Jump: r.IntN(40) == 0, Drop: r.IntN(90) == 0, Shoot: r.IntN(20) == 0}
	if (m.Velocity.X < 0) != (r.IntN(100) == 0) || m.Velocity.X == 0 && r.IntN(2) == 0 {
		in.Run = -100
	}
	return in
}

func step(s *State, t *lockstep.Tick[Input]) {
	dt := 1 / float32(t.Rate)
	if t.Number%120 == 1 {
		s.reverse(float32(1 - 2*(t.Number/120%2)))
	}
	check(s.World.SetTarget(s.Hand, s.Movers[0].Position.Add(at(0, 3))))
	check(s.World.StepParallel(dt, 2))
	for e := range s.World.Events() {
		if e.Kind == physics.Hit && e.Speed > 20 && s.World.RemoveBody(e.BodyB) == nil {
			check(s.World.Explode(physics.Explosion{Center: e.Point, Radius: 0.5, Falloff: 1.5, Impulse: 2}))
			s.Tally.Bursts++
		}
	}
	for player, in := range t.Inputs {
		s.play(&s.Movers[player], in, dt)
		s.look(s.Movers[player].Position)
	}
}

func (s *State) reverse(way float32) {
	check(s.World.SetVelocity(s.Lift, at(way, 2*way), 0))
	check(s.World.SetSurfaceSpeed(s.Belt, 2*way))
	check(s.World.SetDrive(s.Drone, at(3*way, 0), 30))
	for _, axle := range s.Axles {
		check(s.World.SetMotor(axle, physics.Motor{Speed: -12 * way, MaxForce: 4}))
	}
	for _, ball := range s.Balls {
		check(s.World.DropThrough(ball))
	}
}

const maxShots = 12

func (s *State) play(m *physics.Mover, in Input, dt float32) {
	m.Velocity, m.Drop = at(float32(in.Run)/16, m.Velocity.Y-float32(10*dt)), in.Drop
	if in.Jump && m.Ground.Hit {
		m.Velocity.Y = 8
	}
	check(s.World.Move(m, dt))
	s.Tally.Grounds += count(m.Ground.Hit)
	s.Tally.Walls += count(m.Wall.Hit)
	s.Tally.Ceilings += count(m.Ceiling.Hit)
	if !in.Shoot {
		return
	}
	if len(s.Shots) == maxShots {
		_ = s.World.RemoveBody(s.Shots[0]) // it may have burst
		s.Shots = s.Shots[1:]
	}
	def := physics.BodyDef{Type: physics.Dynamic, Bullet: true, Position: m.Position, Velocity: at(float32(in.Aim), 15)}
	s.Shots = append(s.Shots, s.add(def, physics.Circle{Radius: 0.08}, physics.ShapeDef{Density: 5, Restitution: 0.3, Events: true}))
}

func (s *State) look(from physics.Vec2) {
	hit := must(s.World.CastShape(box(0.3, 0.1), from, from.Add(at(6, 1)), 0.4, physics.Query{}))
	near := must(s.World.NearestToPoint(from, 20, physics.Query{}))
	beside := must(s.World.NearestToShape(physics.Capsule{B: at(1, 0), Radius: 0.2}, from, 1, 20, physics.Query{}))
	s.Sum += hit.Fraction + hit.Point.Y + near.Distance + beside.Point.X
	s.Tally.Casts += count(hit.Hit)
	s.Tally.Inside += int32(len(must(s.World.AppendShapesAt(nil, from.Add(at(0, -1)), physics.Query{}))))
}

func count(happened bool) int32 {
	if happened {
		return 1
	}
	return 0
}
