package ledges

import (
	"slices"

	"github.com/lockstep/lockstep/physics"
)

// Shot is a bullet in flight.
type Shot struct {
	Body  physics.BodyID
	Owner int32
}

const (
	shotSpeed   = 70 // more than a crate's width in each tick
	reloadTicks = 24
)

func (w *World) fire(slot int) {
	p := &w.Players[slot]
	// It starts inside its owner, who is never inside a wall.
	body := must(w.Physics.AddBody(physics.BodyDef{
		Type: physics.Dynamic, Bullet: true, Position: p.Position, Velocity: at(p.Facing*shotSpeed, 0), GravityScale: new(float32(0.3)),
	}))
	def := physics.ShapeDef{Density: 3, Events: true, Filter: physics.Filter{Category: shotCategory, Ignore: shotCategory}, Tag: ShotTag}
	if w.Buggy.Driver == int32(slot) {
		def.Filter.Ignore |= buggyCategory
	}
	must(w.Physics.AddShape(body, physics.Circle{Radius: 0.08}, def))
	w.Shots, p.Reload = append(w.Shots, Shot{body, int32(slot)}), reloadTicks
}

// resolveShots bursts each shot at the first thing that it meets, other than its owner.
func (w *World) resolveShots() {
	for e := range w.Physics.Events() {
		i := slices.IndexFunc(w.Shots, func(s Shot) bool { return s.Body == e.BodyA || s.Body == e.BodyB })
		if e.Kind != physics.Begin || i < 0 || e.BodyA == w.Players[w.Shots[i].Owner].Body {
			continue
		}
		shot := w.Shots[i]
		w.Shots = slices.Delete(w.Shots, i, i+1)
		check(w.Physics.RemoveBody(shot.Body))
		if e.Sensor {
			w.knockOut(int(1 - shot.Owner))
		} else {
			check(w.Physics.Explode(physics.Explosion{Center: e.Point, Radius: 0.3, Falloff: 1, Impulse: 10, Filter: physics.Filter{Ignore: shotCategory}}))
		}
	}
}
