package physics

import (
	"slices"

	"github.com/lockstep/lockstep/physics/internal/geom"
	"github.com/lockstep/lockstep/physics/internal/solver"
)

// reviewContact does what a contact that was just found means for its bodies, and reports whether it is solid.
func (w *World) reviewContact(c *solver.Contact, isNew bool) bool {
	if c.Manifold.Count == 0 {
		if c.Touching = solver.Touching; isNew {
			w.report(&w.stored.Events, Begin, c, solver.Outcome{})
		}
		return false
	}
	if (w.stored.Shapes[c.ShapeA].Flags|w.stored.Shapes[c.ShapeB].Flags)&hasSurface != 0 {
		if w.updateOneWay(c, isNew); !c.IsSolid() {
			return false
		}
		if w.surfaceOf(c.ShapeA).speed != 0 || w.surfaceOf(c.ShapeB).speed != 0 {
			w.resetRest(c.BodyA)
			w.resetRest(c.BodyB)
		}
	}
	if isNew {
		w.rouse(c)
	}
	w.keepAwakeIfMoved(c.BodyA, c.BodyB)
	if a, b := &w.stored.Bodies[c.BodyA], &w.stored.Bodies[c.BodyB]; a.Type == b.Type && a.isAwake() != b.isAwake() {
		w.activate(c.BodyA)
		w.activate(c.BodyB)
	}
	return true
}

func (w *World) mayMeet(a, b *shapeRecord) bool {
	return a.Filter.meets(b.Filter) && !w.areJoined(a.Body, b.Body)
}

func (w *World) endContact(c *solver.Contact, events *[]Event) {
	if c.Touching == solver.Touching {
		w.report(events, End, c, solver.Outcome{})
	}
	w.rouse(c)
}

// contactsOf returns the indexes of a body's contacts, in order. They are valid until it is called again.
func (w *World) contactsOf(body uint32) []uint32 {
	found := w.scratch.found[:0]
	for _, s := range w.shapesOf(body) {
		for index := range w.contacts.of(s.Generation) {
			found = append(found, index)
		}
	}
	slices.Sort(found)
	w.scratch.found = found
	return found
}

// dropContact ends a contact for an edit between steps.
func (w *World) dropContact(index uint32) {
	c := w.contacts.at(index)
	w.endContact(c, &w.stored.Pending)
	w.disturb(c)
	w.contacts.drop(index)
}

func (w *World) dropContactsOf(body uint32) {
	for _, index := range w.contactsOf(body) {
		w.dropContact(index)
	}
}

// commitVisits brings the contacts and the pairs up to date, and lists the solid contacts that were visited.
func (w *World) commitVisits() {
	s, pairs, kept := &w.scratch, w.broad.pairs, 0
	live, count := solver.Resize(s.live, len(pairs)), 0
	s.edits.reset()
	for i, v := range s.visits {
		// Whether a pair has a contact is hard to predict, so each is written, and counted only if it has.
		isLive := uint32(v.outcome)
		if live[count] = s.edits.moved(v.index); v.outcome > plainContact {
			isLive = geom.Bit(w.commitChange(i, v))
		}
		if count += int(isLive); kept != i {
			pairs[kept] = pairs[i]
		}
		kept += int(geom.Bit(v.keep))
	}
	s.live, w.broad.pairs = live[:count], pairs[:kept]
	w.contacts.apply(&s.edits)
}

// commitChange reports whether the pair has a solid contact.
func (w *World) commitChange(index int, v visit) bool {
	s, rank := &w.scratch, w.broad.pairs[index].rank
	switch v.outcome {
	case newContact:
		s.edits.insert(v.index, rank, &s.begun[index])
		return w.reviewContact(&s.begun[index], true)
	case endedContact:
		s.edits.remove(v.index, rank)
		w.endContact(w.contacts.at(v.index), &w.stored.Events)
		return false
	}
	return w.reviewContact(w.contacts.at(v.index), false)
}
