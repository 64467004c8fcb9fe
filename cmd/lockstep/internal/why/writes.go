package why

import (
	"context"
	"fmt"
	"slices"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/inject/spy"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/state"
)

// Watch plays the match once, and lists the writes to a field from one tick to another.
func Watch(ctx context.Context, c Case, path string, from, to int64) (*report.Report, error) {
	l := newLab(ctx, c)
	l.step = "watching " + path
	e := experiment{check: c.Request, traced: true, config: spy.Config{Watch: path, From: from, To: to}}
	e.check.Solo, e.check.Only, e.check.Seeds, e.check.For, e.check.Ticks = true, []report.Check{}, 1, 0, to
	o, err := l.try(e)
	if err != nil {
		return nil, err
	}
	if len(o.logs) == 0 {
		return o.Report, nil // the game ended the process, which is the finding
	}
	log := o.logs[0]
	switch {
	case log.Resolved == "" && len(o.Findings) == 0:
		return nil, fmt.Errorf("the state has no %s in those ticks; write the path as a finding or lockstep dump does", path)
	case !log.Whole:
		o.Warn(fmt.Sprintf("the path could be followed only to %s, so these are the writes to all of that", log.Resolved))
	}
	if log.Dropped > 0 {
		o.Warn(fmt.Sprintf("%s came before these and are not shown; watch fewer ticks", report.Count(log.Dropped, "write")))
	}
	o.Writes, o.Passed = o.describeWrites(log.Writes), nil
	o.Warnings = append(o.Warnings, l.warnings...)
	o.Summary = fmt.Sprintf("%s: %s to %s in ticks %d to %d", o.Game, report.Count(len(log.Writes)+log.Dropped, "write"), path, from, to)
	return o.Report, nil
}

// LastWrites adds to a finding that no experiment can reproduce the writes that led to its field in this build.
func LastWrites(ctx context.Context, c Case, f *report.Finding) {
	f.Cause, f.Explanation = hazard.Unknown, "it does not happen again here, so the cause is not known"
	if r, err := Watch(ctx, c, f.Path, max(1, f.Tick-watchedTicks), max(1, f.Tick)); err == nil {
		f.Writes = r.Writes[max(0, len(r.Writes)-shownWrites):]
	}
}

const (
	watchedTicks = 30
	shownWrites  = 5
	watchTries   = 5
)

// blameWrite watches the field that differs. That proves the case against a hook which may only read;
// otherwise it shows where the runs part, which need not be where the fault is.
func (l *lab) blameWrite(s symptom) *cause {
	found, isOwn := l.blameWriteTo(s)
	// The first field that differs may only follow from another, such as a generator.
	for i := 1; s.Culprit == report.Headless && !isOwn && i < min(len(s.Differences), watchTries); i++ {
		var other *cause
		s.Path = s.Differences[i].Path
		if other, isOwn = l.blameWriteTo(s); isOwn {
			found = other
		}
	}
	return found
}

// blameWriteTo also reports whether the statement is one that only the run at fault goes through.
func (l *lab) blameWriteTo(s symptom) (found *cause, isOwn bool) {
	o, path := l.watchSymptom(s)
	found = &cause{stack: s.Stack, suspects: o.ran(rewrite.Unpinnable, rewrite.Drastic)}
	for _, site := range o.ran(rewrite.Hazard) {
		if site.Cause == hazard.Goroutine || site.Cause == hazard.Select { // pinning these does not always work
			found.suspects = append(found.suspects, site)
		}
	}
	if len(o.logs) > 0 && path != "" {
		if o.diverged() {
			found.alone = &o.Findings[0]
			s.Tick = found.alone.Tick
		}
		first := slices.DeleteFunc(slices.Clone(o.logs[0].Writes), func(w spy.Write) bool { return w.Tick > s.Tick || w.Run != o.logs[0].Writes[0].Run })
		found.writes = o.describeWrites(first[max(0, len(first)-shownWrites):])
		if write, ok := o.partingWrite(s); ok && len(write.Statements) > 0 {
			found.stack = o.describeWrites([]spy.Write{write})[0].Stack
			own := l.ownStatement(o, s, write)
			isOwn = own >= 0
			l.infer(found, s, o.sites[write.Statements[max(0, own)]])
		}
	}
	if found.sites == nil && s.Culprit == report.Headless {
		found.sites = l.source.headlessRead()
	}
	return found, isOwn
}

