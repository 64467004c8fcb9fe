// Package why traces a divergence to a line of source, by experiment.
//
// The game is rebuilt with each hazard as a site that can be pinned to one answer. If pinning them all ends the
// divergence, a smallest set that brings it back is the cause. A hazard that merely ran first is never in that set.
package why

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// Case is a game and the comparisons to make.
type Case struct {
	Workspace *build.Workspace
	Request   job.Check
	Timeout   time.Duration
	// Reference is the build that Request.Self runs, and Sides are those of Request.Peers.
	Reference build.Side
	Sides     []build.Side
	// ReverseTies adds a comparison with a run in which every unstable sort orders its ties the other way.
	ReverseTies bool
	Progress    func(format string, args ...any)
}

const (
	maxFaults = 3
	// Once a fault is found, the search for others covers this many ticks.
	followUpTicks = 2000
	// A match that passes is played again, for a fault that shows only in some runs.
	rareRepeats = 200
	rareTime    = 5 * time.Second
)

// Explain replaces the findings of a check with their causes, the earliest first.
// The checkpoint, which may be nil, is from shortly before the first of them.
func Explain(ctx context.Context, c Case, r *report.Report, checkpoint *job.Checkpoint) error {
	if slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Check == report.Outside }) {
		return nil // these have their lines already, and stand alone
	}
	l := newLab(ctx, c)
	latest := outcome{Report: r, checkpoint: checkpoint}
	if r.Finish(); len(r.Findings) == 0 {
		latest = l.lookHarder(r)
	}
	var causes []*cause
	for pending := slices.Clone(latest.Findings); len(pending) > 0 && ctx.Err() == nil; {
		if len(causes) == maxFaults {
			r.Warn(fmt.Sprintf("the search stopped at %d faults, and the game still differs; mend these and run it again", maxFaults))
			break
		}
		found := l.explain(symptom{pending[0], latest.checkpoint})
		causes, latest.checkpoint = append(causes, found), nil
		if !found.settled {
			l.givenUp, pending = append(l.givenUp, pending[0].Check), pending[1:]
			continue
		}
		next := l.followUp(r, found.seen.Seed)
		if next.Report == nil {
			break
		}
		pending, r.Skipped = next.Findings, l.withoutRerun(r.Skipped, next)
		// What was first seen may have been another fault's doing.
		if len(pending) > 0 && found.alone != nil && pending[0].Tick <= found.alone.Tick && pending[0].Check == found.alone.Check {
			found.seen = *found.alone
		}
	}
	r.Findings = nil
	for _, found := range causes {
		f := l.describe(found)
		if !slices.ContainsFunc(r.Findings, func(old report.Finding) bool { return old.File == f.File && old.Line == f.Line && old.Cause == f.Cause }) {
			r.Findings = append(r.Findings, f)
		}
	}
	for _, warning := range l.warnings {
		r.Warn(warning)
	}
	return context.Cause(ctx)
}

// lookHarder tries what a check does not, on a game that has passed it.
func (l *lab) lookHarder(r *report.Report) outcome {
	l.step = "repeating the match"
	e := experiment{check: l.Request, plain: true}
	e.check.Only, e.check.Seeds, e.check.Repeats, e.check.For = []report.Check{}, 1, rareRepeats, rareTime
	o := l.run(e)
	if o.Report != nil {
		r.Runs += o.Runs
	}
	if !o.diverged() && l.ReverseTies {
		l.step = "reversing ties"
		e.plain, e.sides, e.check.Repeats = false, l.Sides[len(l.Sides)-1:], 1
		if o = l.run(e); o.Report == nil {
			r.Skip(reversedTies, o.problem)
		} else {
			r.Passed = append(r.Passed, reversedTies)
		}
	}
	if o.Report == nil {
		o.Report = r
	}
	return o
}

// followUp runs the checks again with the known causes pinned, since one fault hides those after it.
func (l *lab) followUp(first *report.Report, seed uint64) outcome {
	l.step = "looking for further faults"
	e := experiment{check: l.Request}
	e.check.Seed, e.check.Seeds, e.check.For, e.check.Ticks = seed, 1, 0, min(e.check.Ticks, followUpTicks)
	cleared := func(check report.Check) bool {
		if check == report.SaveLoad && len(ofKinds(l.settled, rewrite.Closure)) > 0 {
			return true // a snapshot can restore a callback's variables, but no save can
		}
		return slices.Contains(l.givenUp, check) || check != reversedTies && slices.Contains(first.Passed, check)
	}
	e.check.Only = slices.DeleteFunc(slices.Clone(report.Local), cleared)
	for _, side := range l.Sides {
		if !side.OtherSource && !cleared(side.Name) {
			e.sides = append(e.sides, side)
		}
	}
	o := l.run(e)
	if o.Report == nil {
		l.warn("no further faults were looked for: %s", o.problem)
	} else if e.check.Ticks < l.Request.Ticks {
		l.warn("further faults were looked for only in the first %d ticks", e.check.Ticks)
	}
	return o
}

// withoutRerun replaces the skips of the checks that a follow-up has run with its own.
func (l *lab) withoutRerun(skipped []report.Skip, followUp outcome) []report.Skip {
	kept := slices.DeleteFunc(slices.Clone(skipped), func(s report.Skip) bool {
		return slices.Contains(followUp.Passed, s.Check) || followUp.Failed(s.Check) || followUp.WasSkipped(s.Check)
	})
	return append(kept, followUp.Skipped...)
}

// symptom is a finding that is to be explained.
type symptom struct {
	report.Finding
	checkpoint *job.Checkpoint
}

// cause is the explanation of a symptom.
type cause struct {
	// sites act together, and the first is the one to blame. With none, the cause is not known.
	sites     []rewrite.Site
	confirmed bool
	settled   bool // later experiments are rid of it

	seen   report.Finding
	alone  *report.Finding // what it does with all else pinned
	stack  []report.Frame
	writes []report.Write
	// suspects ran, and cannot be tested.
	suspects []rewrite.Site
}

func (l *lab) explain(s symptom) *cause {
	found := l.investigate(s)
	found.seen = s.Finding
	return found
}

func (l *lab) investigate(s symptom) *cause {
	side, isCross := l.side(s.Check)
	if s.Path == "" && !isCross {
		return &cause{stack: s.Stack} // the game stopped, and its stack says where
	}
	if err := l.read(); err != nil {
		l.warn("no experiments could be run: %v", err)
		return &cause{}
	}
	if s.Culprit != "" || side.OtherSource {
		return l.blameWrite(s)
	}
	if found := l.blameFusion(s); found != nil {
		return found
	}
	for _, scene := range l.scenes(s) {
		found, err := l.blameHazard(scene)
		if errors.Is(err, errNotAHazard) {
			found = l.blameMemory(s, scene)
		}
		if found != nil {
			return found
		} else if errors.Is(err, errNotAHazard) {
			break
		}
	}
	return l.blameWrite(s)
}
