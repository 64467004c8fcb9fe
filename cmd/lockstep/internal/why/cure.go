package why

import (
	"fmt"
	"slices"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/why/trace"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
)

// cureSearch looks for a smallest set of sites that ends a symptom once it is pinned. It starts from a control
// with none of them pinned, so a pin that makes a difference of its own is never blamed.
type cureSearch struct {
	*lab
	scene
	followed
	control outcome
	// kept are the sets that did not help and broke nothing. Two faults in one tick need one of them each.
	kept  [][]rewrite.Site
	tried map[string]bool
}

// blameEntry tries first what the trace points to, then whatever ran, and last the values of the first run.
// Those can hide a fault that lies further back, which a pin there would have mended.
func (l *lab) blameEntry(s symptom, c scene, control outcome) *cause {
	search := &cureSearch{lab: l, scene: c, followed: l.follow(c, control, true), control: control, tried: map[string]bool{}}
	if c.check.From != nil && !search.isAtHand() {
		// A save leaves out just what is looked for.
		start := l.fromStart(s)
		start.pinned = c.pinned
		if control = l.calibrate(&start); control.diverged() {
			return l.blameEntry(s, start, control)
		}
	}
	// In memory that two runs share, a given value can end the difference by keeping the second run from its write.
	ways := []func() []rewrite.Site{search.traced, search.readings, search.memory}
	if s.Shared == "" {
		ways = append(ways, search.given, search.combined)
	}
	for _, find := range ways {
		if found := search.confirm(find()); found != nil {
			return found
		}
	}
	if s.Shared != "" { // that is known, and what the trace leads to would be a guess
		return nil
	}
	return search.inferred()
}

// isAtHand reports whether the difference enters in the traced tick, and not from memory.
func (s *cureSearch) isAtHand() bool {
	entries := s.onTheWay()
	return len(entries) > 0 && entries[0].How != trace.Read && entries[0].How != trace.Resumed
}

func (s *cureSearch) cures(set []rewrite.Site) bool { return s.run(s.pinning(set)).agreed() }

func (s *cureSearch) surelyCures(set []rewrite.Site) bool {
	return s.run(s.thorough().pinning(set)).agreed()
}

// try returns a smallest part of a set that cures, or nil. isIntact is false if the set stopped or skipped something.
func (s *cureSearch) try(set []rewrite.Site) (cure []rewrite.Site, isIntact bool) {
	key := fmt.Sprint(set)
	if set = without(distinct(set), s.settled); len(set) == 0 || s.tried[key] {
		return nil, true
	}
	s.tried[key] = true
	o := s.run(s.thorough().pinning(set))
	if !o.agreed() {
		isIntact = o.diverged() && (o.Findings[0].Path == "") == (s.control.Findings[0].Path == "")
		return nil, isIntact
	}
	// Readings in one function are likely to be compared with each other.
	byFunction := func(sets [][]rewrite.Site, test func([]rewrite.Site) bool) bool { return test(slices.Concat(sets...)) }
	set = slices.Concat(smallest(groups(set, functionOfReading),
		func(sets [][]rewrite.Site) bool { return byFunction(sets, s.cures) },
		func(sets [][]rewrite.Site) bool { return byFunction(sets, s.surelyCures) })...)
	if slices.ContainsFunc(set, isReading) {
		if set = smallest(set, s.cures, s.surelyCures); !s.keepsMatch(set) {
			return nil, false
		}
	}
	return set, true
}

func functionOfReading(s rewrite.Site) rewrite.Site {
	if isReading(s) {
		return rewrite.Site{Cause: s.Cause, File: s.File, Function: s.Function}
	}
	return s
}

// keepsMatch reports whether the match up to the symptom is the same with some pins. A made-up reading may break the
// game in a way that two runs agree on, and so keep it from ever reaching the fault.
func (s *cureSearch) keepsMatch(set []rewrite.Site) bool {
	e := experiment{check: s.check, pinned: s.pinned}
	e.check.Ticks, e.check.Only, e.check.Repeats = s.control.Findings[0].Tick-1, []report.Check{}, 1
	if e.check.Ticks < 1 || e.check.From != nil && e.check.Ticks <= e.check.From.Tick {
		return true
	}
	before := s.run(e)
	if !before.agreed() {
		return true // the fault can come sooner, so there is no one match to keep
	}
	after := s.run(e.pinning(set))
	return after.agreed() && after.Checksum == before.Checksum
}

