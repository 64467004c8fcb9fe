package tree

import "github.com/lockstep/lockstep/physics/internal/geom"

// usualDepth sizes a search's stack. Deeper trees work too, with an allocation.
const usualDepth = 64

// AppendOverlaps appends the items whose bounds overlap bounds.
func (t *Tree) AppendOverlaps(items []uint32, bounds geom.Bounds) []uint32 {
	if t.root == 0 {
		return items
	}
	return t.appendUnder(items, &bounds, t.root)
}

// appendUnder has no branch that depends on a node, since those cannot be predicted. It writes every node to both
// lists, and only counts those that belong. Going breadth first lets the CPU work on several nodes at once.
func (t *Tree) appendUnder(items []uint32, bounds *geom.Bounds, top uint32) []uint32 {
	const size = 64
	var queue [size]uint32
	var leaves [size]uint32
	nodes, b := t.nodes, *bounds
	queue[0] = top
	var head, tail, found uint32 = 0, 1, 0
	for ; head != tail; head++ {
		n := &nodes[queue[head%size]]
		hit, leaf := n.bounds.Meets(b), geom.Bit(n.isLeaf())
		leaves[found%size], queue[tail%size], queue[(tail+1)%size] = n.children[1], n.children[0], n.children[1]
		found += hit & leaf
		tail += 2 * (hit &^ leaf)
		if found == size {
			items, found = append(items, leaves[:]...), 0
		}
		for ; tail-head > size-2; tail-- {
			items = t.appendUnder(items, bounds, queue[(tail-1)%size])
		}
	}
	return append(items, leaves[:found]...)
}

// CastRay visits the items whose bounds the ray enters by the fraction limit, which each visit returns anew.
func (t *Tree) CastRay(from, shift geom.Vec2, limit float32, visit func(item uint32) (limit float32)) {
	if t.root == 0 {
		return
	}
	stack := append(make([]uint32, 0, usualDepth), t.root)
	for len(stack) > 0 {
		n := &t.nodes[stack[len(stack)-1]]
		stack = stack[:len(stack)-1]
		if _, ok := n.bounds.Entry(from, shift, limit); !ok {
			continue
		}
		if n.isLeaf() {
			limit = visit(n.children[1])
			continue
		}
		// The nearer child goes first, since a hit there may spare the search of the other.
		near, far := n.children[0], n.children[1]
		if t.nodes[far].bounds.Min.Sub(t.nodes[near].bounds.Min).Dot(shift) < 0 {
			near, far = far, near
		}
		stack = append(stack, far, near)
	}
}
