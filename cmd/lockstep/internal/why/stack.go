package why

import (
	"slices"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/internal/harness/report"
)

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
