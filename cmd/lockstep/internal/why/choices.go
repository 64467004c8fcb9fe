package why

import (
	"slices"
	"strings"
	"time"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/internal/hazard"
)

// A choice is a site whose pin picks one of the things that may happen there anyway, such as one order of a map.
// No set of such pins can break a correct game. The other hazards are readings: a pinned clock or address is made up,
// and does not fit those that are left as they are.
func isReading(s rewrite.Site) bool {
	switch s.Cause {
	case hazard.Clock, hazard.Address, hazard.Environment:
		return s.Kind == rewrite.Hazard || s.Kind == rewrite.Drastic
	}
	return s.Kind == rewrite.Drastic || s.Kind == rewrite.Hazard && strings.HasPrefix(s.Callee, "hash/maphash.")
}

// choices leaves arithmetic as it is within one build, where it cannot differ and pinning would change the match.
func (s *source) choices(e experiment) []rewrite.Site {
	kinds := []rewrite.Kind{rewrite.Hazard}
	if len(e.sides) > 0 {
		kinds = append(kinds, rewrite.Arithmetic)
	}
	return slices.DeleteFunc(s.sites(false, kinds...), isReading)
}

const setSearchTime = 15 * time.Second

// blameChoice is for a symptom that ends with all choices pinned. It lets back those that ran,
// until it has a smallest set that brings a symptom back.
func (l *lab) blameChoice(c scene, all, ran []rewrite.Site) *cause {
	l.step = "letting choices back"
	test := func(e experiment) func([]rewrite.Site) bool {
		return func(set []rewrite.Site) bool {
			e := e.pinning(without(all, set))
			// Twice, or a rare fault that cannot be pinned could be put down to whatever was let back at the time.
			return l.run(e).diverged() && (c.steady || l.run(e).diverged())
		}
	}
	// If no one choice brings it back, the pins may only have changed the timing, and looking for a set is not worth long.
	var deadline time.Time
	sure := func(set []rewrite.Site) bool {
		shows := (deadline.IsZero() || time.Now().Before(deadline)) && test(c.thorough())(set)
		if deadline.IsZero() {
			deadline = time.Now().Add(setSearchTime)
		}
		return shows
	}
	suspects := smallest(without(distinct(ran), l.settled), test(c.experiment), sure)
	if len(suspects) == 0 {
		return nil
	}
	l.step = "confirming"
	c.experiment = c.pinning(without(all, suspects))
	e := c.thorough()
	e.focus, e.check.Illustrate = suspects[:1], l.Request.Illustrate
	alone := l.run(e)
	// A search that was cut short may leave sites that have no part in it.
	isUnsure := len(suspects) > 1 && !time.Now().Before(deadline)
	if isUnsure || !alone.diverged() || !l.run(c.thorough().pinning(suspects)).agreed() {
		return nil
	}
	found := &cause{confirmed: true, settled: true, alone: &alone.Findings[0], stack: alone.stackBy(alone.Findings[0].Tick)}
	found.sites = withGoStatement(withoutSharedDraws(suspects), alone.ran(rewrite.Hazard))
	if suspects[0].Callee == poolGet {
		found.sites = l.withEarlyPut(c, suspects, alone.ran(rewrite.Put))
	}
	l.follow(c, alone, false).annotate(found)
	// One end of a channel is no use without the others, and one edit mends every function of package math.
	l.settled = append(l.settled, slices.DeleteFunc(all, func(s rewrite.Site) bool {
		return !slices.Contains(suspects, s) && (s.Cause != suspects[0].Cause || s.Cause != hazard.MathFunc && s.Cause != hazard.Goroutine)
	})...)
	return found
}

const poolGet, poolPut = "sync.Pool.Get", "sync.Pool.Put"

// withEarlyPut tells what is wrong with a pool. If clearing its objects does not help, one is in use after its Put.
func (l *lab) withEarlyPut(c scene, gets, noted []rewrite.Site) []rewrite.Site {
	e := c.thorough().pinning(gets)
	if e.config.Scrub = true; !l.run(e).diverged() {
		return gets
	}
	pool := strings.TrimSuffix(gets[0].Subject, ".Get")
	puts := slices.DeleteFunc(noted, func(s rewrite.Site) bool { return s.Callee != poolPut })
	if same := slices.DeleteFunc(slices.Clone(puts), func(s rewrite.Site) bool { return s.Subject != pool }); len(same) > 0 {
		puts = same
	}
	// Pinned, a Put drops its object. The one that ends the symptom so is too early.
	cures := func(set []rewrite.Site) bool { return l.run(c.thorough().pinning(set)).agreed() }
	if len(puts) == 0 || !cures(puts) {
		return gets
	}
	puts = smallest(puts, cures, cures)
	for i := range puts {
		puts[i].Cause = gets[0].Cause
	}
	return append(puts, gets...)
}

// withoutSharedDraws drops the draws from a set that has goroutines too. They did no harm with those pinned,
// and had to be let back only because their own pin needs the goroutines in order.
func withoutSharedDraws(guilty []rewrite.Site) []rewrite.Site {
	isScheduled := slices.ContainsFunc(guilty, isScheduling)
	return slices.DeleteFunc(slices.Clone(guilty), func(s rewrite.Site) bool { return isScheduled && s.Cause == hazard.GlobalRand })
}

// withGoStatement puts first the statement that starts the goroutines, if a channel is to blame and that is plain to see.
func withGoStatement(guilty, ran []rewrite.Site) []rewrite.Site {
	if guilty[0].Callee != rewrite.ChannelCallee {
		return guilty
	}
	starts := slices.DeleteFunc(ran, func(s rewrite.Site) bool { return s.Cause != hazard.Goroutine || s.Callee == rewrite.ChannelCallee })
	near := slices.DeleteFunc(slices.Clone(starts), func(s rewrite.Site) bool { return s.File != guilty[0].File || s.Function != guilty[0].Function })
	if len(near) > 0 {
		starts = near
	}
	if len(starts) != 1 {
		return guilty
	}
	return append(starts, without(guilty, starts)...)
}
