package physics

import (
	"cmp"
	"slices"

	"github.com/lockstep/lockstep/physics/internal/solver"
)

// load is what a mover would have to shift to move a dynamic body one way: that body, what is lined up behind it,
// and what is joined to those.
type load struct {
	mass     float32
	friction float32 // the force against that way that its ground put on it in the last step
	jointed  bool
	tied     bool // to the world or to a motor, so its mass does not tell how hard it is to shift
	blocked  bool // by a static or kinematic body
	driven   bool // what blocks it is coming the other way
}

const (
	maxLoadBodies = 64 // bounds the cost of a mover in a heap
	behindCos     = 0.5
	// A body that is pressed against a wall at more of a slant than this slides along it.
	blockingCos = 0.9
	// A body that leaves a wall faster than this has bounced off it, and is not just starting to fall.
	leavingSpeed = 0.5
	// leastGravity keeps a mover in space from counting everything as light.
	leastGravity = 10
)

// isLight reports whether a load always gives way: the mover could lift it, or it weighs no more than the mover's
// box would at the default density.
func (k *walk) isLight(l load) bool {
	liftable := k.m.PushForce / max(k.w.stored.Settings.Gravity.Len(), leastGravity)
	return !l.tied && !l.blocked && l.mass <= max(liftable, float32(4*k.m.HalfWidth*k.m.HalfHeight))
}

// load leaves the bodies that it counts in the scratch memory's group.
func (k *walk) load(body uint32, way Vec2) (l load) {
	w, bodies := k.w, k.w.stored.Bodies
	group := w.scratch.walk.group[:0]
	group = append(group, body)
	for i := 0; i < min(len(group), maxLoadBodies); i++ {
		b, known := &bodies[group[i]], len(group)
		l.mass += b.Mass
		for joint, other := range w.jointsOf(group[i]) {
			o := &bodies[other]
			l.jointed = true
			l.tied = l.tied || o.Type != Dynamic || w.stored.Joints[joint].IsRunning()
			l.driven = l.driven || o.Type == Kinematic && o.Velocity.Dot(way) < 0
			if o.Type == Dynamic && !slices.Contains(group, other) {
				group = append(group, other)
			}
		}
		for _, t := range w.touchesOf(group[i]) {
			switch {
			case t.other == k.own || t.normal.Dot(way) < behindCos:
			case bodies[t.other].Type != Dynamic:
				l.meet(t, b, &bodies[t.other], way)
			case !slices.Contains(group, t.other):
				group = append(group, t.other)
			}
		}
		// The order of a body's joints is not stored, so it must not reach the sum.
		slices.SortFunc(group[known:], func(a, b uint32) int { return cmp.Compare(bodies[a].Generation, bodies[b].Generation) })
	}
	w.scratch.walk.group, l.blocked = group, l.blocked || l.driven
	l.friction = k.friction(group[:min(len(group), maxLoadBodies)], way)
	return l
}

func (k *walk) friction(group []uint32, way Vec2) float32 {
	var impulse float32
	for _, body := range group {
		for _, t := range k.w.touchesOf(body) {
			if k.sideOf(t.normal.Neg()) == ground && !slices.Contains(group, t.other) {
				impulse += t.impulse.Dot(way)
			}
		}
	}
	return max(0, impulse) / max(k.w.stored.Substep, minStep/maxSubsteps)
}

// bodyTouch is a solid contact as one of its bodies sees it.
type bodyTouch struct {
	other           uint32
	point           Vec2
	normal, impulse Vec2 // towards the other body, and on it in the last substep
}

// touchesOf returns a list that is valid until it is called again.
func (w *World) touchesOf(body uint32) []bodyTouch {
	touches := w.scratch.walk.touches[:0]
	for _, s := range w.solidShapes(body) {
		for index := range w.contacts.of(s.Generation) {
			if c := w.contacts.at(index); c.IsSolid() && c.Touching == solver.Touching {
				touches = append(touches, w.touchOf(body, c))
			}
		}
	}
	w.scratch.walk.touches = touches
	return touches
}

func (w *World) touchOf(body uint32, c *solver.Contact) bodyTouch {
	normal, pressure := c.Manifold.Normal, c.Impulses.Normal[0]
	if c.BodyB == body {
		normal = normal.Neg()
	}
	if c.Manifold.Count == 2 {
		pressure += c.Impulses.Normal[1]
	}
	return bodyTouch{
		other: c.BodyA ^ c.BodyB ^ body, point: w.stored.Bodies[c.BodyA].Center.Add(c.Manifold.Nearest().Anchor),
		normal: normal, impulse: normal.Scale(pressure).AddScaled(normal.Perp(), c.Impulses.Tangent),
	}
}

// meet notes whether a wall keeps b from going one way.
func (l *load) meet(t bodyTouch, b, wall *bodyRecord, way Vec2) {
	velocity := wall.velocityAt(t.point)
	if velocity.Sub(b.velocityAt(t.point)).Dot(t.normal) <= leavingSpeed {
		l.blocked = l.blocked || t.normal.Dot(way) >= blockingCos
		l.driven = l.driven || velocity.Dot(t.normal) < 0
	}
}
