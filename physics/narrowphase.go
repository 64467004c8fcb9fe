package physics

import (
	"github.com/lockstep/lockstep/physics/internal/cards"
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
	var queues [2]cards.Queue
	queues[plainCircle/2].Circles = true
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
		case class != otherShape && cpu.HasVectors:
			if queue := &queues[class/2%2]; queue.Add(p.a, p.b, uint32(i), near) {
				w.collideQueue(queue)
			}
		case near == 0:
		case class == plainCircle:
			if s.cards.CollideCircles(&m, p.a, p.b) {
				w.keepManifold(uint32(i), plainContact, &m)
			}
		default:
			if result := w.collide(&m, *p, &spares); result != noContact {
				w.keepManifold(uint32(i), result, &m)
			}
		}
	}
	w.collideQueue(&queues[0])
	w.collideQueue(&queues[1])
}

func (w *World) collideQueue(queue *cards.Queue) {
	for _, lane := range queue.Collide(w.scratch.cards) {
		c := w.keepContact(queue.Tag(lane), plainContact)
		before := featuresOf(&c.Manifold)
		queue.Read(&c.Manifold, lane)
		before.passOn(c)
	}
}

func (w *World) keepManifold(index uint32, result outcome, m *geom.Manifold) {
	c := w.keepContact(index, result)
	before := featuresOf(&c.Manifold)
	c.Manifold = *m
	before.passOn(c)
}

// features is what a manifold's points are recognised by.
type features struct{ count, first, second uint32 }

func featuresOf(m *geom.Manifold) features {
	return features{m.Count, m.Points[0].Feature, m.Points[1].Feature}
}

func (f features) passOn(c *solver.Contact) {
	if f != featuresOf(&c.Manifold) {
		c.Inherit(f.first, f.second)
	}
}

// keepContact gives a pair that has a manifold its contact, old or new, for the caller to put the manifold in.
func (w *World) keepContact(index uint32, result outcome) *solver.Contact {
	if v := &w.scratch.visits[index]; v.outcome == endedContact {
		v.outcome = result
		return w.contacts.at(v.index)
	}
	return w.beginContact(index)
}

func (w *World) beginContact(index uint32) *solver.Contact {
	c, p := &w.scratch.begun[index], w.broad.pairs[index]
	c.ShapeA, c.ShapeB, c.BodyA, c.BodyB = p.a, p.b, w.broad.proxies[p.a].body, w.broad.proxies[p.b].body
	c.Touching, c.Impulses, w.scratch.visits[index].outcome = solver.Apart, solver.Impulses{}, newContact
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
