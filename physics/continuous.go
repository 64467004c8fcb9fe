package physics

import (
	"cmp"
	"slices"

	"github.com/lockstep/lockstep/physics/internal/geom"
	"github.com/lockstep/lockstep/physics/internal/solver"
)

// crossing is a fast shape's entry into a sensor.
type crossing struct {
	pair
	time     float32
	body     uint32 // of the fast shape
	isStatic bool   // the sensor is
}

// obstacle is the first thing in a sweep's way.
type obstacle struct {
	geom.Impact
	shape uint32
	rank  uint64
}

// isFast reports whether a shift could take a body so deep into a wall that it comes out on the wrong side.
func (b *bodyRecord) isFast(shift solver.Motion) bool {
	return shift.Linear().Len()+float32(geom.Abs(shift.Angle)*b.Reach) > float32(b.Thickness/2)
}

// sunkBody returns a body that is pressed so far into a wall that even a slow step could take it through, or none.
func (w *World) sunkBody(c *solver.Contact) uint32 {
	wall, body := c.BodyA, c.BodyB
	if w.stored.Bodies[body].Type == Static {
		wall, body = body, wall
	}
	if w.stored.Bodies[wall].Type == Static && c.Manifold.Gap() < -w.stored.Bodies[body].Thickness/4 {
		return body
	}
	return none
}

// stopAtWall cuts a shift short where the body first meets a static shape. The body loses the rest of the step,
// and keeps its speed for the next step's contact to deal with.
func (w *World) stopAtWall(body uint32, shift solver.Motion, own *worker) solver.Motion {
	earlier := len(own.crossings)
	first := w.sweep(body, shift, own)
	if first.Time == 1 {
		return shift
	}
	own.forgetCrossings(earlier, first.Time)
	w.loseTime(&w.stored.Bodies[body], first.Impact, Vec2{})
	return shift.Scale(first.Time)
}

// forgetCrossings drops those from an index on that were not reached by a time.
func (own *worker) forgetCrossings(from int, time float32) {
	reached := slices.DeleteFunc(own.crossings[from:], func(c crossing) bool { return c.time >= time })
	own.crossings = own.crossings[:from+len(reached)]
}

// loseTime changes the velocity of a body that an impact has stopped. It takes the obstacle's velocity.
func (w *World) loseTime(b *bodyRecord, impact geom.Impact, obstacle Vec2) {
	// Without giving back the gravity of the lost time, a bouncing ball would climb.
	velocity := b.Velocity.AddScaled(w.stored.Settings.Gravity.Scale(b.GravityScale), float32((impact.Time-1)*w.scratch.dt))
	if velocity.LenSq() < b.Velocity.LenSq() {
		b.Velocity = velocity
	}
	if impact.Barrier != (Vec2{}) {
		// The same sweep would be stopped in every step from now on, so the body loses the motion that causes it.
		b.Velocity, b.AngularVelocity = b.Velocity.AddScaled(impact.Barrier, -min(0, b.Velocity.Sub(obstacle).Dot(impact.Barrier))), 0
	}
}

// sweep returns the body's first impact with a static shape, and notes the sensors along the whole shift.
func (w *World) sweep(body uint32, shift solver.Motion, own *worker) obstacle {
	first := obstacle{Impact: geom.Impact{Time: 1}}
	for slot, s := range w.solidShapes(body) {
		swept := w.sweptBounds(slot, shift)
		own.found = w.broad.static.AppendOverlaps(own.found[:0], swept)
		for _, other := range own.found {
			if !w.broad.proxies[other].tight.Overlaps(&swept) || !w.mayMeet(s, &w.stored.Shapes[other]) {
				continue
			}
			var mover, wall geom.Hull
			start := w.place(&mover, slot).Sub(w.place(&wall, other))
			w.noteImpact(&first, slot, other, geom.FindImpact(&wall, &mover, geom.Sweep{Start: start, Shift: shift.Linear(), Turn: shift.Angle}), own)
		}
	}
	return first
}

func (w *World) noteImpact(first *obstacle, shape, other uint32, impact geom.Impact, own *worker) {
	switch p := w.pairOf(shape, other); {
	case !(impact.Time < 1):
	case w.stored.Shapes[other].Flags&sensor != 0:
		own.crossings = append(own.crossings, crossing{p, impact.Time, w.stored.Shapes[shape].Body, w.broad.proxies[other].isStatic})
	case w.passesOneWay(shape, other, impact.Normal, own):
	case impact.Time < first.Time || impact.Time == first.Time && p.rank < first.rank:
		*first = obstacle{impact, other, p.rank}
	}
}

// reportCrossings gives each crossing a contact, which the next step ends if the shape has come out again.
func (w *World) reportCrossings() {
	s := &w.scratch
	all := s.workers[0].crossings
	for i := 1; i < len(s.workers); i++ {
		all, s.workers[i].crossings = append(all, s.workers[i].crossings...), s.workers[i].crossings[:0]
	}
	slices.SortFunc(all, func(a, b crossing) int { return cmp.Compare(a.rank, b.rank) })
	s.begun = solver.Resize(s.begun, len(all))
	s.edits.reset()
	for i, p := range all {
		if index, exists := w.contacts.find(p.rank); !exists {
			c := &s.begun[i]
			*c = solver.Contact{ShapeA: p.a, ShapeB: p.b, BodyA: w.stored.Shapes[p.a].Body, BodyB: w.stored.Shapes[p.b].Body}
			w.reviewContact(c, true)
			s.edits.insert(index, p.rank, c)
			// The shapes may by now be too far apart to be a pair, and the contact needs one.
			for shape := range w.solidShapes(p.body) {
				w.broad.refresh(shape)
			}
		}
	}
	w.contacts.apply(&s.edits)
	s.workers[0].crossings = all[:0]
}
