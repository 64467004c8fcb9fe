package physics

import (
	"slices"

	"github.com/lockstep/lockstep/dmath/f32"
	"github.com/lockstep/lockstep/physics/internal/geom"
	"github.com/lockstep/lockstep/physics/internal/solver"
)

// SetBullet turns a body's sweep against dynamic and kinematic bodies on or off. See [BodyDef].
func (w *World) SetBullet(id BodyID, on bool) error {
	b, err := w.body(id)
	if err == nil {
		b.Flags = b.Flags&^bullet | flag(on, bullet)
		w.listBullet(id.Index)
	}
	return err
}

func (w *World) listBullet(slot uint32) {
	if w.bullets.remove(slot); w.stored.Bodies[slot].Flags&bullet != 0 {
		w.bullets.add(slot)
	}
}

func (b *bodyRecord) isBullet() bool { return b.Type == Dynamic && b.Flags&bullet != 0 }

// bulletStop is a bullet's first impact with a body that can move.
type bulletStop struct {
	body  uint32
	first obstacle
	shift solver.Motion
}

// stopBullets finds every impact before it changes any shift, so that the order of the bullets cannot matter.
// It takes in those that sleep, since a paddle may be coming at them.
func (w *World) stopBullets() {
	s, own := &w.scratch, &w.scratch.workers[0]
	travel := w.furthestTravel()
	s.stops = s.stops[:0]
	for slot := range w.bullets.all() {
		if !w.stored.Bodies[slot].isBullet() {
			continue
		}
		earlier := len(own.crossings)
		if first := w.sweepBullet(slot, travel, own); first.Time < 1 {
			own.forgetCrossings(earlier, first.Time)
			s.stops = append(s.stops, bulletStop{slot, first, w.shiftWith(slot, first)})
		}
	}
	for _, stop := range s.stops {
		w.applyStop(stop, own)
	}
}

func (w *World) shiftOf(body uint32) solver.Motion {
	if !w.active.has(body) {
		return solver.Motion{}
	}
	return w.scratch.solver.Shifts[w.scratch.numbers[body]]
}

// swing returns how far a turn of its body can move a point of a shape.
func (w *World) swing(shape uint32, turn float32) float32 {
	p := &w.broad.proxies[shape]
	b := &w.stored.Bodies[p.body]
	reach := b.Reach
	if b.Type != Dynamic || w.stored.Shapes[shape].Flags&sensor != 0 { // Reach leaves these out
		low, high := b.Center.Sub(p.tight.Min), p.tight.Max.Sub(b.Center)
		reach = Vec2{X: max(low.X, high.X), Y: max(low.Y, high.Y)}.Len()
	}
	return float32(geom.Abs(turn) * reach)
}

// furthestTravel bounds how far any shape moves in this step. It only widens a search, and reaches no result.
func (w *World) furthestTravel() (most float32) {
	for i, slot := range w.scratch.movers {
		shift := w.scratch.solver.Shifts[i]
		for shape := range w.shapesOf(slot) {
			most = max(most, max(geom.Abs(shift.X), geom.Abs(shift.Y))+w.swing(shape, shift.Angle))
		}
	}
	return most + geom.Margin
}

func (w *World) sweptBounds(shape uint32, shift solver.Motion) geom.Bounds {
	return w.broad.proxies[shape].tight.Grow(w.swing(shape, shift.Angle)).Stretch(shift.Linear())
}

func (w *World) sweepBullet(body uint32, travel float32, own *worker) obstacle {
	first := obstacle{Impact: geom.Impact{Time: 1}}
	for slot, s := range w.solidShapes(body) {
		swept := w.sweptBounds(slot, w.shiftOf(body))
		own.found = w.broad.moving.AppendOverlaps(own.found[:0], swept.Grow(travel))
		for _, other := range own.found {
			o := &w.stored.Shapes[other]
			if bounds := w.sweptBounds(other, w.shiftOf(o.Body)); o.Body != body && bounds.Overlaps(&swept) && w.mayMeet(s, o) {
				w.noteImpact(&first, slot, other, w.bulletImpact(slot, other), own)
			}
		}
	}
	return first
}

