package physics

import (
	"iter"
	"slices"

	"github.com/lockstep/lockstep/physics/internal/solver"
)

// bodyLinks holds the heads of a body's lists.
type bodyLinks struct {
	firstShape uint32 // from newest to oldest
	firstEnd   uint32 // of a joint
	joints     uint32 // how many it has
}

// jointGraph leads from bodies to their joints.
type jointGraph struct {
	ends    []jointEnd        // two for each joint: A's, then B's
	live    []solver.JointRef // the joints of active bodies, from oldest to newest
	driving []uint32          // those of them that can keep a body awake
	isStale bool              // those two lists are
}

type jointEnd struct{ previous, next uint32 }

func (w *World) linkJoint(slot uint32) {
	g, j := &w.joints, &w.stored.Joints[slot]
	for int(2*slot) >= len(g.ends) {
		g.ends = append(g.ends, jointEnd{}, jointEnd{})
	}
	for side, body := range [...]uint32{j.BodyA, j.BodyB} {
		end, links := 2*slot+uint32(side), &w.links[body]
		g.ends[end] = jointEnd{none, links.firstEnd}
		if links.firstEnd != none {
			g.ends[links.firstEnd].previous = end
		}
		links.firstEnd = end
		links.joints++
	}
	g.isStale = true
}

func (w *World) unlinkJoint(slot uint32) {
	g, j := &w.joints, &w.stored.Joints[slot]
	for side, body := range [...]uint32{j.BodyA, j.BodyB} {
		end, links := g.ends[2*slot+uint32(side)], &w.links[body]
		if end.previous == none {
			links.firstEnd = end.next
		} else {
			g.ends[end.previous].next = end.next
		}
		if end.next != none {
			g.ends[end.next].previous = end.previous
		}
		links.joints--
	}
	g.isStale = true
}

// jointsOf ranges over a body's joints, each with the body at its other end.
func (w *World) jointsOf(body uint32) iter.Seq2[uint32, uint32] {
	return func(yield func(joint, other uint32) bool) {
		for end := w.links[body].firstEnd; end != none; end = w.joints.ends[end].next {
			if j := &w.stored.Joints[end/2]; !yield(end/2, j.BodyA^j.BodyB^body) {
				return
			}
		}
	}
}

// areJoined reports whether a joint keeps two bodies from colliding.
func (w *World) areJoined(a, b uint32) bool { return len(w.joints.ends) > 0 && w.findsJoint(a, b) }

func (w *World) findsJoint(a, b uint32) bool {
	if w.links[a].joints > w.links[b].joints {
		a, b = b, a
	}
	for joint, other := range w.jointsOf(a) {
		if other == b && w.stored.Joints[joint].Flags&solver.Collide == 0 {
			return true
		}
	}
	return false
}

func (w *World) listLiveJoints() {
	g, joints, bodies := &w.joints, w.stored.Joints, w.stored.Bodies
	if !g.isStale {
		return
	}
	g.live, g.driving, g.isStale = g.live[:0], g.driving[:0], false
	byAge := w.scratch.jointKeys[:0]
	for body := range w.active.all() {
		for slot, other := range w.jointsOf(body) {
			if bodies[body].Type != Dynamic || bodies[other].Type == Dynamic && w.active.has(other) && other < body {
				continue
			}
			byAge = append(byAge, uint64(joints[slot].Generation)<<32|uint64(slot))
			if bodies[other].Type != Dynamic || joints[slot].IsRunning() {
				g.driving = append(g.driving, slot)
			}
		}
	}
	slices.Sort(byAge)
	for _, key := range byAge {
		g.live = joints[uint32(key)].AppendRefs(g.live, uint32(key))
	}
	w.scratch.jointKeys = byAge
}
