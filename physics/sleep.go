package physics

import (
	"github.com/lockstep/lockstep/physics/internal/geom"
	"github.com/lockstep/lockstep/physics/internal/solver"
)

// An island sleeps when every body in it has been slower than restSpeed for timeToSleep.
const (
	restSpeed   = 0.05
	timeToSleep = 0.5
)

func (b *bodyRecord) isAwake() bool { return b.Flags&awake != 0 }

func (b *bodyRecord) isMoving() bool { return b.Velocity != Vec2{} || b.AngularVelocity != 0 }

func (w *World) wake(body uint32) {
	b := &w.stored.Bodies[body]
	b.Flags, b.RestTime = b.Flags|awake, 0
	w.activate(body)
}

// wakeIfDynamic spares other bodies, because waking the ground would wake everything on it, however far away.
func (w *World) wakeIfDynamic(body uint32) {
	if w.stored.Bodies[body].Type == Dynamic {
		w.wake(body)
	}
}

// resetRest starts a dynamic body's clock again, which wakes its island in this step or the next.
func (w *World) resetRest(body uint32) {
	if b := &w.stored.Bodies[body]; b.Type == Dynamic {
		b.RestTime = 0
		w.activate(body)
	}
}

// rouse wakes the sleepers of a solid contact that has come or gone. It leaves other bodies' clocks alone,
// so that a contact that flickers cannot keep a pile awake.
func (w *World) rouse(c *solver.Contact) {
	for _, slot := range [...]uint32{c.BodyA, c.BodyB} {
		if c.IsSolid() && !w.stored.Bodies[slot].isAwake() {
			w.resetRest(slot)
		}
	}
}

// disturb wakes the bodies of a solid contact that an edit has changed.
func (w *World) disturb(c *solver.Contact) {
	if c.IsSolid() {
		w.wakeIfDynamic(c.BodyA)
		w.wakeIfDynamic(c.BodyB)
	}
}

func (w *World) disturbShape(s *shapeRecord) {
	for index := range w.contacts.of(s.Generation) {
		w.disturb(w.contacts.at(index))
	}
}

// keepAwakeIfMoved keeps a body from resting while it is tied to, or touches, one that the game is moving.
func (w *World) keepAwakeIfMoved(a, b uint32) {
	if mover := &w.stored.Bodies[a]; mover.Type != Dynamic && mover.isAwake() {
		w.resetRest(b)
	}
	if mover := &w.stored.Bodies[b]; mover.Type != Dynamic && mover.isAwake() {
		w.resetRest(a)
	}
}

// rest advances a dynamic body's clock.
func (b *bodyRecord) rest(dt float32, shift solver.Motion) {
	extent := b.Reach
	if b.Thickness < maxLength {
		extent += b.Thickness
	}
	// The shift counts too, since a body that is being pushed out of an overlap moves without any velocity.
	speed := b.Velocity.Len() + float32(geom.Abs(b.AngularVelocity)*extent)
	travel := shift.Linear().Len() + float32(geom.Abs(shift.Angle)*extent)
	if speed < restSpeed && travel < float32(2*restSpeed*dt) {
		b.RestTime = min(b.RestTime+dt, timeToSleep)
	} else {
		b.RestTime = 0
	}
}
