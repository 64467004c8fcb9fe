// Package tree is a bounding volume hierarchy that is kept in shape as its leaves come and go.
//
// Its structure depends on its history, and so does the order in which a query finds things.
// Callers must not let that order reach their results.
package tree

import "github.com/lockstep/lockstep/physics/internal/geom"

// Leaf names an item's place in a Tree. It is never zero.
type Leaf = uint32

// Tree is ready as its zero value. It holds no pointers but one slice.
type Tree struct {
	nodes []node // nodes[0] stands for none
	root  uint32
	free  uint32 // a list through parent
}

type node struct {
	bounds   box
	parent   uint32
	children [2]uint32 // of a leaf: zero and its item
}

func (n *node) isLeaf() bool { return n.children[0] == 0 }

// Insert adds an item.
func (t *Tree) Insert(bounds geom.Bounds, item uint32) Leaf {
	leaf := t.allocate(node{bounds: boxOf(bounds), children: [2]uint32{0, item}})
	if t.root == 0 {
		t.root = leaf
		return leaf
	}
	t.attach(leaf, t.root)
	return leaf
}

// Remove takes a leaf out.
func (t *Tree) Remove(leaf Leaf) {
	t.refit(t.detach(leaf))
	t.release(leaf)
}

// Move gives a leaf new bounds.
func (t *Tree) Move(leaf Leaf, to geom.Bounds) {
	bounds := boxOf(to)
	t.nodes[leaf].bounds = bounds
	if leaf == t.root {
		return
	}
	// Things move a little at a time, so the new place is sought from the nearest ancestor that holds it.
	above := t.detach(leaf)
	start := above
	for start != 0 && t.nodes[start].bounds.union(bounds) != t.nodes[start].bounds {
		start = t.nodes[start].parent
	}
	if start == 0 {
		start = t.root
	}
	t.refit(above)
	t.attach(leaf, start)
}

func (t *Tree) allocate(n node) uint32 {
	if i := t.free; i != 0 {
		t.free, t.nodes[i] = t.nodes[i].parent, n
		return i
	}
	if len(t.nodes) == 0 {
		t.nodes = append(t.nodes, node{})
	}
	t.nodes = append(t.nodes, n)
	return uint32(len(t.nodes) - 1)
}

func (t *Tree) release(i uint32) { t.nodes[i], t.free = node{parent: t.free}, i }

// attach makes leaf the sibling of a node at or under start.
func (t *Tree) attach(leaf, start uint32) {
	sibling := t.cheapestSibling(t.nodes[leaf].bounds, start)
	above := t.nodes[sibling].parent
	branch := t.allocate(node{bounds: box{minX: lastCell + 1}, children: [2]uint32{sibling, leaf}})
	t.replaceChild(above, sibling, branch)
	t.nodes[sibling].parent, t.nodes[leaf].parent = branch, branch
	t.refit(branch)
}

// detach lets the leaf's sibling take their parent's place, and returns the node above that.
func (t *Tree) detach(leaf uint32) (above uint32) {
	branch := t.nodes[leaf].parent
	if branch == 0 {
		t.root = 0
		return 0
	}
	children := t.nodes[branch].children
	above = t.nodes[branch].parent
	t.replaceChild(above, branch, children[0]^children[1]^leaf)
	t.release(branch)
	return above
}

func (t *Tree) replaceChild(parent, old, child uint32) {
	t.nodes[child].parent = parent
	switch children := &t.nodes[parent].children; {
	case parent == 0:
		t.root = child
	case children[0] == old:
		children[0] = child
	default:
		children[1] = child
	}
}

// cheapestSibling descends greedily, looking for the node whose pairing with bounds adds the least girth to the tree.
func (t *Tree) cheapestSibling(bounds box, at uint32) uint32 {
	joined := t.nodes[at].bounds.union(bounds).girth()
	best, least := at, joined
	var inherited int64
	for n := &t.nodes[at]; !n.isLeaf(); n = &t.nodes[at] {
		inherited += joined - n.bounds.girth()
		if inherited+bounds.girth() >= least {
			break
		}
		left, right := t.nodes[n.children[0]].bounds, t.nodes[n.children[1]].bounds
		joinedLeft, joinedRight := left.union(bounds).girth(), right.union(bounds).girth()
		growLeft, growRight := joinedLeft-left.girth(), joinedRight-right.girth()
		at, joined = n.children[0], joinedLeft
		if growRight < growLeft || growRight == growLeft && joinedRight < joinedLeft {
			at, joined = n.children[1], joinedRight
		}
		if inherited+joined < least {
			best, least = at, inherited+joined
		}
	}
	return best
}

// refit brings the bounds of a branch and its ancestors up to date.
func (t *Tree) refit(at uint32) {
	for at != 0 {
		n := &t.nodes[at]
		t.rotate(at)
		bounds := t.nodes[n.children[0]].bounds.union(t.nodes[n.children[1]].bounds)
		if bounds == n.bounds {
			return
		}
		n.bounds, at = bounds, n.parent
	}
}

// rotate swaps a child with a grandchild if that makes the tree tighter. Without it, a row of tiles that is added
// in order would become a list.
func (t *Tree) rotate(at uint32) {
	var gain int64
	var uncle, nephew, branch uint32
	var tighter box
	children := t.nodes[at].children
	for side, child := range children {
		n, other := &t.nodes[child], children[1-side]
		if n.isLeaf() {
			continue
		}
		for k, kept := range n.children {
			bounds := t.nodes[kept].bounds.union(t.nodes[other].bounds)
			if g := n.bounds.girth() - bounds.girth(); g > gain {
				gain, uncle, nephew, branch, tighter = g, other, n.children[1-k], child, bounds
			}
		}
	}
	if gain > 0 {
		t.replaceChild(at, uncle, nephew)
		t.replaceChild(branch, nephew, uncle)
		t.nodes[branch].bounds = tighter
	}
}
