// Package why traces a divergence to a line of source, and confirms the line by experiment.
//
// The game is rebuilt with sites that can be pinned: made to give one answer in every run. A trace of the tick in
// both runs tells where the difference entered, and so which sites to try. A line is confirmed if the runs agree with
// it pinned and differ without, all else being the same.
package why

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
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
	// All goes on until the game passes, and not just to a few faults.
	All      bool
	Progress func(format string, args ...any)
}

const (
	fewFaults = 3
	maxFaults = 200
	// Once a fault is found, the search for a few others covers this many ticks.
	followUpTicks = 2000
	// In a slow game it covers what an experiment would play in this time, but at least as many ticks past the fault.
	followUpTime, followUpLead = 3 * time.Second, 100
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
	r.Findings = l.explainAll(r, latest)
	slices.SortStableFunc(r.Findings, func(a, b report.Finding) int { return cmp.Compare(a.Tick, b.Tick) })
	for _, warning := range l.warnings {
		r.Warn(warning)
	}
	return context.Cause(ctx)
}

func (l *lab) explainAll(r *report.Report, latest outcome) (explained []report.Finding) {
	unpinned, pending := slices.Clone(latest.Findings), slices.Clone(latest.Findings)
	for tries := 0; len(pending) > 0 && l.ctx.Err() == nil; tries++ {
		if len(explained) == fewFaults && !l.All {
			l.warn("the search stopped at %d faults, and the game still differs; mend these and run it again, or add --all", fewFaults)
			break
		} else if tries == maxFaults {
			l.warn("the search stopped at %d faults, and the game still differs; mend these and run it again", len(explained))
			break
		}
		s := symptom{pending[0], latest.checkpoint}
		found := l.explain(s)
		latest.checkpoint = nil
		if len(found.sites) == 0 && len(l.settled) > 0 && !slices.ContainsFunc(unpinned, func(f report.Finding) bool { return f.Check == s.Check && f.Tick == s.Tick }) {
			l.warn("with these faults pinned, %s; that may be the pins' doing, so mend them and run it again", s.Message)
		} else {
			explained = withFault(explained, l.describe(found))
		}
		if !found.settled {
			l.givenUp, pending = append(l.givenUp, s.Check), pending[1:]
			continue
		}
		next := l.followUp(r, found.seen)
		if next.Report == nil {
			break
		}
		pending, r.Skipped = next.Findings, l.withoutRerun(r.Skipped, next)
		// A target that an earlier fault kept from running has now been compared.
		for _, row := range next.Targets {
			if i := slices.IndexFunc(r.Targets, func(old report.Target) bool { return old.Name == row.Name && old.Checksum == "-" }); i >= 0 && next.Failed(row.Name) {
				r.Targets[i] = row
			}
		}
	}
	return explained
}

// withFault adds a finding, unless it is another side of an earlier one.
func withFault(explained []report.Finding, f report.Finding) []report.Finding {
	isThere := func(frame report.Frame) bool { return frame.File == f.File && frame.Line == f.Line }
	for i, old := range explained {
		switch {
		case old.File == f.File && old.Line == f.Line && old.Cause == f.Cause:
			return explained
		// Memory that goroutines share makes their order matter, even once it is part of the state.
		case f.Cause == hazard.Goroutine && (old.Cause == hazard.GlobalVar || old.Cause == hazard.UnsavedState) && slices.ContainsFunc(old.Stack, isThere):
			explained[i].Advice = fmt.Sprintf("This line runs in the goroutines of %s:%d, whose order matters too. %s Then: %s",
				filepath.Base(f.File), f.Line, f.Advice, old.Advice)
			return explained
		}
	}
	return append(explained, f)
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
func (l *lab) followUp(first *report.Report, last report.Finding) outcome {
	l.step = "looking for further faults"
	e := experiment{check: l.Request}
	if e.check.Seed, e.check.Seeds, e.check.For, l.experiments = last.Seed, 1, 0, 0; !l.All {
		e.check.Ticks = min(e.check.Ticks, followUpTicks, max(last.Tick+followUpLead, int64(followUpTime/max(1, l.tickTime))))
	}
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
	if o.serialised && !o.diverged() {
		l.warn("goroutines share a line that had to be pinned, so their order was not tested; mend these faults and run it again")
	}
	if o.Report != nil && !o.diverged() {
		o.Findings = l.rareFindings(e.check, without(o.ran(rewrite.Hazard), l.settled))
	}
	if o.Report == nil {
		l.warn("no further faults were looked for: %s", o.problem)
	} else if e.check.Ticks < l.Request.Ticks {
		l.warn("further faults were looked for only in the first %d ticks", e.check.Ticks)
	}
	return o
}

// rareFindings repeats a check that has passed, if hazards ran in it that are not pinned.
func (l *lab) rareFindings(check job.Check, hazards []rewrite.Site) []report.Finding {
	if len(hazards) == 0 {
		return nil
	}
	rare := experiment{check: check}
	rare.check.Only, rare.check.Repeats, rare.check.For = []report.Check{}, rareRepeats/5, rareTime/5
	if o := l.run(rare); o.diverged() {
		return o.Findings
	}
	// What is read of the machine stays the same within a process, and one other process may happen to decide alike.
	if slices.Contains(check.Only, report.Process) && slices.ContainsFunc(hazards, func(s rewrite.Site) bool { return s.Cause == hazard.Environment }) {
		rare.check.Only, rare.check.For = []report.Check{report.Process}, rareTime
		if o := l.run(rare); o.diverged() {
			return o.Findings
		}
	}
	return nil
}

// withoutRerun replaces the skips of the checks that a follow-up has run with its own.
func (l *lab) withoutRerun(skipped []report.Skip, followUp outcome) []report.Skip {
	kept := slices.DeleteFunc(slices.Clone(skipped), func(s report.Skip) bool {
		return slices.Contains(followUp.Passed, s.Check) || followUp.Failed(s.Check) || followUp.WasSkipped(s.Check)
	})
	return append(kept, followUp.Skipped...)
}
