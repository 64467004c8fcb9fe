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
	s.cards = s.cards.Resize(len(w.stored.Shapes))
	s.visits, s.begun = solver.Resize(s.visits, len(w.broad.pairs)), solver.Resize(s.begun, len(w.broad.pairs))
	w.share(len(s.movers), bodyGrain, (*World).placeActive)
	w.share(len(w.broad.pairs), pairGrain, (*World).visitPairs)
	s.rechecked = w.broad.settle()
	w.commitVisits()
}

// pairWalk goes through the pairs and the last step's contacts together, since they are in the same order.
type pairWalk struct {
	pairs   []pair
	visits  []visit
	proxies []proxy
	ranks   []uint64
	next    int // of the contacts
	queues  [2]cards.Queue
	spares  [2]spareHull
	worker  int
}

func (w *World) visitPairs(span crew.Span) {
	k := pairWalk{worker: span.Worker}
	k.pairs, k.visits, k.proxies, k.ranks = w.broad.pairs[:span.End], w.scratch.visits[:span.End], w.broad.proxies, w.contacts.ranks.Items()
	k.queues[1].Circles, k.spares[0].shape, k.spares[1].shape = true, none, none
	for i := k.queuePlain(span.Start); i < span.End; i = k.queuePlain(i + 1) {
		w.visitPair(&k, uint32(i))
	}
	w.collideQueue(&k.queues[0])
	w.collideQueue(&k.queues[1])
}

// queuePlain is visitPair for the usual case, in a loop with no calls. It returns the first pair that is not usual.
func (k *pairWalk) queuePlain(i int) int {
	for ; i < len(k.pairs) && cpu.HasVectors; i++ {
		p := &k.pairs[i]
		a, b := &k.proxies[p.a], &k.proxies[p.b]
		class := a.class & b.class
		queue := &k.queues[class/plainCircle%2]
		if class == otherShape || a.isFresh || b.isFresh || queue.IsFull() || k.next >= len(k.ranks) || k.ranks[k.next] < p.rank {
			break
		}
		existed := geom.Bit(k.ranks[k.next] == p.rank)
		k.visits[i] = visit{uint32(k.next), outcome(existed) * endedContact, !a.hasMoved && !b.hasMoved || a.loose.Overlaps(&b.loose)}
		k.next += int(existed)
		queue.Add(p.a, p.b, uint32(i), a.tight.Meets(b.tight))
	}
	return i
}

func (w *World) visitPair(k *pairWalk, i uint32) {
	p, v := k.pairs[i], &k.visits[i]
	a, b := &k.proxies[p.a], &k.proxies[p.b]
	v.outcome, v.keep = noContact, false
	if a.isFresh || b.isFresh {
		if p.rank != w.rank(p.a, p.b) {
			return // one of the slots has a new shape
		}
	} else if !w.active.has(a.body) && !w.active.has(b.body) {
		// Bodies fall asleep where their contacts were last found, so finding them again would give the same bits.
		return
	}
	if k.next < len(k.ranks) && k.ranks[k.next] < p.rank {
		k.next = splice.Seek(k.ranks, k.next, p.rank)
	}
	v.index, v.keep = uint32(k.next), a.loose.Overlaps(&b.loose)
	if k.next < len(k.ranks) && k.ranks[k.next] == p.rank {
		v.outcome = endedContact
		k.next++
	}
	var m geom.Manifold
	switch class, near := a.class&b.class, a.tight.Meets(b.tight); {
	case class != otherShape && cpu.HasVectors:
		queue := &k.queues[class/plainCircle%2]
		if queue.IsFull() {
			w.collideQueue(queue)
		}
		queue.Add(p.a, p.b, i, near)
	case near == 0:
	case class == plainCircle:
		if w.scratch.cards.CollideCircles(&m, p.a, p.b) {
			w.keepManifold(i, plainContact, &m)
		}
	default:
		if result := w.collide(&m, p, k); result != noContact {
			w.keepManifold(i, result, &m)
		}
	}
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

func (w *World) collide(m *geom.Manifold, p pair, k *pairWalk) outcome {
	shapeA, shapeB := &w.stored.Shapes[p.a], &w.stored.Shapes[p.b]
	a, b := &w.stored.Bodies[shapeA.Body], &w.stored.Bodies[shapeB.Body]
	flags := shapeA.Flags | shapeB.Flags
	if !shapeA.Filter.meets(shapeB.Filter) || w.areJoined(shapeA.Body, shapeB.Body) {
		return noContact
	}
	if flags&sensor == 0 && a.Type != Dynamic && b.Type != Dynamic || shapeA.Flags&shapeB.Flags&sensor != 0 || a.Type|b.Type == Static {
		return noContact
	}
	hullA, hullB, offset := w.hull(p.a, shapeA.Body, &k.spares[0]), w.hull(p.b, shapeB.Body, &k.spares[1]), b.Center.Sub(a.Center)
	if flags&sensor != 0 {
		if *m = (geom.Manifold{}); geom.Gap(hullA, hullB, offset) >= 0 {
			return noContact
		}
		return specialContact
	}
	geom.Collide(m, hullA, hullB, offset)
	if m.Count == 0 && flags&hasSurface != 0 && w.joinsDrop(p.a, p.b, &w.scratch.workers[k.worker]) {
		// A drop is remembered in its contacts, and a chain has none with a body that is sunk in over a join.
		geom.CollideUnchained(m, hullA, hullB, offset)
	}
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
