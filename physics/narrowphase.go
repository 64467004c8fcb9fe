package physics

import (
	"slices"

	"github.com/lockstep/lockstep/physics/internal/crew"
	"github.com/lockstep/lockstep/physics/internal/geom"
	"github.com/lockstep/lockstep/physics/internal/solver"
	"github.com/lockstep/lockstep/physics/internal/splice"
)

// A visit is what became of a pair. Workers write only these and the pair's own contact; whatever reaches a body or
// an event is done afterwards, in order.
type visit struct {
	index   uint32 // where its contact is, or would go
	outcome outcome
	keep    bool // the pair may matter again
}

type outcome uint8

const (
	noContact outcome = iota
	plainContact
	specialContact // it is a sensor's, may wake a body, or is one-way
	newContact
	endedContact
)

// placeActive works out the hulls that will be used more than once, and notes whether any body may wake or sleep.
func (w *World) placeActive(span crew.Span) {
	s := &w.scratch
	for _, slot := range s.movers[span.Start:span.End] {
		b := &w.stored.Bodies[slot]
		if !b.isAwake() || b.RestTime >= timeToSleep || b.Type != Dynamic && !b.isMoving() {
			s.workers[span.Worker].sawRest = true
		}
		for shape := w.links[slot].firstShape; shape != none; shape = w.broad.proxies[shape].nextShape {
			s.hulls[shape].Place(&w.stored.Shapes[shape].Outline, b.LocalCenter, b.Rotation)
		}
	}
}

// restingHull keeps the last hull that a worker placed itself. Pairs with the ground come one after another.
type restingHull struct {
	shape uint32
	hull  geom.Hull
}

func (w *World) hull(shape, body uint32, spare *restingHull) *geom.Hull {
	if w.active.has(body) {
		return &w.scratch.hulls[shape]
	}
	if spare.shape != shape {
		spare.shape = shape
		w.place(&spare.hull, shape)
	}
	return &spare.hull
}

// place returns the point of the world that the hull is relative to.
func (w *World) place(hull *geom.Hull, shape uint32) Vec2 {
	s := &w.stored.Shapes[shape]
	b := &w.stored.Bodies[s.Body]
	hull.Place(&s.Outline, b.LocalCenter, b.Rotation)
	return b.Center
}

func (w *World) findContacts() {
	s := &w.scratch
	s.hulls = solver.Resize(s.hulls, len(w.stored.Shapes))
	s.visits, s.begun = solver.Resize(s.visits, len(w.broad.pairs)), solver.Resize(s.begun, len(w.broad.pairs))
	w.share(len(s.movers), bodyGrain, (*World).placeActive)
	w.share(len(w.broad.pairs), pairGrain, (*World).visitPairs)
	s.rechecked = w.broad.settle()
	w.commitVisits()
}

// visitPairs walks the pairs and the last step's contacts together, since they are in the same order.
func (w *World) visitPairs(span crew.Span) {
	s, contacts, ranks, proxies := &w.scratch, w.contacts.list.Items(), w.contacts.ranks.Items(), w.broad.proxies
	spares := [2]restingHull{{shape: none}, {shape: none}}
	visits, at := s.visits[span.Start:span.End], 0
	for i, p := range w.broad.pairs[span.Start:span.End] {
		a, b, v := &proxies[p.a], &proxies[p.b], &visits[i]
		v.outcome, v.keep = noContact, false
		if a.isFresh || b.isFresh {
			if p.rank != w.rank(p.a, p.b) {
				continue // one of the slots has a new shape
			}
		} else if !w.active.has(a.body) && !w.active.has(b.body) {
			// Bodies fall asleep where their contacts were last found, so finding them again would give the same bits.
			continue
		}
		if at < len(ranks) && ranks[at] < p.rank {
			at = splice.Seek(ranks, at, p.rank)
		}
		v.index = uint32(at)
		near := a.tight.Overlaps(&b.tight)
		v.keep = near || a.loose.Overlaps(&b.loose)
		switch {
		case at < len(ranks) && ranks[at] == p.rank:
			if v.outcome = endedContact; near {
				v.outcome = w.updateContact(&contacts[at], p, &spares)
			}
			at++
		case near:
			c := &s.begun[span.Start+i]
			if w.collide(&c.Manifold, p, &spares) != noContact {
				c.ShapeA, c.ShapeB, c.BodyA, c.BodyB, c.Touching, c.Impulses = p.a, p.b, a.body, b.body, solver.Apart, solver.Impulses{}
				v.outcome = newContact
			}
		}
	}
}

// updateContact leaves a contact that has ended as it was, for its End event.
func (w *World) updateContact(c *solver.Contact, p pair, spares *[2]restingHull) outcome {
	previous := c.Manifold
	result := w.collide(&c.Manifold, p, spares)
	if result == noContact {
		c.Manifold = previous
		return endedContact
	}
	c.Inherit(&previous)
	return result
}

func (w *World) collide(m *geom.Manifold, p pair, spares *[2]restingHull) outcome {
	shapeA, shapeB := &w.stored.Shapes[p.a], &w.stored.Shapes[p.b]
	a, b := &w.stored.Bodies[shapeA.Body], &w.stored.Bodies[shapeB.Body]
	flags := shapeA.Flags | shapeB.Flags
	if !shapeA.Filter.meets(shapeB.Filter) || w.areJoined(shapeA.Body, shapeB.Body) {
		return noContact
	}
	if flags&sensor == 0 && a.Type != Dynamic && b.Type != Dynamic || shapeA.Flags&shapeB.Flags&sensor != 0 || a.Type|b.Type == Static {
		return noContact
	}
	hullA, hullB, offset := w.hull(p.a, shapeA.Body, &spares[0]), w.hull(p.b, shapeB.Body, &spares[1]), b.Center.Sub(a.Center)
	if flags&sensor != 0 {
		if *m = (geom.Manifold{}); geom.Gap(hullA, hullB, offset) >= 0 {
			return noContact
		}
		return specialContact
	}
	geom.Collide(m, hullA, hullB, offset)
	switch {
	case m.Count == 0:
		return noContact
	case flags&hasSurface != 0:
		return specialContact
	case a.Type == b.Type && a.Flags&b.Flags&awake != 0:
		return plainContact
	case a.Type == Static && !a.isAwake() && b.isAwake(), b.Type == Static && !b.isAwake() && a.isAwake():
		return plainContact
	}
	return specialContact
}

// commitVisits brings the contacts and the pairs up to date, and lists the solid contacts that were visited.
func (w *World) commitVisits() {
	s, pairs, kept := &w.scratch, w.broad.pairs, 0
	live := slices.Grow(s.live[:0], len(pairs))
	s.edits.reset()
	for i, v := range s.visits {
		switch v.outcome {
		case plainContact:
			live = append(live, s.edits.moved(v.index))
		case specialContact:
			if w.reviewContact(w.contacts.at(v.index), false) {
				live = append(live, s.edits.moved(v.index))
			}
		case newContact:
			if w.reviewContact(&s.begun[i], true) {
				live = append(live, s.edits.moved(v.index))
			}
			s.edits.insert(v.index, pairs[i].rank, &s.begun[i])
		case endedContact:
			w.endContact(w.contacts.at(v.index), &w.stored.Events)
			s.edits.remove(v.index, pairs[i].rank)
		}
		if v.keep {
			if kept != i {
				pairs[kept] = pairs[i]
			}
			kept++
		}
	}
	s.live, w.broad.pairs = live, pairs[:kept]
	w.contacts.apply(&s.edits)
}
