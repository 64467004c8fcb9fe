package link

import (
	"slices"

	"github.com/lockstep/lockstep/internal/vet/flow"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// point is a step that takes effect from some operation of its function on.
type point struct {
	*flow.Step
	from int
}

// order tells whether any of some points always runs before a step, within one call of a hook.
type order struct {
	points  map[*flow.Instance][]point
	covered map[*flow.Instance]bool // by all its callers
	inNew   bool                    // New always runs one, and that lasts
}

func newOrder(points []point, lasts bool) *order {
	o := &order{points: map[*flow.Instance][]point{}, covered: map[*flow.Instance]bool{}}
	lifted := map[*flow.Instance]bool{}
	for ; len(points) > 0; points = points[1:] {
		p := points[0]
		if o.points[p.Instance] = append(o.points[p.Instance], p); p.Op.Guard != 0 || lifted[p.Instance] {
			continue
		}
		// To call a function that always runs it is as good.
		lifted[p.Instance], o.inNew = true, o.inNew || lasts && p.Phase == flow.Making && len(p.Callers) == 0
		for _, call := range p.Callers {
			points = append(points, point{call, call.Index + 1})
		}
	}
	return o
}

func (o *order) precedesAll(reads []*flow.Edge) bool {
	return !slices.ContainsFunc(reads, func(e *flow.Edge) bool { return !o.precedes(e.Step) })
}

func (o *order) precedes(s *flow.Step) bool {
	if o.inNew && s.Phase == flow.Stepping || slices.ContainsFunc(o.points[s.Instance], func(p point) bool {
		return p.from <= s.Index && isUnder(s.Code, s.Op.Guard, p.Op.Guard)
	}) {
		return true
	}
	covered, known := o.covered[s.Instance]
	if !known {
		o.covered[s.Instance] = true // a recursive call adds no new way in
		covered = len(s.Callers) > 0 && !slices.ContainsFunc(s.Callers, func(call *flow.Step) bool { return !o.precedes(call) })
		o.covered[s.Instance] = covered
	}
	return covered
}

// isUnder reports whether one guard of a function is another, or lies within it.
func isUnder(code *summary.Code, inner, outer summary.Value) bool {
	for _, op := range slices.Backward(code.Ops) {
		if inner != outer && op.Kind == summary.Branch && op.To == inner {
			inner = op.Guard
		}
	}
	return inner == outer
}
