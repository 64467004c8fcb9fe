package migrate

import (
	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// gridFit judges the form of a grid as a whole, since a size is of no use without the cells.
func (m *matcher) gridFit(form *pair) fit {
	if form.fit == never || form.stored.Kind != wire.Struct || len(m.fieldsOf(form).added) > 0 {
		return never
	}
	f := always
	for _, field := range m.fieldsOf(form).moves {
		f = min(f, field.fit)
	}
	return f
}

// cellType returns the type of the elements if t is a slice, or is or points to an array or a paged array.
func cellType(t *wire.Type) (cell *wire.Type, isPaged bool) {
	if t.Kind == wire.Pointer && t.Elem.Kind != wire.Slice {
		t = t.Elem
	}
	switch {
	case t.Kind == wire.Slice || t.Kind == wire.Array:
		return t.Elem, false
	case t.Form == pagedArray && t.Elem.Kind == wire.Slice:
		return t.Elem.Elem, true
	}
	return nil, false
}

// changesPaging reports whether one type is a paged array, and the other a slice or an array.
func changesPaging(stored, own *wire.Type) bool {
	before, wasPaged := cellType(stored)
	now, isPaged := cellType(own)
	return before != nil && now != nil && wasPaged != isPaged
}

func pointee(p *plan.Plan) *plan.Plan {
	if p.Kind == wire.Pointer {
		return p.Elem
	}
	return p
}

func (m *matcher) pagingFit(p *pair) fit {
	stored, _ := cellType(p.stored)
	container := pointee(p.own)
	if container.Kind == wire.Form {
		container = container.Elem
	}
	p.cells = m.pair(stored, container.Elem)
	if container.Kind == wire.Array || p.own.Handle { // a paged array can have any length
		return never
	}
	return p.cells.fit
}

// A cellRun is the elements of a value whose type has a cellType.
type cellRun struct {
	refs     []wire.Value // that lead to them
	block    int          // or 0 if they are in the value's own record
	count    int
	at       func(i int) wire.Value
	isShared bool // they lie in a shared table, and have no records
}

func (f *file) cellsOf(v wire.Value) (run cellRun) {
	for v.Type.Kind != wire.Array {
		n := f.Block(v)
		run.refs, run.isShared = append(run.refs, v), f.Blocks[n].Shared
		switch {
		case n == 0 || run.isShared:
			return run
		case v.Type.Kind == wire.Slice || v.Type.Elem.Kind == wire.Array:
			run.block, run.count, run.at = n, f.Blocks[n].Count, func(i int) wire.Value { return f.elem(n, i) }
			return run
		}
		v = wire.Value{Type: v.Type.Elem, At: f.elem(n, 0).At}
	}
	run.count, run.at = v.Type.Len, v.Index
	return run
}

// repage loads a slice or an array as a paged array, or a paged array as a slice.
// The cells get memory of their own, since a paged array would not see a write through another reference.
func (l *Loader) repage(p *pair, to place, v wire.Value) {
	run := l.cellsOf(v)
	if run.isShared {
		l.misfit(v, p)
		return
	}
	if run.block != 0 && l.count(v, used) == 0 {
		l.noteCopied(v, run.block)
	}
	for _, ref := range run.refs {
		l.use(ref)
	}
	cells := l.loadCells(p.cells, v, run, to.holder.nearestForm())
	if p.own.Kind == wire.Slice {
		*mem.As[mem.Slice](to.at) = cells
		return
	}
	array, at := pointee(p.own), to.at
	if p.own.Kind == wire.Pointer {
		at = l.allocate(v, array, 1)
		*mem.As[mem.Ptr](to.at) = at
	}
	if l.err != nil {
		return
	}
	if err := array.Form.Load(at, mem.Of(&cells)); err != nil {
		l.fail(v, err)
	}
}

func (l *Loader) loadCells(p *pair, v wire.Value, run cellRun, h *holder) mem.Slice {
	if run.count == 0 {
		return mem.Slice{}
	}
	data := l.allocate(v, p.own, run.count)
	if data == nil {
		return mem.Slice{}
	}
	step := run.count
	if l.Blocks[run.block].Host != 0 && p.stored.Width > 0 { // its records may not lie side by side
		step = 1
	}
	for i := 0; i < run.count; i += step {
		at := mem.Add(data, i*p.own.Size)
		l.addSite(site{p, at, run.at(i), step, h})
		l.values(p, place{at: at, holder: h}, run.at(i), step)
	}
	return mem.Slice{Data: data, Len: run.count, Cap: run.count}
}

// cells compares a paged array with a slice or an array.
func (c *comparer) cells(p *pair, a, b wire.Value) {
	inA, inB := c.a.cellsOf(a), c.b.cellsOf(b)
	if inA.isShared || inB.isShared {
		c.expect(false, a, b, elsewhere)
		return
	}
	c.lengths(b, inA.count, inB.count)
	for i := range min(inA.count, inB.count) {
		c.value(p.cells, inA.at(i).At, inB.at(i).At)
	}
}
