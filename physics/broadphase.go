package physics

import (
	"cmp"
	"slices"

	"github.com/lockstep/lockstep/physics/internal/geom"
	"github.com/lockstep/lockstep/physics/internal/tree"
)

// broadPhase lists the pairs of shapes that may touch.
//
// Its loose bounds and trees depend on history, and differ after a load. Whatever it finds is therefore tested again
// with the tight bounds, which depend only on a shape's pose, and is put in order of age.
type broadPhase struct {
	static, moving tree.Tree
	proxies        []proxy  // for each shape
	moved          []uint32 // the shapes whose loose bounds have changed since the pairs were found
	pairs          []pair   // all whose loose bounds overlap, in the order of the contacts
}

type proxy struct {
	tight     geom.Bounds
	loose     geom.Bounds // in the tree, with room to move
	paired    geom.Bounds // the loose bounds that the pairs were found with
	leaf      tree.Leaf
	nextShape uint32 // of the same body
	isStatic  bool
	hasMoved  bool
}

// pair has the older shape first.
type pair struct{ a, b uint32 }

type rankedPair struct {
	rank uint64
	pair
}

const (
	looseMargin = 0.1
	lookAhead   = 6 // the steps of motion that loose bounds allow for
)

func (bp *broadPhase) tree(p *proxy) *tree.Tree {
	if p.isStatic {
		return &bp.static
	}
	return &bp.moving
}

func (bp *broadPhase) insert(shape uint32, tight geom.Bounds, static bool) {
	for int(shape) >= len(bp.proxies) {
		bp.proxies = append(bp.proxies, proxy{})
	}
	p := &bp.proxies[shape]
	p.tight, p.loose, p.paired, p.isStatic = tight, tight, geom.Nowhere(), static
	p.leaf = bp.tree(p).Insert(p.loose, shape)
	bp.markMoved(shape)
}

func (bp *broadPhase) remove(shape uint32) {
	p := &bp.proxies[shape]
	bp.tree(p).Remove(p.leaf)
	p.loose, p.paired = geom.Nowhere(), geom.Nowhere()
	bp.markMoved(shape)
}

// move takes the distance that the shape is expected to go in each step.
func (bp *broadPhase) move(shape uint32, tight geom.Bounds, stride Vec2) {
	p := &bp.proxies[shape]
	p.tight = tight
	// Bounds that were stretched for a speed that the shape has lost would keep needless pairs for ever.
	ahead := float32(lookAhead * (geom.Abs(stride.X) + geom.Abs(stride.Y)))
	if p.loose.Contains(&tight) && p.loose.Girth()-tight.Girth() < 12*looseMargin+ahead {
		return
	}
	p.loose = tight.Grow(looseMargin).Stretch(stride.Scale(lookAhead))
	bp.tree(p).Move(p.leaf, p.loose)
	bp.markMoved(shape)
}

func (bp *broadPhase) markMoved(shape uint32) {
	if p := &bp.proxies[shape]; !p.hasMoved {
		p.hasMoved = true
		bp.moved = append(bp.moved, shape)
	}
}

func (w *World) moveProxies(body uint32, stride Vec2) {
	b := &w.stored.Bodies[body]
	for slot := w.firstShape[body]; slot != none; slot = w.broad.proxies[slot].nextShape {
		w.broad.move(slot, w.stored.Shapes[slot].Outline.Bounds(b.Position, b.Rotation), stride)
	}
}

// rank orders pairs and contacts.
func (w *World) rank(a, b uint32) uint64 {
	return uint64(w.stored.Shapes[a].Generation)<<32 | uint64(w.stored.Shapes[b].Generation)
}

func (w *World) pairOf(a, b uint32) rankedPair {
	if w.stored.Shapes[a].Generation > w.stored.Shapes[b].Generation {
		a, b = b, a
	}
	return rankedPair{w.rank(a, b), pair{a, b}}
}

func (w *World) updatePairs() {
	bp := &w.broad
	if len(bp.moved) == 0 {
		return
	}
	bp.pairs = slices.DeleteFunc(bp.pairs, func(p pair) bool {
		a, b := &bp.proxies[p.a], &bp.proxies[p.b]
		return (a.hasMoved || b.hasMoved) && (!a.loose.Overlaps(&b.loose) || !a.paired.Overlaps(&b.paired))
	})
	w.mergePairs(w.findNewPairs())
	for _, shape := range bp.moved {
		p := &bp.proxies[shape]
		p.paired, p.hasMoved = p.loose, false
	}
	bp.moved = bp.moved[:0]
}

func (w *World) findNewPairs() []rankedPair {
	bp, shapes := &w.broad, w.stored.Shapes
	fresh, found := w.scratch.newPairs[:0], w.scratch.found
	for _, shape := range bp.moved {
		if shapes[shape].Generation == 0 {
			continue
		}
		p := &bp.proxies[shape]
		found = bp.moving.AppendOverlaps(found[:0], p.loose)
		if !p.isStatic {
			found = bp.static.AppendOverlaps(found, p.loose)
		}
		for _, other := range found {
			q := &bp.proxies[other]
			if p.paired.Overlaps(&q.paired) || q.hasMoved && other < shape || shapes[shape].Body == shapes[other].Body {
				continue
			}
			fresh = append(fresh, w.pairOf(shape, other))
		}
	}
	slices.SortFunc(fresh, func(a, b rankedPair) int { return cmp.Compare(a.rank, b.rank) })
	w.scratch.newPairs, w.scratch.found = fresh, found
	return fresh
}

// mergePairs works in place, from the back.
func (w *World) mergePairs(fresh []rankedPair) {
	old := len(w.broad.pairs)
	pairs := slices.Grow(w.broad.pairs, len(fresh))[:old+len(fresh)]
	for before, p := range slices.Backward(fresh) {
		for old > 0 && w.rank(pairs[old-1].a, pairs[old-1].b) > p.rank {
			old--
			pairs[old+before+1] = pairs[old]
		}
		pairs[old+before] = p.pair
	}
	w.broad.pairs = pairs
}