// ownStatement looks past the helpers that innocent writes go through too, such as a generator's own code.
// It returns an index into the write's statements, or -1.
func (l *lab) ownStatement(o outcome, s symptom, write spy.Write) int {
	isInnocent := func(number int) bool { return l.source.simulates(o.sites[number].File, o.sites[number].Line) }
	switch s.Culprit {
	case "":
		return 0
	case report.Headless:
		isInnocent = func(number int) bool {
			return slices.ContainsFunc(o.logs[0].Writes, func(w spy.Write) bool {
				return w.Run == o.logs[0].Writes[0].Run && w.Run != write.Run && slices.Contains(w.Statements, number)
			})
		}
	}
	return slices.IndexFunc(write.Statements, func(n int) bool { return !isInnocent(n) })
}

func (l *lab) infer(found *cause, s symptom, statement rewrite.Site) {
	if s.Culprit != "" {
		statement.Cause = hazard.Presentation
		if s.Culprit == report.Step {
			statement.Cause = hazard.UnsavedState
		}
		found.sites, found.confirmed, found.writes = []rewrite.Site{statement}, s.Culprit != report.Headless, nil
		return
	}
	// Nearness in the code is all that speaks against a suspect, so it must be very near, and alone there.
	near := slices.DeleteFunc(slices.Clone(found.suspects), func(site rewrite.Site) bool {
		return site.File != statement.File || site.Function != statement.Function
	})
	if len(near) == 1 && (s.Check == report.Twin || s.Check == report.Process) {
		found.sites, found.suspects = near, nil
	}
}

// watchSymptom reproduces a symptom with its field watched. The field may be another one each time.
func (l *lab) watchSymptom(s symptom) (o outcome, path string) {
	l.step = "watching the field"
	scenes := l.scenes(s)
	for try := 0; try < watchTries; try++ {
		c := scenes[min(try/2, len(scenes)-1)]
		c.traced, c.unfused, c.config = true, false, spy.Config{Watch: s.Path, From: s.Tick - watchedTicks, To: c.check.Ticks}
		if o = l.run(c.experiment); len(c.sides) == 0 && s.isForeign() || o.differsAt(s.Path) {
			break
		}
		if o.diverged() && o.Findings[0].Path != "" && try < watchTries-1 && s.Culprit != "" {
			s.Path = o.Findings[0].Path
		}
	}
	if o.Report == nil {
		l.warn("the field could not be watched: %s", o.problem)
	}
	return o, s.Path
}

func (o outcome) differsAt(path string) bool {
	return o.diverged() && (o.Findings[0].Path == path ||
		slices.ContainsFunc(o.Findings[0].Differences, func(d state.Difference) bool { return d.Path == path }))
}

func (s symptom) isForeign() bool { return !slices.Contains(report.Local, s.Check) }

// partingWrite returns the first write in the symptom's tick that the first run did not make.
func (o outcome) partingWrite(s symptom) (write spy.Write, found bool) {
	var calls [][]spy.Write
	for _, log := range o.logs {
		inTick := slices.DeleteFunc(slices.Clone(log.Writes), func(w spy.Write) bool {
			return w.Tick != s.Tick || (report.Hook(w.Hook) == s.Culprit) != (s.Culprit != "" && s.Culprit != report.Headless)
		})
		calls = append(calls, groups(inTick, func(w spy.Write) int { return w.Serial })...)
	}
	if len(calls) == 0 || !o.diverged() {
		return write, false
	}
	if report.Hook(calls[0][0].Hook) == s.Culprit {
		return calls[0][0], true
	}
	// From the last, because a rollback plays the tick on wrong inputs before it plays it on the right ones.
	for _, other := range slices.Backward(calls[1:]) {
		for i := range max(len(other), len(calls[0])) {
			switch {
			case i >= len(other):
				return calls[0][i], true
			case i >= len(calls[0]) || other[i].New != calls[0][i].New:
				return other[i], true
			case len(other) > len(calls[0]) && !slices.Equal(other[i].Statements, calls[0][i].Statements):
				return other[i], true // an extra draw gives the value that the next one would have
			}
		}
	}
	return calls[0][0], true // the other run made none
}

func (o outcome) describeWrites(writes []spy.Write) (described []report.Write) {
	for _, w := range writes {
		write := report.Write{Tick: w.Tick, Hook: report.Hook(w.Hook), Old: w.Old, New: w.New}
		for _, number := range w.Statements {
			s := o.sites[number]
			write.Stack = append(write.Stack, report.Frame{Function: s.Function, File: s.File, Line: s.Line})
		}
		if len(write.Stack) > 0 {
			write.File, write.Line = write.Stack[0].File, write.Stack[0].Line
		}
		described = append(described, write)
	}
	return described
}
