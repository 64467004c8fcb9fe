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

func (b *bodyRecord) wake() { b.Flags, b.RestTime = b.Flags|awake, 0 }

// wakeIfDynamic spares other bodies, because waking the ground would wake everything on it, however far away.
func (b *bodyRecord) wakeIfDynamic() {
	if b.Type == Dynamic {
		b.wake()
	}
}

// rouse wakes the sleepers of a solid contact that has come or gone. It leaves other bodies' clocks alone,
// so that a contact that flickers cannot keep a pile awake.
func (w *World) rouse(c *solver.Contact) {
	for _, slot := range [...]uint32{c.BodyA, c.BodyB} {
		if b := &w.stored.Bodies[slot]; c.Manifold.Count > 0 && !b.isAwake() {
			b.RestTime = 0
		}
	}
}

// disturb wakes the bodies of a solid contact that an edit has changed.
func (w *World) disturb(c *solver.Contact) {
	if c.Manifold.Count > 0 {
		w.stored.Bodies[c.BodyA].wakeIfDynamic()
		w.stored.Bodies[c.BodyB].wakeIfDynamic()
	}
}

// shakeEachOther keeps a body from resting while it is tied to, or touches, one that the game is moving.
func shakeEachOther(a, b *bodyRecord) {
	if a.Type != Dynamic && a.isAwake() {
		b.RestTime = 0
	}
	if b.Type != Dynamic && b.isAwake() {
		a.RestTime = 0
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

// updateSleep decides who moves in this step. Islands are found afresh, so none has to be stored or split.
func (w *World) updateSleep() {
	bodies := w.stored.Bodies
	for _, slot := range w.jointOrder {
		j := &w.stored.Joints[slot]
		a, b := &bodies[j.BodyA], &bodies[j.BodyB]
		shakeEachOther(a, b)
		if j.MotorForce > 0 && j.MotorSpeed != 0 {
			a.RestTime, b.RestTime = 0, 0
		}
	}
	tired := false
	for i := range bodies {
		switch b := &bodies[i]; {
		case b.Type != Dynamic:
			b.Flags = b.Flags&^awake | flag(b.isMoving(), awake)
		case b.RestTime < timeToSleep:
			b.Flags |= awake
		default:
			tired = true
		}
	}
	if !tired {
		return
	}
	islands := w.findIslands()
	for i := range bodies {
		switch b := &bodies[i]; {
		case b.Type != Dynamic:
		case islands[islands.root(uint32(i))].restless:
			b.Flags |= awake
		default:
			b.Flags &^= awake
			b.Velocity, b.AngularVelocity = Vec2{}, 0
		}
	}
}

// islands is a union-find forest over the bodies.
type islands []struct {
	parent   uint32
	dynamic  bool
	restless bool // at a root: some body of the island has not rested for long enough
}

func (w *World) findIslands() islands {
	forest := islands(solver.Resize(w.scratch.islands, len(w.stored.Bodies)))
	w.scratch.islands = forest
	for i := range forest {
		b, node := &w.stored.Bodies[i], &forest[i]
		node.parent, node.dynamic, node.restless = uint32(i), b.Type == Dynamic, b.RestTime < timeToSleep
	}
	for i := range w.stored.Contacts {
		if c := &w.stored.Contacts[i]; c.Manifold.Count > 0 {
			forest.join(c.BodyA, c.BodyB)
		}
	}
	for _, slot := range w.jointOrder {
		forest.join(w.stored.Joints[slot].BodyA, w.stored.Joints[slot].BodyB)
	}
	return forest
}

func (f islands) root(body uint32) uint32 {
	for f[body].parent != body {
		f[body].parent = f[f[body].parent].parent
		body = f[body].parent
	}
	return body
}

func (f islands) join(a, b uint32) {
	if f[a].dynamic && f[b].dynamic {
		a, b = f.root(a), f.root(b)
		low, high := min(a, b), max(a, b)
		f[high].parent, f[low].restless = low, f[a].restless || f[b].restless
	}
}
