// Package outside finds what reaches a game's state from outside its inputs, and what Step does to the outside.
//
// Two runs on one machine share its options, language and keys, so they cannot show these. The static analysis says what
// can flow to the state, a run says what was read, and a run with another value confirms it.
package outside

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/inject/spy"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/vet"
)

// Case is a game that has passed the other checks.
type Case struct {
	Workspace *build.Workspace
	Request   job.Check
	Timeout   time.Duration
	Host      build.Side
	Progress  func(format string, args ...any)
	OnConfirm OnConfirm // may be nil
}

// OnConfirm is told the checks that gave another state for a finding's line, and their own finding.
type OnConfirm func(file string, line int, checks job.Check, difference report.Finding)

// suspect is a static finding that the match may bear out.
type suspect struct {
	vet.Finding
	// needsProof is set for what differs between runs already, so that two equal runs speak for it.
	needsProof bool
	// maxAttempts keeps to values that a real machine could give, where a finding rests on them. -1 is no limit.
	maxAttempts int
}

// Check adds its findings to a report, or notes that it passed or was skipped.
func Check(ctx context.Context, c Case, static *vet.Report, r *report.Report) error {
	for _, skip := range static.Skipped {
		r.Skip(report.Outside, skip.Why)
	}
	for _, unseen := range static.Unseen {
		if unseen.IsFrontEnd {
			r.Skip(report.Outside, unseen.Path+": "+unseen.Why)
		}
	}
	r.Passed = slices.Insert(r.Passed, min(len(r.Passed), len(report.Local)), report.Outside)
	suspects := slices.DeleteFunc(suspectsIn(static, r), func(s suspect) bool { return c.Workspace.Sealed && hazard.IsReplaced(s.Name) })
	if len(suspects) == 0 {
		return nil
	}
	c.Progress("building the game to see what it reads from outside")
	e, err := prepare(ctx, c, suspects)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		r.Skip(report.Outside, fmt.Sprintf("%s from lockstep vet could not be tried: %v", report.Count(len(suspects), "finding"), err))
		return nil
	}
	var unreached []suspect
	for _, s := range suspects {
		if f, found := e.judge(ctx, s); found && (*f.Confirmed || !s.needsProof) {
			r.Findings = append(r.Findings, f)
		} else if found {
			r.Warn(fmt.Sprintf("%s:%d: %s, and may reach the state, though other values changed nothing in this match", report.ShortPath(s.File), s.Line, s.Message))
		} else if !s.needsProof && s.Cause != hazard.SideEffect {
			unreached = append(unreached, s)
		}
	}
	if len(unreached) > 0 {
		r.Warn(fmt.Sprintf("this machine's own data can reach the state at %s that this match did not run, such as %s:%d; lockstep vet lists them",
			report.Count(len(unreached), "place"), report.ShortPath(unreached[0].File), unreached[0].Line))
	}
	return context.Cause(ctx)
}

func suspectsIn(static *vet.Report, r *report.Report) (suspects []suspect) {
	clocks := 0
	for _, f := range static.Findings {
		if f.Cause == hazard.Clock {
			clocks++
		}
	}
	for _, f := range static.Findings {
		switch row, listed := hazard.Lookup(f.Name); {
		case row.Shipped:
			r.Warn(fmt.Sprintf("the rules read files, as at %s:%d, which must be the same on every machine; Game.Assets has that checked", report.ShortPath(f.File), f.Line))
		case row.Varied:
			suspects = append(suspects, suspect{f, true, 1})
		case f.Cause == hazard.LocalData, f.Cause == hazard.SideEffect, f.Cause == hazard.Environment,
			f.Cause == hazard.Clock && f.Name != "" && !listed, f.Cause == hazard.Address && row.Declined != "":
			suspects = append(suspects, suspect{f, false, -1})
		case f.Name == "time.Now" && clocks == 1: // to move one of several readings would make a harmless stopwatch run for weeks
			suspects = append(suspects, suspect{f, true, -1})
		}
	}
	return suspects
}

// judge describes a suspect, if the simulation ran it.
func (e *experiments) judge(ctx context.Context, s suspect) (f report.Finding, ran bool) {
	for _, place := range s.Places {
		site, canBeSeen := e.sites[spanOf(place)]
		seen, wasSeen := e.sightings[site]
		if canBeSeen && (!wasSeen || s.Cause == hazard.SideEffect && seen.Hook != spy.Step) {
			continue
		}
		if !canBeSeen {
			seen = spy.Sighting{}
		}
		if s.maxAttempts >= 0 {
			seen.Attempts = min(seen.Attempts, s.maxAttempts)
		}
		found := e.describe(s, place, seen)
		if s.Cause != hazard.SideEffect && e.confirm(ctx, seen, &found) {
			return found, true
		}
		if !ran {
			f, ran = found, true
		}
	}
	return f, ran
}

func (e *experiments) describe(s suspect, place vet.Place, seen spy.Sighting) report.Finding {
	f := report.Finding{
		Check: report.Outside, Seed: e.Request.Seed, Tick: seen.Tick, Cause: s.Cause, Confirmed: new(false), Explanation: s.Message, Advice: s.Advice,
		File: place.File, Line: place.Line, Excerpt: report.Excerpt(place.File, place.Line), Stack: report.GameFrames(seen.Stack),
		Message: fmt.Sprintf("what is read at tick %d can differ between machines, and can reach the state", seen.Tick),
	}
	if s.Cause == hazard.SideEffect {
		f.Message, f.Confirmed = fmt.Sprintf("Step has a side effect at tick %d", seen.Tick), new(seen.Hook == spy.Step)
	}
	if seen.Stack == nil {
		f.Message = "the source shows this, and whether the match ran it could not be seen"
	}
	for i, frame := range f.Stack {
		f.Stack[i].File = e.Workspace.Original(frame.File)
	}
	return f
}
