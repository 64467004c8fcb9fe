package tree

import "github.com/lockstep/lockstep/physics/internal/geom"

// usualDepth sizes a search's stack. Deeper trees work too, with an allocation.
const usualDepth = 64

// AppendOverlaps appends the items whose bounds overlap bounds.
func (t *Tree) AppendOverlaps(items []uint32, bounds geom.Bounds) []uint32 {
	if t.root == 0 || !t.nodes[t.root].bounds.Overlaps(&bounds) {
		return items
	}
	stack := append(make([]uint32, 0, usualDepth), t.root)
	for len(stack) > 0 {
		n := &t.nodes[stack[len(stack)-1]]
		stack = stack[:len(stack)-1]
		if n.isLeaf() {
			items = append(items, n.children[1])
			continue
		}
		for _, child := range n.children {
			if t.nodes[child].bounds.Overlaps(&bounds) {
				stack = append(stack, child)
			}
		}
	}
	return items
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
