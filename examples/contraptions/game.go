// Package contraptions is a physics puzzle. The player places parts, presses play, and watches.
//
// A match has no inputs: the layout is its Setup.Level. So to stop is to make the match again, and a solution is
// a [replay.Solution], which fits in a chat message and is proved by running it.
//
// A front end edits a [Level], starts a match with [Level.Setup], and draws with [Piece.Paint] at each [Pose].
package contraptions

import (
	"fmt"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/physics"
)

// Game is Contraptions. Its Setup.Level is the JSON of a [Level], or empty for the free-form one.
var Game = lockstep.Game[World, struct{}]{
	Name:     "contraptions",
	Version:  fmt.Sprint("1.", physics.Revision),
	TickRate: TickRate,
	New:      newWorld,
	Step:     step,
	Assets:   levelFiles,
	Draw:     draw,
	Outcome:  outcome,
}

// TickRate is how many ticks make a second.
const TickRate = 120

// Popped is emitted when a balloon meets a spike.
type Popped struct {
	Piece int // in World.Pieces
	At    physics.Vec2
}

func step(w *World, t *lockstep.Tick[struct{}]) {
	w.Tick = t.Number
	for i := range w.Pieces {
		switch p := &w.Pieces[i]; {
		case p.GoneAt > 0:
		case p.Kind == Balloon:
			// Inside the tick, and not once a frame, or the frame rate would decide how fast it rises.
			must(w.physics.ApplyForce(p.body, physics.Vec2{Y: balloonLift}))
		case p.Kind == Fan:
			w.blow(p)
		}
	}
	must(w.physics.Step(1.0 / TickRate))
	for event := range w.physics.Events() {
		if event.Kind == physics.Begin {
			w.pop(t, event.BodyA, event.BodyB)
			w.pop(t, event.BodyB, event.BodyA)
		}
	}
	if w.SolvedAt == 0 && w.Tick <= w.LastTick && w.goalMet() {
		w.SolvedAt = w.Tick
	}
}

// The level was checked when the match began, so the engine has no reason to refuse a call.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func (w *World) blow(fan *Piece) {
	pose := fan.Rest()
	for id, body := range w.physics.Bodies() {
		at := pose.local(body.Center)
		if body.Type != physics.Dynamic || at.X < 0 || at.X > fanReach || at.Y < -fanWidth/2 || at.Y > fanWidth/2 {
			continue
		}
		push := float32(fanPush)
		if w.Pieces[body.Tag].Kind != Balloon {
			push /= 4
		}
		must(w.physics.ApplyForce(id, pose.rotation().Apply(physics.Vec2{X: push * (2*fanReach - at.X) / (2 * fanReach)})))
	}
}

func (w *World) pop(t *lockstep.Tick[struct{}], balloon, spike physics.BodyID) {
	a, errA := w.physics.Body(balloon)
	b, errB := w.physics.Body(spike)
	if errA != nil || errB != nil || a.Tag == roomTag || b.Tag == roomTag || w.Pieces[a.Tag].Kind != Balloon || w.Pieces[b.Tag].Kind != Spike {
		return // which includes a balloon that met two spikes in one tick
	}
	for i := range w.Pieces {
		p := &w.Pieces[i]
		if joint, _ := w.physics.Joint(p.joint); p.body == balloon || joint.A == balloon || joint.B == balloon { // only a rope has one
			p.last, p.GoneAt = w.Pose(p), w.Tick
		}
	}
	must(w.physics.RemoveBody(balloon))
	t.Emit(Popped{int(a.Tag), a.Position})
}

func outcome(w *World) (result string, over bool) {
	switch {
	case w.SolvedAt > 0:
		return fmt.Sprintf("solved in %d.%02d s", w.SolvedAt/TickRate, w.SolvedAt%TickRate*100/TickRate), true
	case w.Tick < w.LastTick:
		return "", false
	case w.Goal.Kind == "":
		return "ran", true
	}
	return "not solved", true
}
