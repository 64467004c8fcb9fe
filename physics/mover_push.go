package physics

import (
	"slices"

	"github.com/lockstep/lockstep/physics/internal/geom"
)

// push puts on a dynamic body the force that would take it, in a direction, to the speed that the mover wants.
// That acts at the center of mass, since a flat side has no one point, and a corner would tip the body over.
func (k *walk) push(t Touch, direction, wanted Vec2) {
	if !t.Hit || k.strength == 0 || wanted.Dot(direction) <= 0 {
		return
	}
	b := &k.w.stored.Bodies[t.Body.Index]
	if b.Type != Dynamic {
		return
	}
	speed := wanted.Add(k.groundVelocity).Dot(direction)
	acceleration := float32((speed-b.Velocity.Dot(direction))/k.dt) + float32(speed*b.LinearDamping)
	// Without making up for friction, the body would end each step slower than the mover, and hold it back.
	if force := float32(acceleration*b.Mass) + k.load(t.Body.Index, direction).friction; force > 0 {
		b.addForce(direction.Scale(min(force, k.strength)), 0)
		k.w.wake(t.Body.Index)
	}
}

// yield slows the mover to the speed at which an obstacle will be getting out of its way, once it is pushed.
func (k *walk) yield(hit block, normal Vec2) {
	body := k.w.stored.Shapes[hit.shape].Body
	b := &k.w.stored.Bodies[body]
	retreat := b.Velocity.Sub(k.groundVelocity).Dot(normal)
	if b.Type == Dynamic {
		if l := k.load(body, normal.Neg()); !l.blocked && !l.tied {
			retreat -= float32(float32(max(0, k.strength-l.friction)*k.dt) / l.mass)
		}
	}
	k.m.Velocity = k.m.Velocity.AddScaled(normal, max(0, min(0, retreat)-k.m.Velocity.Dot(normal)))
}

// isOverhead reports whether a surface would slow a jump.
func (k *walk) isOverhead(normal Vec2) bool { return normal.Dot(k.up) < -0.1 }

// passesLight reports whether a shift goes on into a light body, which stopLightBodies then moves out of the way.
// One that only stands in the way does block the mover, and has to be pushed.
func (k *walk) passesLight(shape uint32, gap float32, normal, shift Vec2) bool {
	body := k.w.stored.Shapes[shape].Body
	b := &k.w.stored.Bodies[body]
	if b.Type != Dynamic || k.standsOn(body) {
		return false
	}
	intrudes := gap < -skin || gap < skin && b.Velocity.Sub(k.groundVelocity).Dot(normal) > restSpeed
	lifts := shift.Dot(k.up) > 0 && k.isOverhead(normal)
	// One that brushes its side must not hide the ground from it.
	brushes := k.settling && shift.Dot(k.up) < 0 && k.sideOf(normal) != ground
	if !k.passive && !intrudes && !lifts && !brushes {
		return false
	}
	l := k.load(body, normal.Neg())
	if gap < -skin {
		l.blocked = l.driven // a shot that has got inside is no part of the wall that it struck
	}
	return k.isLight(l)
}

func (k *walk) standsOn(body uint32) bool {
	return k.m.Ground.Hit && k.m.Ground.Body == k.w.bodyID(body)
}

// resistHeavyBodies spends the mover's strength on the bodies that are running into it. One that it cannot stop
// stays where it is, for escape to back away from.
func (k *walk) resistHeavyBodies() {
	for _, shape := range k.dynamicShapesNear(Vec2{}) {
		in, found := k.intrusionOf(shape)
		b := &k.w.stored.Bodies[in.body]
		closing := in.velocity.Sub(k.groundVelocity).Dot(in.normal)
		if !found || closing <= 0 || k.strength == 0 {
			continue
		}
		l := k.load(in.body, in.normal.Neg())
		if k.isLight(l) {
			continue
		}
		needed := float32(float32(closing*l.mass) / k.dt)
		if needed <= k.strength && !l.blocked {
			k.putBack(in, min(in.depth, float32(closing*k.dt)))
			k.stop(in, k.groundVelocity.Dot(in.normal))
		} else {
			b.addForce(in.normal.Scale(-min(needed, k.strength)), 0)
			k.w.wake(in.body)
		}
		k.strength = max(0, k.strength-needed)
	}
}