// bulletImpact works with the motion of the two bodies relative to each other.
func (w *World) bulletImpact(shape, other uint32) geom.Impact {
	s, o := &w.stored.Shapes[shape], &w.stored.Shapes[other]
	b, target := &w.stored.Bodies[s.Body], &w.stored.Bodies[o.Body]
	if target.isBullet() && o.Flags&sensor == 0 && (target.Thickness < b.Thickness || target.Thickness == b.Thickness && o.Generation > s.Generation) {
		// Two bullets must agree on when they meet.
		impact := w.bulletImpact(other, shape)
		impact.Normal, impact.Barrier = impact.Normal.Neg(), impact.Barrier.Neg()
		return impact
	}
	shift, targetShift := w.shiftOf(s.Body), w.shiftOf(o.Body)
	relative := shift.Linear().Sub(targetShift.Linear())
	if relative.Len()+w.swing(shape, shift.Angle)+w.swing(other, targetShift.Angle) <= float32(b.Thickness/2) {
		return geom.Impact{Time: 1}
	}
	var mover, wall geom.Hull
	start := w.place(&mover, shape).Sub(w.place(&wall, other))
	return geom.FindImpact(&wall, &mover, geom.Sweep{Start: start, Shift: relative, Turn: shift.Angle, WallTurn: targetShift.Angle})
}

// shiftWith takes a bullet to its impact, and from there along with what it struck, so that the two end the step
// touching. Another bullet stops there too, and so takes it nowhere.
func (w *World) shiftWith(body uint32, first obstacle) solver.Motion {
	t, o := first.Time, &w.stored.Shapes[first.shape]
	shift, target := w.shiftOf(body).Scale(t), &w.stored.Bodies[o.Body]
	if target.isBullet() {
		return shift
	}
	whole := w.shiftOf(o.Body)
	rest := whole.Scale(1 - t)
	if o.Outline.Kind == geom.Circle && o.Outline.Points[0].Dist(target.LocalCenter) < geom.Slop {
		rest.Angle = 0 // a wheel's spin moves nothing into the bullet's way
	}
	arm := w.stored.Bodies[body].Center.Sub(target.Center).Add(shift.Linear()).AddScaled(whole.Linear(), -t)
	linear := shift.Linear().Add(rest.Linear()).Add(f32.NewRot(rest.Angle).Apply(arm).Sub(arm))
	return solver.Motion{X: linear.X, Y: linear.Y, Angle: shift.Angle + rest.Angle}
}

func (w *World) applyStop(stop bulletStop, own *worker) {
	s, b := &w.scratch, &w.stored.Bodies[stop.body]
	// Its path has changed, so the sweep against static shapes is done again.
	for i := range s.workers {
		s.workers[i].crossings = slices.DeleteFunc(s.workers[i].crossings, func(c crossing) bool { return c.body == stop.body && c.isStatic })
	}
	shift := w.stopAtWall(stop.body, stop.shift, own)
	if !w.active.has(stop.body) {
		w.wake(stop.body)
		w.advance(stop.body, &shift, own)
		return
	}
	var surfaceVelocity Vec2
	if target := &w.stored.Bodies[w.stored.Shapes[stop.first.shape].Body]; !target.isBullet() {
		surfaceVelocity = target.velocityAt(b.Center)
	} else {
		stop.first.Barrier = Vec2{} // its velocity may already have changed
	}
	w.loseTime(b, stop.first.Impact, surfaceVelocity)
	velocity := b.motion()
	velocity.Cap(maxFactor)
	b.Velocity, s.solver.Shifts[s.numbers[stop.body]] = velocity.Linear(), shift
}
