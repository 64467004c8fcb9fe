package why

import (
	"errors"
	"slices"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
)

var (
	errNotShown   = errors.New("the symptom did not show")
	errNotAHazard = errors.New("the symptom shows with every hazard pinned")
)

// hazardKinds leaves arithmetic as it is within one build, where it cannot differ and pinning would change the match.
func hazardKinds(e experiment) []rewrite.Kind {
	if len(e.sides) > 0 {
		return []rewrite.Kind{rewrite.Hazard, rewrite.Arithmetic}
	}
	return []rewrite.Kind{rewrite.Hazard}
}

// A clock that is pinned and one that is not disagree by hours, which could make a harmless stopwatch look guilty.
// So clocks are let back all together, then by file, then by function, and only then one by one.
var clockGroupings = []func(rewrite.Site) rewrite.Site{
	func(rewrite.Site) rewrite.Site { return rewrite.Site{} },
	func(s rewrite.Site) rewrite.Site { return rewrite.Site{File: s.File} },
	func(s rewrite.Site) rewrite.Site { return rewrite.Site{File: s.File, Function: s.Function} },
	func(s rewrite.Site) rewrite.Site { return s },
}

// blameHazard pins every hazard, and lets them back until it has a smallest set that brings the symptom back.
func (l *lab) blameHazard(c scene) (*cause, error) {
	live := l.calibrate(&c)
	if !live.diverged() {
		return nil, errNotShown
	}
	l.step = "pinning every hazard"
	kinds := hazardKinds(c.experiment)
	all := l.source.sites(false, kinds...)
	pinned := l.run(c.thorough().pinning(all))
	// Pinning would set off a harmless timeout, for one, so these are tried only when nothing else helps.
	if !pinned.agreed() && len(live.ran(rewrite.Drastic)) > 0 {
		kinds = append(kinds, rewrite.Drastic)
		all = l.source.sites(false, kinds...)
		pinned = l.run(c.thorough().pinning(all))
	}
	if !pinned.agreed() {
		return nil, errNotAHazard
	}
	l.step = "letting hazards back"
	suspects := live.ran(kinds...)
	suspects = without(append(suspects, without(pinned.ran(kinds...), suspects)...), l.settled)
	test := func(e experiment) func([][]rewrite.Site) bool {
		return func(set [][]rewrite.Site) bool {
			e := e.pinning(without(all, slices.Concat(set...)))
			// Twice, or a rare fault that cannot be pinned could be put down to whatever was let back at the time.
			return l.run(e).diverged() && (c.steady || l.run(e).diverged())
		}
	}
	for _, grouping := range clockGroupings {
		units := groups(suspects, func(s rewrite.Site) rewrite.Site {
			if s.Cause == hazard.Clock {
				return grouping(s)
			}
			return s
		})
		suspects = slices.Concat(smallest(units, test(c.experiment), test(c.thorough()))...)
		if !slices.ContainsFunc(suspects, isClock) {
			break
		}
	}
	if len(suspects) == 0 {
		return nil, errNotShown
	}
	l.step = "confirming"
	e := c.thorough().pinning(without(all, suspects))
	e.focus, e.check.Illustrate = suspects[:1], l.Request.Illustrate
	alone := l.run(e)
	if !alone.diverged() {
		return nil, errNotShown
	}
	if !c.steady && !l.run(c.thorough().pinning(all)).agreed() {
		return nil, errNotAHazard
	}
	// One reading of a clock, or one end of a channel, is no use without the others.
	// One edit mends every function of package math.
	l.settled = append(l.settled, slices.DeleteFunc(all, func(s rewrite.Site) bool {
		return !slices.Contains(suspects, s) && (s.Cause != suspects[0].Cause || s.Cause != hazard.Clock && s.Cause != hazard.MathFunc && s.Cause != hazard.Goroutine)
	})...)
	suspects = withGoStatement(suspects, live.ran(rewrite.Hazard))
	return &cause{sites: suspects, confirmed: true, settled: true, alone: &alone.Findings[0], stack: alone.stackBy(alone.Findings[0].Tick)}, nil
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

func isClock(s rewrite.Site) bool { return s.Cause == hazard.Clock }

// stackBy returns the calls that led to the site in focus, the last time that it ran by a tick.
func (o outcome) stackBy(tick int64) (stack []report.Frame) {
	latest := int64(-1)
	for _, log := range o.logs {
		for _, visit := range log.Visits {
			if visit.Tick > tick && stack != nil || visit.Tick <= latest {
				continue
			}
			stack = slices.Clone(visit.Stack)
			if visit.Tick <= tick {
				latest = visit.Tick
			}
		}
	}
	return report.GameFrames(stack)
}

// stackAt plays a scene once more, for the calls that lead to a line.
func (l *lab) stackAt(c scene, place build.Place) []report.Frame {
	l.step = "taking the call stack"
	e := experiment{check: c.check, traced: true, focus: statementsOn(l.source.sites(true, rewrite.Statement), place)}
	if e.focus == nil {
		return nil
	}
	e.check.Only, e.check.Repeats, e.config.Trace = []report.Check{}, 1, true
	return l.run(e).stackBy(c.check.Ticks)
}
