package physics

import (
	"cmp"
	"slices"

	"github.com/lockstep/lockstep/physics/internal/crew"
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
	moved          []uint32 // the shapes that are fresh, or whose loose bounds have changed since the pairs were found
	// pairs has all that have a contact or whose loose bounds overlap, in the order of the contacts.
	// Those of sleeping bodies are left out, and found again when they wake.
	pairs []pair
}

type proxy struct {
	tight     geom.Bounds
	loose     geom.Bounds // in the tree, with room to move
	paired    geom.Bounds // the loose bounds that the pairs were found with
	leaf      tree.Leaf
	body      uint32
	nextShape uint32     // of the same body
	class     shapeClass // of an active body's shape, as the last step placed it
	isStatic  bool
	hasMoved  bool
	isFresh   bool // its pairs may be missing, and its contacts are to be found again even if it sleeps
}

// pair has the older shape first.
type pair struct {
	rank uint64
	a, b uint32
}

// lookAhead is the steps of motion that loose bounds allow for.
const lookAhead = 4

// looseMargin grows with the shape, since a wide one around small shapes makes many pairs that never touch.
func looseMargin(girth float32) float32 { return float32(0.02 * min(5, 1+girth)) }

func (bp *broadPhase) tree(p *proxy) *tree.Tree {
	if p.isStatic {
		return &bp.static
	}
	return &bp.moving
}

func (bp *broadPhase) insert(shape, body uint32, tight geom.Bounds, static bool) {
	for int(shape) >= len(bp.proxies) {
		bp.proxies = append(bp.proxies, proxy{})
	}
	p := &bp.proxies[shape]
	p.tight, p.loose, p.paired, p.body, p.class, p.isStatic = tight, tight, geom.Nowhere(), body, otherShape, static
	p.leaf = bp.tree(p).Insert(p.loose, shape)
	bp.refresh(shape)
}

func (bp *broadPhase) remove(shape uint32) {
	p := &bp.proxies[shape]
	bp.tree(p).Remove(p.leaf)
	p.tight, p.loose, p.paired, p.class = geom.Nowhere(), geom.Nowhere(), geom.Nowhere(), otherShape
}

func (bp *broadPhase) refresh(shape uint32) {
	bp.proxies[shape].isFresh = true
	bp.markMoved(shape)
}

func (bp *broadPhase) markMoved(shape uint32) {
	if p := &bp.proxies[shape]; !p.hasMoved {
		p.hasMoved = true
		bp.moved = append(bp.moved, shape)
	}
}

// moveProxies takes the distance that the body is expected to go in each step. It leaves the trees to refit.
func (w *World) moveProxies(body uint32, stride Vec2, escapes *[]uint32) {
	b := &w.stored.Bodies[body]
	ahead := float32(lookAhead * (geom.Abs(stride.X) + geom.Abs(stride.Y)))
	for slot := w.links[body].firstShape; slot != none; slot = w.broad.proxies[slot].nextShape {
		p, tight := &w.broad.proxies[slot], w.stored.Shapes[slot].Outline.Bounds(b.Position, b.Rotation)
		// Bounds that were stretched for a speed that the shape has lost would keep needless pairs for ever.
		margin := looseMargin(tight.Girth())
		if p.tight = tight; !p.loose.Contains(&tight) || p.loose.Girth()-tight.Girth() > float32(12*margin)+ahead {
			p.loose = tight.Grow(margin).Stretch(stride.Scale(lookAhead))
			*escapes = append(*escapes, slot)
		}
	}
}

// refit empties a list of shapes that have new loose bounds.
func (bp *broadPhase) refit(escapes *[]uint32) {
	for _, shape := range *escapes {
		p := &bp.proxies[shape]
		bp.tree(p).Move(p.leaf, p.loose)
		bp.markMoved(shape)
	}
	*escapes = (*escapes)[:0]
}

// settle comes after the pairs have been visited, and reports whether any shape was fresh.
func (bp *broadPhase) settle() (anyFresh bool) {
	for _, shape := range bp.moved {
		p := &bp.proxies[shape]
		anyFresh = anyFresh || p.isFresh
		p.paired, p.hasMoved, p.isFresh = p.loose, false, false
	}
	bp.moved = bp.moved[:0]
	return anyFresh
}

// rank orders pairs and contacts.
func (w *World) rank(a, b uint32) uint64 {
	return uint64(w.stored.Shapes[a].Generation)<<32 | uint64(w.stored.Shapes[b].Generation)
}

func (w *World) pairOf(a, b uint32) pair {
	if w.stored.Shapes[a].Generation > w.stored.Shapes[b].Generation {
		a, b = b, a
	}
	return pair{w.rank(a, b), a, b}
}

func (w *World) updatePairs() {
	s := &w.scratch
	w.share(len(w.broad.moved), queryGrain, (*World).findNewPairs)
	all := s.workers[0].newPairs
	for i := 1; i < len(s.workers); i++ {
		all, s.workers[i].newPairs = append(all, s.workers[i].newPairs...), s.workers[i].newPairs[:0]
	}
	slices.SortFunc(all, func(a, b pair) int { return cmp.Compare(a.rank, b.rank) })
	w.broad.merge(slices.Compact(all))
	s.workers[0].newPairs = all[:0]
}

func (w *World) findNewPairs(span crew.Span) {
	bp, own := &w.broad, &w.scratch.workers[span.Worker]
	for _, shape := range bp.moved[span.Start:span.End] {
		p, generation := &bp.proxies[shape], w.stored.Shapes[shape].Generation
		if generation == 0 {
			continue
		}
		own.found = bp.moving.AppendOverlaps(own.found[:0], p.loose)
		if !p.isStatic {
			own.found = bp.static.AppendOverlaps(own.found, p.loose)
		}
		fresh := geom.Bit(p.isFresh)
		for _, other := range own.found {
			q := &bp.proxies[other]
			known := p.paired.Meets(q.paired) &^ fresh
			leftToOther := geom.Bit(other < shape) & (geom.Bit(q.isFresh) | geom.Bit(q.hasMoved)&^fresh)
			if known|leftToOther|geom.Bit(p.body == q.body) == 0 {
				own.newPairs = append(own.newPairs, w.pairOf(shape, other))
			}
		}
		if p.isFresh {
			for index := range w.contacts.of(generation) {
				if c := w.contacts.at(index); !bp.proxies[c.ShapeA].loose.Overlaps(&bp.proxies[c.ShapeB].loose) {
					own.newPairs = append(own.newPairs, w.pairOf(c.ShapeA, c.ShapeB))
				}
			}
		}
	}
}

// merge works in place, from the back. Some of the pairs may be listed already.
func (bp *broadPhase) merge(found []pair) {
	old, end := len(bp.pairs), len(bp.pairs)+len(found)
	pairs, at := slices.Grow(bp.pairs, len(found))[:end], end
	for _, p := range slices.Backward(found) {
		for ; old > 0 && pairs[old-1].rank > p.rank; old-- {
			at--
			pairs[at] = pairs[old-1]
		}
		if old == 0 || pairs[old-1].rank != p.rank {
			at--
			pairs[at] = p
		}
	}
	bp.pairs = slices.Delete(pairs, old, at)
}
