package why

import (
	"cmp"
	"slices"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
)

// blameFusion has the compiler fuse fewer and fewer products. Tracing can itself stop a fusion,
// so the source is left as it is, unless an earlier fault has to be pinned.
func (l *lab) blameFusion(s symptom) *cause {
	c := l.scenes(s)[0]
	if !c.unfused || l.unfused || s.Check == reversedTies {
		return nil
	}
	l.step, c.plain = "turning fusion off", len(l.settled) == 0
	o := l.run(c.experiment)
	if o.Report == nil && c.check.From != nil { // a fresh process cannot load the checkpoint
		c.check = l.fromStart(s).check
		o = l.run(c.experiment)
	}
	if !o.agreed() {
		return nil
	}
	l.step = "listing fused products"
	products := l.fusedInScene(c)
	l.step = "letting fusion back"
	var alone outcome
	diverges := func(some []build.Product) bool {
		e := c.experiment
		e.fused, e.check.Illustrate = some, l.Request.Illustrate && len(some) == 1
		o := l.run(e)
		if o.diverged() {
			alone = o
		}
		return o.diverged()
	}
	if len(products) > 1 {
		products = smallest(products, diverges, diverges)
	}
	if len(products) == 0 || !alone.diverged() && !diverges(products) {
		return nil
	}
	found := &cause{confirmed: true, settled: true, alone: &alone.Findings[0]}
	for _, p := range products {
		place := l.innermost(p)
		found.sites = append(found.sites, rewrite.Site{Kind: rewrite.Arithmetic, Cause: hazard.FMA, File: place.File, Line: place.Line})
	}
	found.stack, l.unfused = l.stackTo(c, products[0]), true
	return found
}

// fusedInScene returns the products that either side fuses and that the scene may run, the earliest first.
func (l *lab) fusedInScene(c scene) (products []build.Product) {
	for _, side := range append([]build.Side{l.Reference}, c.sides...) {
		if v, _, err := l.variant(side, c.pinning(l.settled)); err == nil && side.Fuses {
			more, err := l.Workspace.Products(l.ctx, v)
			if products = append(products, more...); err != nil {
				l.warn("the fused products could not be listed: %v", err)
			}
		}
	}
	e := experiment{check: c.check, traced: true}
	e.check.Only, e.config.Trace = []report.Check{}, true
	order := map[rewrite.Site]int{}
	for i, statement := range l.run(e).ran(rewrite.Statement) {
		order[statement] = i + 1
	}
	statements := l.source.sites(true, rewrite.Statement)
	// A place with no statement is at package level, or in code that is not traced, and may have run.
	firstRun := func(p build.Product) (first int, ran bool) {
		for _, place := range p.Places {
			on := statementsOn(statements, place)
			i := slices.IndexFunc(on, func(s rewrite.Site) bool { return order[s] > 0 })
			if i >= 0 {
				first = max(first, order[on[i]])
			} else if on != nil && len(order) > 0 {
				return 0, false
			}
		}
		return first, true
	}
	type timed struct {
		product build.Product
		first   int
	}
	var kept []timed
	for _, p := range products {
		if first, ran := firstRun(p); ran {
			kept = append(kept, timed{p, first})
		}
	}
	slices.SortStableFunc(kept, func(a, b timed) int { return cmp.Compare(a.first, b.first) })
	products = nil
	for _, t := range kept {
		products = append(products, t.product)
	}
	return products
}

// innermost returns the sum's own line, or the nearest call if that is in code which the user cannot change.
func (l *lab) innermost(p build.Product) build.Place {
	for _, place := range slices.Backward(p.Places) {
		if l.source.has(place.File) {
			return place
		}
	}
	return p.Places[0]
}

// stackTo goes by way of the outermost call, since a small function is fused at some of its calls and not at others.
func (l *lab) stackTo(c scene, p build.Product) (stack []report.Frame) {
	statements := l.source.sites(true, rewrite.Statement)
	for _, place := range slices.Backward(p.Places[1:]) {
		if on := statementsOn(statements, place); on != nil {
			stack = append(stack, report.Frame{Function: on[0].Function, File: place.File, Line: place.Line})
		}
	}
	return append(stack, l.stackAt(c, p.Places[0])...)
}