// first returns the cure in the first of some sets that has one.
func (s *cureSearch) first(sets ...[]rewrite.Site) []rewrite.Site {
	for _, set := range sets {
		cure, isIntact := s.try(set)
		if cure != nil {
			return cure
		} else if isIntact && len(set) > 0 {
			s.kept = append(s.kept, set)
		}
	}
	return nil
}

const (
	maxTracedEntries = 6
	maxTracedMemory  = 4
)

// traced tries the readings and the memory at each place where the difference entered.
func (s *cureSearch) traced() []rewrite.Site {
	s.step = "trying what the trace shows"
	entries := s.onTheWay()
	for _, entry := range entries[:min(len(entries), maxTracedEntries)] {
		sets := [][]rewrite.Site{s.readingsAt(entry)}
		if entry.How != trace.Computed && entry.How != trace.Resumed && entry.Site.Kind != rewrite.Call || entry.How == trace.Read || entry.Traits.Has(rewrite.Opaque) {
			sets = append(sets, s.memoryAt(entry)...)
		}
		if cure := s.first(sets...); cure != nil {
			return cure
		}
	}
	return nil
}

func (s *cureSearch) ranReadings() []rewrite.Site {
	return slices.DeleteFunc(s.control.ran(rewrite.Hazard, rewrite.Drastic), func(site rewrite.Site) bool { return !isReading(site) })
}

// readingsAt returns the readings on an entry's line, with those like them in its function.
func (s *cureSearch) readingsAt(entry trace.Entry) []rewrite.Site {
	ran := s.ranReadings()
	i := slices.IndexFunc(ran, func(site rewrite.Site) bool { return site.File == entry.Site.File && site.Line == entry.Site.Line })
	if i < 0 {
		return nil
	}
	there := ran[i]
	return slices.DeleteFunc(ran, func(site rewrite.Site) bool { return functionOfReading(site) != functionOfReading(there) })
}

// readings tries each kind of reading by itself, and drastic pins last: one would set off a harmless timeout.
func (s *cureSearch) readings() []rewrite.Site {
	s.step = "pinning clocks, addresses and the machine"
	ran := s.ranReadings()
	kinds := groups(ofKinds(ran, rewrite.Hazard), func(site rewrite.Site) hazard.Cause { return site.Cause })
	if cure := s.first(kinds...); cure != nil {
		return cure
	}
	if drastic := ofKinds(ran, rewrite.Drastic); len(drastic) > 0 {
		cure, _ := s.try(slices.DeleteFunc(ran, func(site rewrite.Site) bool { return site.Cause == hazard.Address }))
		return cure
	}
	return nil
}

const maxGiven = 12

// given gives the other run what the first one got, at the earliest place where that helps.
func (s *cureSearch) given() []rewrite.Site {
	s.step = "giving one run the other's values"
	sets := groups(s.sources[:min(len(s.sources), maxGiven)], func(site rewrite.Site) rewrite.Site { return site })
	var onTheWay []rewrite.Site
	for _, entry := range s.entries {
		if s.canBeGiven(entry) && entry.OnTheWay {
			onTheWay = append(onTheWay, entry.Site)
		}
		// One that is not on the way may be there by an edge that the trace missed, if it is earlier.
		if s.canBeGiven(entry) && len(sets) < 2*maxGiven && (entry.OnTheWay || len(onTheWay) == 0) {
			sets = append(sets, []rewrite.Site{entry.Site})
		}
	}
	for _, set := range append(sets, s.sources, onTheWay) {
		if cure, _ := s.try(set); cure != nil {
			return cure
		}
	}
	return nil
}

// canBeGiven leaves out an operation on one CPU. Its operands must have differed, in a way that the trace cannot see.
func (s *cureSearch) canBeGiven(entry trace.Entry) bool {
	return (entry.Site.Kind == rewrite.Value || entry.Site.Kind == rewrite.Call) && (entry.How != trace.Computed || len(s.sides) > 0)
}

// combined is for two faults that both show by the symptom's tick.
func (s *cureSearch) combined() []rewrite.Site {
	s.step = "trying several at once"
	var light []rewrite.Site
	for _, set := range s.kept {
		if set[0].Cause != hazard.Address {
			light = append(light, set...)
		}
	}
	for _, set := range [][]rewrite.Site{light, slices.Concat(light, s.sources), slices.Concat(slices.Concat(s.kept...), s.sources)} {
		if cure, _ := s.try(set); cure != nil {
			return cure
		}
	}
	return nil
}
