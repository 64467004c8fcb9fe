package physics

import (
	"slices"

	"github.com/lockstep/lockstep/physics/internal/geom"
	"github.com/lockstep/lockstep/physics/internal/solver"
)

// findContacts walks the pairs and the last step's contacts together, since they are in the same order.
func (w *World) findContacts() {
	s := &w.scratch
	s.hulls, s.placed = solver.Resize(s.hulls, len(w.stored.Shapes)), solver.Resize(s.placed, len(w.stored.Shapes))
	clear(s.placed)
	old, next := w.stored.Contacts, s.contacts[:0]
	for _, p := range w.broad.pairs {
		if !w.broad.proxies[p.a].tight.Overlaps(&w.broad.proxies[p.b].tight) {
			continue
		}
		var previous *solver.Contact
		for len(old) > 0 {
			c := &old[0]
			if c.ShapeA == p.a && c.ShapeB == p.b {
				previous, old = c, old[1:]
				break
			}
			if w.rank(c.ShapeA, c.ShapeB) > w.rank(p.a, p.b) {
				break
			}
			w.endContact(c, &w.stored.Events)
			old = old[1:]
		}
		next = slices.Grow(next, 1)
		if w.updateContact(&next[:len(next)+1][len(next)], previous, p) {
			next = next[:len(next)+1]
		} else if previous != nil {
			w.endContact(previous, &w.stored.Events)
		}
	}
	for i := range old {
		w.endContact(&old[i], &w.stored.Events)
	}
	// Swapping the two would save a copy, but a snapshot could then restore the contacts into scratch memory.
	w.stored.Contacts, s.contacts = append(w.stored.Contacts[:0], next...), next
	w.recheck = false
}

// updateContact fills in c, and reports whether the pair has a contact.
func (w *World) updateContact(c, previous *solver.Contact, p pair) bool {
	shapeA, shapeB := &w.stored.Shapes[p.a], &w.stored.Shapes[p.b]
	a, b := &w.stored.Bodies[shapeA.Body], &w.stored.Bodies[shapeB.Body]
	if (a.Flags|b.Flags)&awake == 0 && !w.recheck {
		// Bodies fall asleep where their contacts were last found, so finding them again would give the same bits.
		if previous != nil {
			*c = *previous
		}
		return previous != nil
	}
	sensing := (shapeA.Flags|shapeB.Flags)&sensor != 0
	if !w.mayMeet(shapeA, shapeB) || shapeA.Flags&shapeB.Flags&sensor != 0 || !sensing && a.Type != Dynamic && b.Type != Dynamic {
		return false
	}
	c.ShapeA, c.ShapeB, c.BodyA, c.BodyB = p.a, p.b, shapeA.Body, shapeB.Body
	c.Touching, c.Impulses = 0, solver.Impulses{}
	hullA, hullB, offset := w.hull(p.a), w.hull(p.b), b.Center.Sub(a.Center)
	if sensing {
		c.Manifold, c.Touching = geom.Manifold{}, 1
		if geom.Gap(hullA, hullB, offset) >= 0 {
			return false
		}
		if previous == nil {
			w.report(&w.stored.Events, Begin, c, solver.Outcome{})
		}
		return true
	}
	if geom.Collide(&c.Manifold, hullA, hullB, offset); c.Manifold.Count == 0 {
		return false
	}
	if previous == nil {
		w.rouse(c)
	} else {
		c.Inherit(previous)
	}
	shakeEachOther(a, b)
	return true
}

func (w *World) mayMeet(a, b *shapeRecord) bool {
	if !a.Filter.meets(b.Filter) {
		return false
	}
	if len(w.exclusions) == 0 {
		return true
	}
	_, excluded := slices.BinarySearch(w.exclusions, exclusion(a.Body, b.Body))
	return !excluded
}

// hull places a shape at most once a step.
func (w *World) hull(shape uint32) *geom.Hull {
	if !w.scratch.placed[shape] {
		w.placeInScratch(shape)
	}
	return &w.scratch.hulls[shape]
}

// placeInScratch is apart so that hull is small enough to be inlined.
func (w *World) placeInScratch(shape uint32) {
	w.scratch.placed[shape] = true
	w.place(&w.scratch.hulls[shape], shape)
}

// place returns the point of the world that the hull is relative to.
func (w *World) place(hull *geom.Hull, shape uint32) Vec2 {
	s := &w.stored.Shapes[shape]
	b := &w.stored.Bodies[s.Body]
	hull.Place(&s.Outline, b.LocalCenter, b.Rotation)
	return b.Center
}

func (w *World) endContact(c *solver.Contact, events *[]Event) {
	if c.Touching != 0 {
		w.report(events, End, c, solver.Outcome{})
	}
	w.rouse(c)
}

// dropContacts ends contacts for an edit between steps.
func (w *World) dropContacts(drop func(*solver.Contact) bool) {
	contacts, kept := w.stored.Contacts, 0
	for i := range contacts {
		if drop(&contacts[i]) {
			w.endContact(&contacts[i], &w.stored.Pending)
			w.disturb(&contacts[i])
			continue
		}
		if kept != i {
			contacts[kept] = contacts[i]
		}
		kept++
	}
	w.stored.Contacts = contacts[:kept]
}

func (w *World) dropContactsOf(body uint32) {
	w.dropContacts(func(c *solver.Contact) bool { return c.BodyA == body || c.BodyB == body })
}
