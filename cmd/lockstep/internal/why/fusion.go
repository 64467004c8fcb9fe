package why

import (
	"cmp"
	"slices"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/edit"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/inject/spy"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/why/trace"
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
	l.step, c.plain, c.fusing = "turning fusion off", len(l.settled) == 0, true
	o := l.run(c.experiment)
	if o.Report == nil && c.check.From != nil { // a fresh process cannot load the checkpoint
		c.check = l.fromStart(s).check
		o = l.run(c.experiment)
	}
	if !o.agreed() {
		return nil
	}
	l.step = "listing fused products"
	products, t := l.fusedInScene(c, s)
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
	// Each try is a build, and the guilty product is most often among the first few.
	for n := 1; len(products) > n; n *= 4 {
		if diverges(products[:n]) {
			products = products[:n]
		}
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
	if found.stack, l.unfused = l.stackTo(c, t, products[0]), true; t != nil {
		found.chain = t.Chain(found.sites[0].File, found.sites[0].Line)
	}
	return found
}

// fusedInScene returns the products that either side fuses and that the scene may run. Those that the field depends on
// in its tick come first, the nearest first. The trace, which is of one run, may be nil.
func (l *lab) fusedInScene(c scene, s symptom) (products []build.Product, t *trace.Comparison) {
	l.source.traceValues(true)
	for _, side := range append([]build.Side{l.Reference}, c.sides...) {
		if v, _, _, err := l.variant(side, c.pinning(l.settled)); err == nil && side.Fuses {
			more, err := l.Workspace.Products(l.ctx, v)
			restoreLines(more, v.Rewritten)
			if products = append(products, more...); err != nil {
				l.warn("the fused products could not be listed: %v", err)
			}
		}
	}
	e := experiment{check: c.check, traced: true, config: spy.Config{Trace: true, Follow: true, Watch: s.Path, From: s.Tick, To: s.Tick}}
	e.check.Only = []report.Check{}
	o := l.run(e)
	var nearest []rewrite.Site
	if first, _ := o.traces(s.Finding); first != nil {
		t = trace.Compare(o.code, first, nil, s.Path)
		nearest = t.Nearest()
	}
	order := map[rewrite.Site]int{}
	for i, statement := range distinct(append(nearest, o.ran(rewrite.Statement)...)) {
		order[statement] = i + 1
	}
	byFile := map[string][]rewrite.Site{}
	for _, statement := range l.source.sites(true, rewrite.Statement) {
		byFile[statement.File] = append(byFile[statement.File], statement)
	}
	rank := map[*build.Product]int{}
	var kept []*build.Product
	for i := range products {
		if r, ran := rankOf(products[i], byFile, order); ran {
			rank[&products[i]], kept = r, append(kept, &products[i])
		}
	}
	slices.SortStableFunc(kept, func(a, b *build.Product) int { return cmp.Compare(rank[a], rank[b]) })
	var sorted []build.Product
	for _, p := range kept {
		sorted = append(sorted, *p)
	}
	return sorted, t
}

// restoreLines corrects the places in rewritten files, which the compiler lists without regard to line directives.
func restoreLines(products []build.Product, rewritten map[string][]byte) {
	lines := map[string]func(int) int{}
	for _, p := range products {
		for i, place := range p.Places {
			if source, ok := rewritten[place.File]; ok {
				if lines[place.File] == nil {
					lines[place.File] = edit.OriginalLines(source)
				}
				p.Places[i].Line = lines[place.File](place.Line)
			}
		}
	}
}

// rankOf returns the last in some order of the statements that a product is in.
// A place with no statement is at package level, or in code that is not traced, and may have run.
func rankOf(p build.Product, statements map[string][]rewrite.Site, order map[rewrite.Site]int) (rank int, ran bool) {
	for _, place := range p.Places {
		on := statementsOn(statements[place.File], place)
		if i := slices.IndexFunc(on, func(s rewrite.Site) bool { return order[s] > 0 }); i >= 0 {
			rank = max(rank, order[on[i]])
		} else if on != nil && len(order) > 0 {
			return 0, false
		}
	}
	return cmp.Or(rank, len(order)+1), true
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
func (l *lab) stackTo(c scene, t *trace.Comparison, p build.Product) (stack []report.Frame) {
	statements := l.source.sites(true, rewrite.Statement)
	for _, place := range slices.Backward(p.Places[1:]) {
		if on := statementsOn(statements, place); on != nil {
			stack = append(stack, report.Frame{Function: on[0].Function, File: place.File, Line: place.Line})
		}
	}
	if t != nil {
		if outer, _ := t.Stack(p.Places[0].File, p.Places[0].Line); outer != nil {
			return append(stack, outer...)
		}
	}
	return append(stack, l.stackAt(c, p.Places[0])...)
}
