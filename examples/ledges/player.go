package ledges

import "github.com/lockstep/lockstep/physics"

// Player is a character. Its Body has one sensor, which is what shots hit.
type Player struct {
	physics.Mover
	Facing float32 // -1 or 1
	Score  int32
	Shield int32 // ticks for which it cannot be knocked out again
	Reload int32 // ticks until it can fire

	last Input
}

const (
	halfWidth, halfHeight = 0.35, 0.7

	runSpeed    = 8
	grip        = 60 // the most that it speeds up or slows down, in m/s²
	jumpSpeed   = 13 // which rises 3.3 m
	shieldTicks = 90
)

func (w *World) addPlayer(slot int) {
	body := must(w.Physics.AddBody(physics.BodyDef{Type: physics.Kinematic}))
	must(w.Physics.AddShape(body, physics.Box{HalfWidth: halfWidth, HalfHeight: halfHeight}, physics.ShapeDef{Sensor: true, Tag: PlayerTag}))
	w.Players[slot].Body = body
	w.spawn(slot)
}

func (w *World) spawn(slot int) {
	p, side := &w.Players[slot], float32(2*slot-1)
	p.Mover = physics.Mover{
		HalfWidth: halfWidth, HalfHeight: halfHeight, StepHeight: 0.35, PushForce: 150,
		Filter: physics.Filter{Ignore: shotCategory}, Body: p.Body, Position: at(14.5*side, 4),
	}
	p.Facing, p.Shield = -side, shieldTicks
	check(w.Physics.SetTransform(p.Body, p.Position, 0))
}

func (w *World) knockOut(slot int) {
	if w.Players[slot].Shield > 0 {
		return
	}
	if w.TicksLeft > 0 {
		w.Players[1-slot].Score++
	}
	if w.Buggy.Driver == int32(slot) {
		w.Buggy.Driver = Nobody
	}
	w.spawn(slot)
}

func (w *World) play(slot int, in Input) {
	p := &w.Players[slot]
	p.Shield, p.Reload = max(0, p.Shield-1), max(0, p.Reload-1)
	if direction := in.direction(); direction != 0 {
		p.Facing = direction
	}
	if in.Use && !p.last.Use {
		w.useBuggy(slot)
	}
	if w.Buggy.Driver == int32(slot) {
		w.sit(p)
	} else if p.run(&w.Physics, in); p.Crushed {
		w.knockOut(slot)
	}
	if in.Fire && p.Reload == 0 {
		w.fire(slot)
	}
	p.last = in
}

func (p *Player) run(world *physics.World, in Input) {
	p.Velocity.X += max(-grip*dt, min(grip*dt, float32(in.direction()*runSpeed)-p.Velocity.X))
	p.Velocity.Y -= gravity * dt
	if in.Jump && p.Ground.Hit {
		p.Velocity.Y = jumpSpeed
	}
	p.Drop = in.Down && !p.last.Down
	check(world.Move(&p.Mover, dt))
}
