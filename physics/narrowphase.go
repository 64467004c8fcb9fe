package physics

import (
	"slices"

	"github.com/lockstep/lockstep/physics/internal/boxes"
	"github.com/lockstep/lockstep/physics/internal/cpu"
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

// A shapeClass marks the boxes and circles that nothing can keep from colliding with their like.
// Most pairs in a pile are of these, and need no look at the records of their shapes and bodies.
type shapeClass uint8

const (
	otherShape shapeClass = iota
	plainBox
	plainCircle
)

func classOf(o *geom.Outline) shapeClass {
	switch {
	case o.Kind == geom.Circle:
		return plainCircle
	case o.Kind == geom.Rectangle && o.Radius == 0 && cpu.HasVectors:
		return plainBox
	}
	return otherShape
}

// placeActive works out the hulls that will be used more than once, and notes whether any body may wake or sleep.
func (w *World) placeActive(span crew.Span) {
	s := &w.scratch
	for _, slot := range s.movers[span.Start:span.End] {
		b := &w.stored.Bodies[slot]
		if !b.isAwake() || b.RestTime >= timeToSleep || b.Type != Dynamic && !b.isMoving() {
			s.workers[span.Worker].sawRest = true
		}
		plain := b.Type == Dynamic && b.isAwake() && w.links[slot].joints == 0
		for shape := w.links[slot].firstShape; shape != none; shape = w.broad.proxies[shape].nextShape {
			record, class := &w.stored.Shapes[shape], otherShape
			if plain && record.Flags&(sensor|hasSurface)|record.Filter.Ignore|uint32(record.Filter.Group) == 0 {
				class = classOf(&record.Outline)
			}
			if s.classes[shape] = class; class == otherShape {
				s.hulls[shape].Place(&record.Outline, b.LocalCenter, b.Rotation)
			} else {
				s.cards.Place(shape, &record.Outline, b.LocalCenter, b.Center, b.Rotation)
			}
		}
	}
}

// spareHull keeps the last hull that a worker placed itself. Pairs with the ground come one after another.
type spareHull struct {
	shape uint32
	hull  geom.Hull
}

func (w *World) hull(shape, body uint32, spare *spareHull) *geom.Hull {
	s, isActive := &w.scratch, w.active.has(body)
	switch {
	case isActive && s.classes[shape] == otherShape:
		return &s.hulls[shape]
	case spare.shape == shape:
	case isActive:
		s.cards.Hull(&spare.hull, shape)
	default:
		w.place(&spare.hull, shape)
	}
	spare.shape = shape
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
	s.classes, s.cards = solver.Resize(s.classes, len(w.stored.Shapes)), s.cards.Resize(len(w.stored.Shapes))
	s.visits, s.begun = solver.Resize(s.visits, len(w.broad.pairs)), solver.Resize(s.begun, len(w.broad.pairs))
	w.share(len(s.movers), bodyGrain, (*World).placeActive)
	w.share(len(w.broad.pairs), pairGrain, (*World).visitPairs)
	s.rechecked = w.broad.settle()
	w.commitVisits()
}

// visitPairs walks the pairs and the last step's contacts together, since they are in the same order.
func (w *World) visitPairs(span crew.Span) {
	s, ranks, proxies, active := &w.scratch, w.contacts.ranks.Items(), w.broad.proxies, w.active
	spares := [2]spareHull{{shape: none}, {shape: none}}
	var queue boxes.Queue
	var m geom.Manifold
	pairs, visits, at := w.broad.pairs[:span.End], s.visits[:span.End], 0
	for i := span.Start; i < len(pairs); i++ {
		p, v := &pairs[i], &visits[i]
		a, b := &proxies[p.a], &proxies[p.b]
		activeA, activeB := active.has(a.body), active.has(b.body)
		v.outcome, v.keep = noContact, false
		if a.isFresh || b.isFresh {
			if p.rank != w.rank(p.a, p.b) {
				continue // one of the slots has a new shape
			}
		} else if !activeA && !activeB {
			// Bodies fall asleep where their contacts were last found, so finding them again would give the same bits.
			continue
		}
		if at < len(ranks) && ranks[at] < p.rank {
			at = splice.Seek(ranks, at, p.rank)
		}
		existed := geom.Bit(at < len(ranks) && ranks[at] == p.rank)
		v.index, v.outcome, v.keep = uint32(at), outcome(existed)*endedContact, a.loose.Overlaps(&b.loose)
		at += int(existed)
		near, class := a.tight.Meets(b.tight), otherShape
		if activeA && activeB {
			class = s.classes[p.a] & s.classes[p.b]
		}
		switch {
		case class == plainBox:
			if queue.Add(p.a, p.b, uint32(i), near) {
				w.collideBoxes(&queue)
			}
		case near == 0:
		case class == plainCircle:
			if s.cards.CollideCircles(&m, p.a, p.b) {
				w.keepContact(uint32(i), plainContact, &m).Manifold = m
			}
		default:
			if result := w.collide(&m, *p, &spares); result != noContact {
				w.keepContact(uint32(i), result, &m).Manifold = m
			}
		}
	}
	w.collideBoxes(&queue)
}

func (w *World) collideBoxes(queue *boxes.Queue) {
	var m geom.Manifold
	for _, lane := range queue.Collide(w.scratch.cards) {
		pair := queue.Features(&m, lane)
		queue.Read(&w.keepContact(pair, plainContact, &m).Manifold, lane)
	}
}

// keepContact gives a pair that has a manifold its contact, old or new, for the caller to put the manifold in.
// It reads only the manifold's count and features.
func (w *World) keepContact(index uint32, result outcome, m *geom.Manifold) *solver.Contact {
	v := &w.scratch.visits[index]
	if v.outcome == endedContact {
		c := w.contacts.at(v.index)
		if v.outcome = result; !m.HasFeaturesOf(&c.Manifold) {
			c.Inherit(m)
		}
		return c
	}
	c, p := &w.scratch.begun[index], w.broad.pairs[index]
	c.ShapeA, c.ShapeB, c.BodyA, c.BodyB = p.a, p.b, w.broad.proxies[p.a].body, w.broad.proxies[p.b].body
	c.Touching, c.Impulses, v.outcome = solver.Apart, solver.Impulses{}, newContact
	return c
}

func (w *World) collide(m *geom.Manifold, p pair, spares *[2]spareHull) outcome {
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
