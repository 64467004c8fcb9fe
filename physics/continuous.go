package physics

import (
	"cmp"
	"slices"

	"github.com/lockstep/lockstep/physics/internal/geom"
	"github.com/lockstep/lockstep/physics/internal/solver"
)

// crossing is a fast shape's entry into a static sensor.
type crossing struct {
	rankedPair
	time float32
}

// isFast reports whether a shift could take a body so deep into a wall that it comes out on the wrong side.
func (b *bodyRecord) isFast(shift solver.Motion) bool {
	return shift.Linear().Len()+float32(geom.Abs(shift.Angle)*b.Reach) > float32(b.Thickness/2)
}

// noteSinking marks a body that is pressed so far into a wall that even a slow step could take it through.
func (w *World) noteSinking(c *solver.Contact) {
	wall, body := c.BodyA, c.BodyB
	if w.stored.Bodies[body].Type == Static {
		wall, body = body, wall
	}
	if w.stored.Bodies[wall].Type == Static && c.Manifold.Gap() < -w.stored.Bodies[body].Thickness/4 {
		w.scratch.sunk[body] = true
	}
}

// stopAtImpact cuts a shift short where the body first meets a static shape. The body loses the rest of the step,
// and keeps its speed for the next step's contact to deal with.
func (w *World) stopAtImpact(body uint32, shift solver.Motion, dt float32) solver.Motion {
	earlier := len(w.scratch.crossings)
	impact := w.sweep(body, shift)
	t := impact.Time
	if t == 1 {
		return shift
	}
	reached := slices.DeleteFunc(w.scratch.crossings[earlier:], func(c crossing) bool { return c.time >= t })
	w.scratch.crossings = w.scratch.crossings[:earlier+len(reached)]

	// Without giving back the gravity of the lost time, a bouncing ball would climb.
	b := &w.stored.Bodies[body]
	velocity := b.Velocity.AddScaled(w.stored.Settings.Gravity.Scale(b.GravityScale), float32((t-1)*dt))
	if velocity.LenSq() < b.Velocity.LenSq() {
		b.Velocity = velocity
	}
	if impact.Barrier != (Vec2{}) {
		// The same sweep would be stopped in every step from now on, so the body loses the motion that causes it.
		b.Velocity, b.AngularVelocity = b.Velocity.AddScaled(impact.Barrier, -min(0, b.Velocity.Dot(impact.Barrier))), 0
	}
	return solver.Motion{X: float32(shift.X * t), Y: float32(shift.Y * t), Angle: float32(shift.Angle * t)}
}

// sweep returns the body's first impact, and notes the sensors along the whole shift.
func (w *World) sweep(body uint32, shift solver.Motion) geom.Impact {
	first, firstRank := geom.Impact{Time: 1}, uint64(0)
	swing := float32(geom.Abs(shift.Angle) * w.stored.Bodies[body].Reach)
	var mover, wall geom.Hull
	for slot, s := range w.solidShapes(body) {
		swept := w.broad.proxies[slot].tight.Grow(swing).Stretch(shift.Linear())
		w.scratch.found = w.broad.static.AppendOverlaps(w.scratch.found[:0], swept)
		for _, other := range w.scratch.found {
			obstacle := &w.stored.Shapes[other]
			if !w.broad.proxies[other].tight.Overlaps(&swept) || !w.mayMeet(s, obstacle) {
				continue
			}
			start := w.place(&mover, slot).Sub(w.place(&wall, other))
			impact := geom.FindImpact(&wall, &mover, geom.Sweep{Start: start, Shift: shift.Linear(), Turn: shift.Angle})
			switch p := w.pairOf(slot, other); {
			case !(impact.Time < 1):
			case obstacle.Flags&sensor != 0:
				w.scratch.crossings = append(w.scratch.crossings, crossing{p, impact.Time})
			case impact.Time < first.Time || impact.Time == first.Time && p.rank < firstRank:
				first, firstRank = impact, p.rank
			}
		}
	}
	return first
}

// reportCrossings gives each crossing a contact, which the next step ends if the shape has come out again.
func (w *World) reportCrossings() {
	slices.SortFunc(w.scratch.crossings, func(a, b crossing) int { return cmp.Compare(a.rank, b.rank) })
	for _, p := range w.scratch.crossings {
		at, exists := slices.BinarySearchFunc(w.stored.Contacts, p.rank, func(c solver.Contact, rank uint64) int {
			return cmp.Compare(w.rank(c.ShapeA, c.ShapeB), rank)
		})
		if !exists {
			c := solver.Contact{ShapeA: p.a, ShapeB: p.b, BodyA: w.stored.Shapes[p.a].Body, BodyB: w.stored.Shapes[p.b].Body, Touching: 1}
			w.stored.Contacts = slices.Insert(w.stored.Contacts, at, c)
			w.report(&w.stored.Events, Begin, &c, solver.Outcome{})
		}
	}
}