// stopLightBodies comes after the mover's motion, so that a body that follows it is slowed only as much as it must be.
func (k *walk) stopLightBodies(walked bool) {
	for _, shape := range k.dynamicShapesNear(Vec2{}) {
		in, found := k.intrusionOf(shape)
		if !found {
			continue
		}
		l := k.load(in.body, in.normal.Neg())
		if !k.isLight(l) {
			continue
		}
		carried := k.groundVelocity.Dot(in.normal)
		retreat := float32(k.m.Position.Sub(k.start).Dot(in.normal)/k.dt) - carried
		if walked && slices.Contains(k.w.scratch.walk.carried, in.body) {
			retreat = 0 // it has been taken along already
		}
		advance := float32(max(0, -retreat) * k.dt)
		lifts := advance > 0 && k.isOverhead(in.normal) && k.m.Velocity.Dot(k.up) > 0
		if !lifts {
			retreat = max(0, retreat) // a push has to go through PushForce
		}
		// A solid Body stops it in the next step, with the events and the friction of any other contact.
		if !lifts && k.bodyMeets(shape) || in.velocity.Dot(in.normal) <= carried+retreat && in.depth < skin {
			continue
		}
		left := k.putBack(in, in.depth)
		if k.sideOf(in.normal) == ceiling && !l.jointed {
			k.holdUpStack(in, in.depth-left, carried+retreat)
		}
		if left > 0 && advance > 0 { // it has met a wall, and so has the mover
			k.glide(in.normal.Scale(min(left, advance)))
			k.m.Velocity, retreat = clip(k.m.Velocity, in.normal), 0
		}
		k.stop(in, carried+retreat)
	}
}

func (k *walk) bodyMeets(shape uint32) bool {
	if k.own == none {
		return false
	}
	for _, s := range k.w.solidShapes(k.own) {
		if k.w.mayMeet(s, &k.w.stored.Shapes[shape]) {
			return true
		}
	}
	return false
}

// dynamicShapesNear returns a list of its own, which moving a body leaves alone.
func (k *walk) dynamicShapesNear(shift Vec2) []uint32 {
	var p probe
	shapes := k.w.scratch.walk.dynamic[:0]
	for _, shape := range k.near(&p, shift) {
		if body := k.w.stored.Shapes[shape].Body; k.w.stored.Bodies[body].Type == Dynamic && !k.standsOn(body) {
			shapes = append(shapes, shape)
		}
	}
	k.w.scratch.walk.dynamic = shapes
	return shapes
}

// stop slows a body to a speed along the normal, or bounces it, as a wall with no friction would.
func (k *walk) stop(in intrusion, speed float32) {
	b := &k.w.stored.Bodies[in.body]
	arm, flat := k.leverArm(in)
	if flat {
		b.AngularVelocity = 0
	}
	closing := b.Velocity.Dot(in.normal) + float32(b.AngularVelocity*arm) - speed
	if closing <= 0 {
		return
	}
	if closing > k.w.stored.Settings.bounceSpeed() {
		closing += float32(closing * k.w.stored.Shapes[in.shape].Restitution)
	}
	impulse := -closing / (b.InvMass + float32(float32(arm*arm)*b.InvInertia))
	b.addImpulse(in.normal.Scale(impulse), float32(arm*impulse))
	k.w.wake(in.body)
}

// leverArm returns how far off a body's center it touches the mover, unless it lies flat with its center supported.
func (k *walk) leverArm(in intrusion) (arm float32, flat bool) {
	var p probe
	var hull geom.Hull
	var m geom.Manifold
	k.place(&p)
	center := k.w.place(&hull, in.shape)
	if geom.Collide(&m, &hull, &p.hull, p.position.Sub(center)); m.Count == 0 {
		return 0, false
	}
	first, last := m.Points[0].Anchor.Cross(in.normal), m.Points[m.Count-1].Anchor.Cross(in.normal)
	arm = max(min(first, last), min(0, max(first, last)))
	return arm, m.Count == 2 && arm == 0
}
