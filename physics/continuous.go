package physics

import (
	"github.com/lockstep/lockstep/physics/internal/geom"
	"github.com/lockstep/lockstep/physics/internal/solver"
)

// isFast reports whether a shift could take a body so deep into a wall that it comes out on the wrong side.
func (b *bodyRecord) isFast(shift solver.Motion) bool {
	return shift.Linear().Len()+float32(geom.Abs(shift.Angle)*b.Reach) > float32(b.Thickness/2)
}

// stopAtImpact cuts a shift short where the body first meets a static shape. The body loses the rest of the step,
// and keeps its speed for the next step's contact to deal with.
func (w *World) stopAtImpact(body uint32, shift solver.Motion, dt float32) solver.Motion {
	b, first := &w.stored.Bodies[body], geom.Impact{Time: 1}
	var firstRank uint64
	var mover, wall geom.Hull
	for slot, s := range w.solidShapes(body) {
		swept := w.broad.proxies[slot].tight.Grow(float32(geom.Abs(shift.Angle) * b.Reach)).Stretch(shift.Linear())
		w.scratch.found = w.broad.static.AppendOverlaps(w.scratch.found[:0], swept)
		for _, other := range w.scratch.found {
			obstacle := &w.stored.Shapes[other]
			if obstacle.Flags&sensor != 0 || !w.broad.proxies[other].tight.Overlaps(&swept) || !w.mayMeet(s, obstacle) {
				continue
			}
			start := w.place(&mover, slot).Sub(w.place(&wall, other))
			impact := geom.FindImpact(&wall, &mover, geom.Sweep{Start: start, Shift: shift.Linear(), Turn: shift.Angle})
			if rank := w.rank(other, slot); impact.Time < first.Time || impact.Time == first.Time && rank < firstRank {
				first, firstRank = impact, rank
			}
		}
	}
	t := first.Time
	if t == 1 {
		return shift
	}
	// Without giving back the gravity of the lost time, a bouncing ball would climb.
	velocity := b.Velocity.AddScaled(w.stored.Settings.Gravity.Scale(b.GravityScale), float32((t-1)*dt))
	if velocity.LenSq() < b.Velocity.LenSq() {
		b.Velocity = velocity
	}
	if first.Barrier != (Vec2{}) {
		// The same sweep would be stopped in every step from now on, so the body loses the motion that causes it.
		b.Velocity, b.AngularVelocity = b.Velocity.AddScaled(first.Barrier, -min(0, b.Velocity.Dot(first.Barrier))), 0
	}
	return solver.Motion{X: float32(shift.X * t), Y: float32(shift.Y * t), Angle: float32(shift.Angle * t)}
}
