package physics

import (
	"cmp"
	"slices"

	"github.com/lockstep/lockstep/physics/internal/geom"
	"github.com/lockstep/lockstep/physics/internal/solver"
	"github.com/lockstep/lockstep/physics/internal/tree"
)

// seam is the widest gap between two one-way shapes that a drop treats as pieces of one surface.
const seam = 0.05

// DropThrough lets a body fall through the one-way shapes that hold it now, and through those that continue them,
// as the rest of a chain or of a row of tiles does. It still lands on the next surface below.
func (w *World) DropThrough(id BodyID) error {
	if _, err := w.body(id); err != nil {
		return err
	}
	for _, index := range w.contactsOf(id.Index) {
		if c := w.contacts.at(index); c.IsSolid() && w.isOneWay(otherShapeOf(c, id.Index)) {
			w.endContact(c, &w.stored.Pending)
			w.disturb(c)
			c.Touching, c.Impulses = solver.Dropping, solver.Impulses{}
		}
	}
	return nil
}

func otherShapeOf(c *solver.Contact, body uint32) uint32 {
	if c.BodyA == body {
		return c.ShapeB
	}
	return c.ShapeA
}

// joinsDrop is continuesDrop for a pair in either order.
func (w *World) joinsDrop(a, b uint32, own *worker) bool {
	return w.continuesDrop(a, b, own) || w.continuesDrop(b, a, own)
}

// continuesDrop reports whether an obstacle is a piece of a surface that a shape's body is dropping through.
// Static and moving shapes are never one surface here, since other workers may be moving those during a sweep.
func (w *World) continuesDrop(shape, obstacle uint32, own *worker) bool {
	body, isStatic := w.stored.Shapes[shape].Body, w.broad.proxies[obstacle].isStatic
	b := &w.stored.Bodies[body]
	if b.Type != Dynamic || !w.isOneWay(obstacle) {
		return false
	}
	own.pieces = own.pieces[:0]
	for _, s := range w.solidShapes(body) {
		for index := range w.contacts.of(s.Generation) {
			c := w.contacts.at(index)
			piece := otherShapeOf(c, body)
			if c.Touching == solver.Dropping && w.isOneWay(piece) && w.broad.proxies[piece].isStatic == isStatic {
				own.pieces = append(own.pieces, piece)
			}
		}
	}
	known := len(own.pieces)
	if known == 0 {
		return false
	}
	dt := float32(w.stored.Substep * float32(cmp.Or(w.stored.Settings.Substeps, defaultSubsteps))) // a Move sweeps too, between steps
	bounds := w.broad.proxies[shape].tight.Grow(float32(b.Velocity.Len()*dt) + seam)
	own.pieces = w.appendOneWay(own.pieces, w.broad.tree(&w.broad.proxies[obstacle]), bounds)
	return slices.Contains(w.keepConnected(own.pieces, known), obstacle)
}

// appendOneWay appends a tree's one-way shapes within some bounds, in no useful order.
func (w *World) appendOneWay(shapes []uint32, from *tree.Tree, bounds geom.Bounds) []uint32 {
	start := len(shapes)
	shapes = from.AppendOverlaps(shapes, bounds)
	found := slices.DeleteFunc(shapes[start:], func(shape uint32) bool {
		return !w.isOneWay(shape) || !w.broad.proxies[shape].tight.Overlaps(&bounds)
	})
	return shapes[:start+len(found)]
}

// keepConnected returns the first few shapes, and those of the rest that a row of seams leads to from them.
func (w *World) keepConnected(shapes []uint32, known int) []uint32 {
	var piece, next geom.Hull
	for i := 0; i < known; i++ {
		center, reach := w.place(&piece, shapes[i]), w.broad.proxies[shapes[i]].tight.Grow(seam)
		for j := known; j < len(shapes); j++ {
			if !reach.Overlaps(&w.broad.proxies[shapes[j]].tight) {
				continue
			}
			if offset := w.place(&next, shapes[j]).Sub(center); geom.Gap(&piece, &next, offset) <= seam {
				shapes[known], shapes[j] = shapes[j], shapes[known]
				known++
			}
		}
	}
	return shapes[:known]
}
