package physics

import (
	"slices"

	"github.com/lockstep/lockstep/physics/internal/geom"
	"github.com/lockstep/lockstep/physics/internal/solver"
)

// carry takes along the light bodies that lie on the mover's head, and what is stacked on those. They are put in
// place, since a Body with a velocity would carry them by friction, but would also push with unlimited force.
//
// rise is the mover's speed upwards at the start. walked says that it was on the ground both then and now.
func (k *walk) carry(rise float32, walked bool) {
	s, moved := &k.w.scratch.walk, k.m.Position.Sub(k.start)
	s.carried = s.carried[:0]
	for _, shape := range k.dynamicShapesNear(moved.Neg()) {
		body := k.w.stored.Shapes[shape].Body
		gap, found := k.gapOverHead(shape, rise)
		if !found || slices.Contains(s.carried, body) || !k.isLight(k.load(body, k.up)) {
			continue
		}
		shift, solid := moved, k.bodyMeets(shape)
		switch {
		case !walked: // a step and a Move round a fall differently, so the two would drift apart
			shift = k.right.Scale(moved.Dot(k.right)).AddScaled(k.up, min(0, skin-gap))
		case !solid: // stopLightBodies gives it the ground's speed upwards
			shift = moved.AddScaled(k.up, float32(-k.groundVelocity.Dot(k.up)*k.dt))
		}
		if k.isHeld(s.group, shift) {
			continue
		}
		if !solid {
			k.rub(shape)
		}
		k.shiftTogether(s.group, shift)
	}
}

// gapOverHead returns how far a shape is above the mover now, if it lay there at the end of the last Move and has the
// friction to stay.
func (k *walk) gapOverHead(shape uint32, rise float32) (gap float32, found bool) {
	record := &k.w.stored.Shapes[shape]
	climb := k.w.stored.Bodies[record.Body].Velocity.Dot(k.up)
	if record.Friction == 0 || climb > max(0, rise)+leavingSpeed {
		return 0, false
	}
	var p probe
	var hull geom.Hull
	k.place(&p)
	p.position = k.start.AddScaled(k.up, float32(climb*k.dt))
	at, ignored := k.ignores(shape, &hull, &p, k.w.place(&hull, shape))
	return at.Gap + p.position.Sub(k.m.Position).Dot(k.up), !ignored && geom.Abs(at.Gap) < 2*skin && k.sideOf(at.Normal) == ceiling
}

// isHeld reports whether anything but the mover supports a group of bodies, or is in the way of their shift.
func (k *walk) isHeld(group []uint32, shift Vec2) bool {
	way := shift.Normalize()
	for _, body := range group {
		for _, t := range k.w.touchesOf(body) {
			if t.other != k.own && !slices.Contains(group, t.other) && max(-t.normal.Dot(k.up), t.normal.Dot(way)) >= behindCos {
				return true
			}
		}
	}
	return false
}

// rub is the friction that a solid Body would have put on a shape that slides over it.
func (k *walk) rub(shape uint32) {
	record := &k.w.stored.Shapes[shape]
	b := &k.w.stored.Bodies[record.Body]
	weight := max(0, float32(-k.w.stored.Settings.Gravity.Dot(k.up)*b.GravityScale))
	most := float32(float32(record.Friction*weight) * k.dt)
	b.Velocity = b.Velocity.AddScaled(k.right, -max(-most, min(most, b.Velocity.Dot(k.right))))
}

// shiftTogether moves the bodies that have not been carried yet, as far as the first wall that one of them meets.
func (k *walk) shiftTogether(group []uint32, shift Vec2) {
	s := &k.w.scratch.walk
	first, time := len(s.carried), float32(1)
	for _, body := range group {
		if !slices.Contains(s.carried, body) {
			s.carried = append(s.carried, body)
		}
	}
	if shift == (Vec2{}) {
		return
	}
	for _, body := range s.carried[first:] {
		time = min(time, k.freeTime(body, shift))
	}
	for _, body := range s.carried[first:] {
		b := &k.w.stored.Bodies[body]
		k.w.setTransform(body, b.Position.AddScaled(shift, time), b.Rotation)
	}
}

// holdUpStack does to the bodies stacked on one what has just been done to it. The next step would share that out
// between them, and they would sink into each other.
func (k *walk) holdUpStack(in intrusion, distance, speed float32) {
	for _, body := range k.w.scratch.walk.group[1:] {
		above := intrusion{body: body, normal: in.normal}
		k.putBack(above, distance)
		b := &k.w.stored.Bodies[body]
		b.Velocity = b.Velocity.AddScaled(in.normal, min(0, speed-b.Velocity.Dot(in.normal)))
	}
}

// freeTime returns the share of a shift that a body can go before it meets a static shape.
func (k *walk) freeTime(body uint32, shift Vec2) float32 {
	own := &k.w.scratch.walk.sweeper
	time := k.w.sweep(body, solver.Motion{X: shift.X, Y: shift.Y}, own).Time
	own.crossings = own.crossings[:0]
	return time
}
