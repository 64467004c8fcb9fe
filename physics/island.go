package physics

import (
	"math/bits"
	"slices"

	"github.com/lockstep/lockstep/physics/internal/solver"
)

// activate has the next look at contacts and sleep take in a body. Only active bodies cost a step anything.
func (w *World) activate(body uint32) {
	if w.active.has(body) {
		return
	}
	w.active.add(body)
	w.newcomers = append(w.newcomers, body)
	w.joints.isStale = w.joints.isStale || w.links[body].joints > 0
	for shape := range w.shapesOf(body) {
		w.broad.refresh(shape)
	}
}

func (w *World) deactivate(body uint32) {
	w.stored.Bodies[body].Flags &^= awake
	w.active.remove(body)
	for shape := range w.shapesOf(body) {
		w.broad.proxies[shape].class = otherShape
	}
	w.joints.isStale = w.joints.isStale || w.links[body].joints > 0
}

// listMovers numbers the active bodies.
func (w *World) listMovers() {
	s := &w.scratch
	count := 0
	for _, word := range w.active {
		count += bits.OnesCount64(word)
	}
	movers, numbers := solver.Resize(s.movers, count), solver.Resize(s.numbers, len(w.stored.Bodies))
	var i uint32
	for slot := range w.active.all() {
		// The lists seldom change, and a write would take them out of the other workers' caches.
		if movers[i] != slot || numbers[slot] != i {
			movers[i], numbers[slot] = slot, i
		}
		i++
	}
	s.movers, s.numbers = movers, numbers
}

// updateSleep decides who moves in this step. Islands are found afresh, so none has to be stored or split.
// visited is how many of the newcomers were active when the contacts were found.
func (w *World) updateSleep(visited int) {
	s := &w.scratch
	mayChange := len(w.newcomers) > 0
	w.activateIslands(visited)
	w.listLiveJoints()
	for _, slot := range w.joints.driving {
		j := &w.stored.Joints[slot]
		if w.keepAwakeIfMoved(j.BodyA, j.BodyB); j.IsRunning() {
			w.resetRest(j.BodyA)
			w.resetRest(j.BodyB)
		}
	}
	for i := range s.workers {
		mayChange, s.workers[i].sawRest = mayChange || s.workers[i].sawRest, false
	}
	if mayChange && w.sortIslands() || s.rechecked {
		w.listLiveJoints()
		s.live = slices.DeleteFunc(s.live, func(index uint32) bool {
			c := w.contacts.at(index)
			return !w.isSolved(c.BodyA) && !w.isSolved(c.BodyB)
		})
	}
	if mayChange {
		w.listMovers()
	}
}

func (w *World) isSolved(body uint32) bool {
	return w.active.has(body) && w.stored.Bodies[body].Type == Dynamic
}

// activateIslands spreads from the newcomers to all that they touch or are tied to.
func (w *World) activateIslands(visited int) {
	s := &w.scratch
	known := len(s.live)
	for i := 0; i < len(w.newcomers); i++ {
		body := w.newcomers[i]
		for _, other := range w.jointsOf(body) {
			w.activateIfDynamic(other)
		}
		if i < visited {
			continue
		}
		for _, index := range w.contactsOf(body) {
			if c := w.contacts.at(index); c.IsSolid() {
				s.live = append(s.live, index)
				w.activateIfDynamic(c.BodyA ^ c.BodyB ^ body)
			}
		}
	}
	w.newcomers = w.newcomers[:0]
	if len(s.live) > known {
		slices.Sort(s.live)
		s.live = slices.Compact(s.live)
	}
}

func (w *World) activateIfDynamic(body uint32) {
	if w.stored.Bodies[body].Type == Dynamic {
		w.activate(body)
	}
}

// sortIslands wakes each active body or puts it to sleep, and reports whether any went to sleep.
func (w *World) sortIslands() (fewer bool) {
	forest := islands(solver.Resize(w.scratch.islands, len(w.stored.Bodies)))
	w.scratch.islands = forest
	tired := false
	for slot := range w.active.all() {
		b, node := &w.stored.Bodies[slot], &forest[slot]
		node.parent, node.dynamic, node.restless = slot, b.Type == Dynamic, b.RestTime < timeToSleep
		b.Flags |= awake
		if b.Type != Dynamic && !b.isMoving() {
			w.deactivate(slot)
			fewer = true
		}
		tired = tired || node.dynamic && !node.restless
	}
	if !tired {
		return fewer
	}
	for _, index := range w.scratch.live {
		c := w.contacts.at(index)
		forest.join(w.active, c.BodyA, c.BodyB)
	}
	for _, ref := range w.joints.live {
		forest.join(w.active, ref.A, ref.B)
	}
	for slot := range w.active.all() {
		if forest[slot].dynamic && !forest[forest.root(slot)].restless {
			w.stored.Bodies[slot].Velocity, w.stored.Bodies[slot].AngularVelocity = Vec2{}, 0
			w.deactivate(slot)
			fewer = true
		}
	}
	return fewer
}

// islands is a union-find forest over the active bodies.
type islands []struct {
	parent   uint32
	dynamic  bool
	restless bool // at a root: some body of the island has not rested for long enough
}

func (f islands) root(body uint32) uint32 {
	for f[body].parent != body {
		f[body].parent = f[f[body].parent].parent
		body = f[body].parent
	}
	return body
}

func (f islands) join(active bitset, a, b uint32) {
	if active.has(a) && active.has(b) && f[a].dynamic && f[b].dynamic {
		a, b = f.root(a), f.root(b)
		low, high := min(a, b), max(a, b)
		f[high].parent, f[low].restless = low, f[a].restless || f[b].restless
	}
}
