package why

import (
	"slices"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// blameMemory looks for something that the simulation remembers outside its state. Here the search runs the other
// way: the cause is a smallest set of variables and fields that ends the symptom once it is made part of the state.
func (l *lab) blameMemory(s symptom, c scene) *cause {
	if c.check.From != nil {
		c = l.fromStart(s)
	}
	c.experiment = c.pinning(l.source.sites(false, hazardKinds(c.experiment)...))
	shown := l.calibrate(&c)
	if !shown.diverged() {
		return nil
	}
	l.step = "adding to the state"
	suspects := slices.Concat(l.source.sites(false, rewrite.Variable), shown.ran(rewrite.Closure, rewrite.Queue))
	if slices.Contains(c.check.Only, report.Presentation) {
		suspects = append(shown.ran(rewrite.DrawWrite), suspects...)
	}
	suspects = without(suspects, l.settled)
	cure := l.findCure(c, suspects)
	// Each try of a skipped field takes a new build, so they come last.
	if skips := without(l.source.sites(false, rewrite.Skip), l.settled); cure == nil && (s.Check == report.Rollback || s.Check == report.SaveLoad) {
		if cure = l.findCure(c, skips); cure == nil && len(skips) > 0 && len(suspects) > 0 {
			cure = l.findCure(c, slices.Concat(skips, suspects))
		}
	}
	if cure == nil {
		return nil
	}
	cure = smallest(cure,
		func(set []rewrite.Site) bool { return l.run(c.pinning(set)).agreed() },
		func(set []rewrite.Site) bool { return l.run(c.thorough().pinning(set)).agreed() })
	l.step = "confirming"
	e := c.thorough().pinning(cure)
	e.focus = ofKinds(cure[:1], rewrite.DrawWrite)
	cured := l.run(e)
	if !cured.agreed() {
		return nil
	}
	found := &cause{sites: cure, confirmed: true, settled: true, alone: &shown.Findings[0], stack: cured.stackBy(s.Tick)}
	if found.stack == nil {
		found.stack = l.stackAt(c, build.Place{File: cure[0].File, Line: cure[0].Line})
	}
	l.settled = append(l.settled, cure...)
	// A helper that Step uses too is not at fault, but the drawing that calls it.
	isDrawing := func(f report.Frame) bool { return l.source.has(f.File) && !l.source.simulates(f.File, f.Line) }
	if i := slices.IndexFunc(found.stack, isDrawing); i > 0 && cure[0].Kind == rewrite.DrawWrite {
		found.sites = slices.Clone(cure)
		found.sites[0].File, found.sites[0].Line = found.stack[i].File, found.stack[i].Line
	}
	return found
}

// findCure returns some of the suspects that end the symptom together, or nil.
// One of them may be something that a state cannot hold, and spoil the experiment for the rest.
func (l *lab) findCure(c scene, suspects []rewrite.Site) []rewrite.Site {
	if len(suspects) == 0 {
		return nil
	}
	switch o := l.run(c.thorough().pinning(suspects)); {
	case o.agreed():
		return suspects
	case len(suspects) == 1 || o.diverged() && o.Findings[0].Path != "":
		return nil
	}
	first, second := halves(suspects)
	if cure := l.findCure(c, first); cure != nil {
		return cure
	}
	return l.findCure(c, second)
}
