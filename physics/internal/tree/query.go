package tree

import "github.com/lockstep/lockstep/physics/internal/geom"

// usualDepth sizes a search's stack. Deeper trees work too, with an allocation.
const usualDepth = 64

// AppendOverlaps appends the items whose bounds overlap bounds, and may append those within 2 mm of it.
func (t *Tree) AppendOverlaps(items []uint32, bounds geom.Bounds) []uint32 {
	if t.root == 0 {
		return items
	}
	return t.appendUnder(items, boxOf(bounds), t.root)
}

// appendUnder has no branch that depends on a node, since those cannot be predicted. It writes every node to both
// lists, and only counts those that belong. Going breadth first lets the CPU work on several nodes at once.
func (t *Tree) appendUnder(items []uint32, b box, top uint32) []uint32 {
	const size = 64
	var queue [size]uint32
	var leaves [size]uint32
	nodes := t.nodes
	queue[0] = top
	var head, tail, found uint32 = 0, 1, 0
	for ; head != tail; head++ {
		n := &nodes[queue[head%size]]
		hit, leaf := n.bounds.meets(b), geom.Bit(n.isLeaf())
		leaves[found%size], queue[tail%size], queue[(tail+1)%size] = n.children[1], n.children[0], n.children[1]
		found += hit & leaf
		tail += 2 * (hit &^ leaf)
		if found == size {
			items, found = append(items, leaves[:]...), 0
		}
		for ; tail-head > size-2; tail-- {
			items = t.appendUnder(items, b, queue[(tail-1)%size])
		}
	}
	return append(items, leaves[:found]...)
}

// CastRay visits the items whose bounds the ray enters by the fraction limit, which each visit returns anew.
// It may visit those that the ray misses narrowly.
func (t *Tree) CastRay(from, shift geom.Vec2, limit float32, visit func(item uint32) (limit float32)) {
	if t.root == 0 {
		return
	}
	stack := append(make([]uint32, 0, usualDepth), t.root)
	for len(stack) > 0 {
		n := &t.nodes[stack[len(stack)-1]]
		stack = stack[:len(stack)-1]
		bounds := n.bounds.bounds()
		if _, ok := bounds.Entry(from, shift, limit); !ok {
			continue
		}
		if n.isLeaf() {
			limit = visit(n.children[1])
			continue
		}
		// The nearer child goes first, since a hit there may spare the search of the other.
		near, far := n.children[0], n.children[1]
		if a, b := &t.nodes[near].bounds, &t.nodes[far].bounds; shift.Dot(geom.Vec2{X: float32(int32(b.minX - a.minX)), Y: float32(int32(b.minY - a.minY))}) < 0 {
			near, far = far, near
		}
		stack = append(stack, far, near)
	}
}
