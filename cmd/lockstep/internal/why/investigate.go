package why

import (
	"slices"
	"time"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/why/trace"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/state"
)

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
	alone  *report.Finding // what it does with the other faults pinned
	entry  *trace.Entry    // where the difference entered in that tick
	chain  []report.Link
	stack  []report.Frame
	writes []report.Write
	// suspects ran, and cannot be tested.
	suspects []rewrite.Site
	vanished bool // no experiment showed the symptom
}

func (l *lab) explain(s symptom) *cause {
	l.patience = l.Timeout
	if s.IsHang() { // and most experiments will wait as long
		l.patience = min(l.Timeout, max(time.Second, l.Timeout/10))
	}
	found := l.investigate(s)
	l.patience, found.seen = l.Timeout, s.Finding
	// What was first seen may have been another fault's doing, in whole or in part.
	if found.sites != nil && found.alone != nil && !accountsFor(*found.alone, s.Finding) {
		found.seen = *found.alone
		found.seen.Reproduce = s.Reproduce
	}
	return found
}

// accountsFor reports whether one finding has all the fields of another, at the same tick.
func accountsFor(a, b report.Finding) bool {
	isMissing := func(d state.Difference) bool { return !a.HasField(d) }
	return a.Tick == b.Tick && (a.Path == "") == (b.Path == "") && !slices.ContainsFunc(b.Differences, isMissing)
}

func (l *lab) investigate(s symptom) *cause {
	side, _ := l.side(s.Check)
	stopped := &cause{stack: s.Stack} // and its stack says where
	if s.Path == "" && s.Check == report.Twin || s.Check == report.Invariant {
		return stopped
	}
	if err := l.read(); err != nil {
		l.warn("no experiments could be run: %v", err)
		return stopped
	}
	if s.Culprit != "" || side.OtherSource {
		return l.blameWrite(s)
	}
	if found := l.blameFusion(s); found != nil {
		return found
	}
	vanished, readings := true, []rewrite.Site(nil)
	for _, scene := range l.scenes(s) {
		control := l.calibrate(&scene)
		if !control.diverged() {
			readings = slices.DeleteFunc(control.ran(rewrite.Hazard), func(site rewrite.Site) bool { return site.Cause != hazard.Clock })
			vanished = vanished && control.Report != nil
			continue
		}
		vanished = false
		found, isShown := l.blameIn(s, scene, control)
		if found != nil {
			return found
		} else if isShown {
			break
		}
	}
	if s.Path == "" {
		return stopped
	}
	found := l.blameWrite(s)
	if found.vanished = vanished; vanished {
		found.suspects = append(readings, found.suspects...)
	}
	return found
}

// blameIn explains what a scene shows with no new pins. isShown is false if it would not show again.
func (l *lab) blameIn(s symptom, c scene, control outcome) (found *cause, isShown bool) {
	choices := l.source.choices(c.experiment)
	if len(without(control.among(choices), l.settled)) > 0 {
		l.step = "pinning every choice"
		pinned := l.run(c.thorough().pinning(choices))
		if pinned.agreed() {
			if found := l.blameChoice(c, choices, slices.Concat(control.among(choices), pinned.among(choices))); found != nil {
				return found, true
			}
			return l.blameEntry(s, c, control), false
		}
		// They stay pinned, so that a trace shows only the rest, unless that stops a game which ran.
		if pinned.diverged() && (pinned.Findings[0].Path != "" || control.Findings[0].Path == "") {
			c.experiment = c.pinning(choices)
			if control = pinned; control.Runs > 1 {
				control = l.calibrate(&c)
			}
		}
	}
	if !control.diverged() {
		return nil, false
	}
	return l.blameEntry(s, c, control), true
}
