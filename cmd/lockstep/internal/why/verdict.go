package why

import (
	"slices"
	"strings"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/why/trace"
	"github.com/lockstep/lockstep/internal/hazard"
)

// confirm blames the first fault in a cure, with the others pinned, if the symptom comes and goes with it.
func (s *cureSearch) confirm(cure []rewrite.Site) *cause {
	if cure == nil {
		return nil
	}
	s.step = "confirming"
	guilty := slices.DeleteFunc(slices.Clone(cure), func(site rewrite.Site) bool { return !isPartOf(site, cure[0]) })
	c := s.scene
	c.experiment = c.pinning(without(cure, guilty))
	e := c.thorough()
	e.focus, e.check.Illustrate = guilty[:1], s.Request.Illustrate
	alone := s.run(e)
	e.check.Illustrate = false
	if !alone.diverged() || !s.run(e.pinning(guilty)).agreed() || !c.steady && !s.run(e).diverged() {
		return nil
	}
	found := &cause{sites: guilty, confirmed: true, settled: true, alone: &alone.Findings[0], stack: alone.stackBy(alone.Findings[0].Tick)}
	t := s.followed
	if len(guilty) < len(cure) {
		t = s.follow(c, alone, false)
	}
	if i := slices.IndexFunc(t.entries, func(entry trace.Entry) bool { return entry.Site == guilty[0] }); i >= 0 {
		found.entry = &t.entries[i]
	}
	found.sites = slices.Concat([]rewrite.Site{s.placeOf(guilty[0], found.entry)}, guilty[1:])
	if t.annotate(found); found.stack == nil {
		found.stack = s.stackAt(c, build.Place{File: found.sites[0].File, Line: found.sites[0].Line})
	}
	s.blameDrawing(found)
	s.settled = append(s.settled, s.alike(guilty)...)
	return found
}

// isPartOf reports whether two sites of a cure are one fault, as two readings of a clock are.
func isPartOf(site, first rewrite.Site) bool {
	return site == first || isReading(first) && isReading(site) && site.Cause == first.Cause ||
		site.Kind >= rewrite.Value && site.Kind == first.Kind && site.File == first.File && site.Function == first.Function
}

// alike adds to the sites of a fault those that would only show it again.
func (s *cureSearch) alike(guilty []rewrite.Site) []rewrite.Site {
	all := slices.Clone(guilty)
	for _, site := range s.source.sites(false, rewrite.Hazard) {
		if site.Cause == hazard.Clock && slices.ContainsFunc(guilty, func(g rewrite.Site) bool { return functionOfReading(g) == functionOfReading(site) }) {
			all = append(all, site)
		}
	}
	if guilty[0].Kind == rewrite.Value {
		for _, site := range s.source.sites(true, rewrite.Value) {
			if site.Subject == guilty[0].Subject && site.File == guilty[0].File && strings.ContainsAny(site.Subject, ".(") {
				all = append(all, site)
			}
		}
	}
	return all
}

// placeOf puts a traced site on the line where its difference entered, as the hazard that is there if one is.
func (s *cureSearch) placeOf(site rewrite.Site, entry *trace.Entry) rewrite.Site {
	if site.Kind < rewrite.Statement {
		return site
	}
	if entry != nil && (entry.Traits.Has(rewrite.Parameter) || entry.How == trace.Resumed || entry.How == trace.Scheduled) {
		site.File, site.Line, site.Function = entry.Statement.File, entry.Statement.Line, entry.Statement.Function
	}
	if entry != nil && (entry.How == trace.Read || entry.How == trace.Resumed) {
		return site
	}
	for _, known := range s.control.ran(rewrite.Hazard, rewrite.Drastic, rewrite.Unpinnable) {
		isThere := known.File == site.File && known.Line == site.Line && (site.Kind != rewrite.Call || known.Callee == site.Callee)
		if isThere && known.Cause != hazard.SideEffect && !slices.Contains(s.pinned, known) {
			return known
		}
	}
	return site
}

// inferred names the first place where the difference entered, when no experiment could confirm one.
func (s *cureSearch) inferred() *cause {
	entries := slices.DeleteFunc(s.onTheWay(), func(e trace.Entry) bool { return e.How == trace.Computed && len(s.sides) == 0 })
	if len(entries) == 0 {
		return nil
	}
	// Addresses differ in many correct games.
	i := max(0, slices.IndexFunc(entries, func(e trace.Entry) bool { return s.placeOf(e.Site, &e).Cause != hazard.Address }))
	site := s.placeOf(entries[i].Site, &entries[i])
	if entries[i].How == trace.Scheduled && site.Cause == "" {
		return nil
	}
	found := &cause{sites: []rewrite.Site{site}, entry: &entries[i], alone: &s.control.Findings[0]}
	s.annotate(found)
	return found
}
