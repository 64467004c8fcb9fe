package why

import (
	"regexp"
	"slices"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/why/trace"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// The simulation may remember something outside its state. The cure for that is to make it part of the state.

// remembered returns the sites that can be made so without a new build.
func (s *cureSearch) remembered() []rewrite.Site {
	sites := slices.Concat(s.source.sites(false, rewrite.Variable), s.control.ran(rewrite.Closure, rewrite.Queue))
	if slices.Contains(s.check.Only, report.Presentation) {
		sites = append(s.control.ran(rewrite.DrawWrite), sites...)
	}
	return without(sites, s.settled)
}

// skipped returns the fields that a restore or a load leaves out. Each try of them takes a new build.
func (s *cureSearch) skipped() []rewrite.Site {
	if check := s.control.Findings[0].Check; check != report.Rollback && check != report.SaveLoad {
		return nil
	}
	return without(s.source.sites(false, rewrite.Skip), s.settled)
}

var identifier = regexp.MustCompile(`[\pL_][\pL\pN_]*`)

// memoryAt returns sets of the sites that have the names by which an entry got its value, the likeliest first.
func (s *cureSearch) memoryAt(entry trace.Entry) (sets [][]rewrite.Site) {
	all := slices.Concat(s.remembered(), s.skipped())
	for _, location := range entry.Memory {
		named := slices.DeleteFunc(slices.Clone(all), func(site rewrite.Site) bool {
			isOfScope := (site.Kind == rewrite.Variable) == (location.Scope == rewrite.Global) || site.Kind == rewrite.DrawWrite
			return !isOfScope || !slices.Contains(identifier.FindAllString(site.Subject, -1), location.Name)
		})
		sets = append(sets, groups(named, func(site rewrite.Site) rewrite.Kind { return site.Kind })...)
	}
	return sets[:min(len(sets), maxTracedMemory)]
}

// memory tries all of it.
func (s *cureSearch) memory() []rewrite.Site {
	s.step = "adding to the state"
	if entries := s.onTheWay(); len(entries) > 0 && entries[0].How == trace.Resumed {
		return nil
	}
	tries := maxHalvings
	if cure := s.findCure(s.remembered(), &tries); cure != nil {
		return cure
	}
	tries = maxSkipBuilds
	return s.findCure(s.skipped(), &tries)
}

const (
	maxHalvings   = 24
	maxSkipBuilds = 5
)

// findCure goes on by halves if one of the suspects is something that a state cannot hold, and spoils the experiment.
func (s *cureSearch) findCure(suspects []rewrite.Site, tries *int) []rewrite.Site {
	if *tries--; len(suspects) == 0 || *tries < 0 {
		return nil
	}
	cure, isIntact := s.try(suspects)
	if isIntact && cure == nil {
		s.kept = append(s.kept, suspects)
	}
	if isIntact || len(suspects) == 1 {
		return cure
	}
	first, second := halves(suspects)
	if cure := s.findCure(first, tries); cure != nil {
		return cure
	}
	return s.findCure(second, tries)
}

// blameDrawing moves the blame from a helper that Step uses too, to the drawing that calls it.
func (l *lab) blameDrawing(found *cause) {
	isDrawing := func(f report.Frame) bool { return l.source.has(f.File) && !l.source.simulates(f.File, f.Line) }
	if i := slices.IndexFunc(found.stack, isDrawing); i > 0 && found.sites[0].Kind == rewrite.DrawWrite {
		found.sites[0].File, found.sites[0].Line = found.stack[i].File, found.stack[i].Line
	}
}
