package why

import (
	"cmp"
	"slices"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/inject/spy"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/why/trace"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// followed is what tracing a scene showed. All of it may be missing.
type followed struct {
	*trace.Comparison
	entries []trace.Entry
	sources []rewrite.Site // calls that gave something else for the same, in any tick, the earliest first
}

// A fault that shows at another tick each time is traced over more of them, if they are short enough.
const maxTracedTicks = 256

// follow plays a scene again with its tick traced in both runs. shown is an earlier outcome of it.
// With survey set, it also watches the calls in all the ticks before.
func (l *lab) follow(c scene, shown outcome, survey bool) (found followed) {
	l.step = "tracing"
	l.source.traceValues(false)
	f := shown.Findings[0]
	from, to := f.Tick, f.Tick
	if c.wanders {
		from, to = c.earliest, c.earliest
	}
	for range 3 {
		e := c.thorough()
		e.traced, e.check.Illustrate = true, false
		e.config = spy.Config{Survey: survey && found.sources == nil, Follow: true, Watch: f.Path, From: from, To: to}
		e.config.Twins = len(e.sides) == 0 && slices.Equal(e.check.Only, []report.Check{report.Twin})
		o := l.run(e)
		if o.Report == nil {
			l.warn("the tick could not be traced: %s", o.problem)
		}
		if !o.diverged() {
			break
		}
		if f = o.Findings[0]; e.config.Survey {
			found.sources = o.sources()
		}
		if f.Tick < from || f.Tick > to {
			ticks := min(maxTracedTicks, spy.MaxEvents/(1+o.longestTrace()))
			if ticks < 2 {
				from, to = f.Tick, f.Tick
			} else {
				from, to = min(from, f.Tick)-ticks/4, min(from, f.Tick)+ticks*3/4
			}
			continue
		}
		if a, b := o.traces(f); b != nil {
			if found.Comparison = trace.Compare(o.code, a, b, f.Path); found.Cut() {
				l.warn("tick %d is too long to trace whole, so only its first %d steps were", f.Tick, spy.MaxEvents)
			}
			found.entries = found.Entries()
		}
		break
	}
	return found
}

func (o outcome) longestTrace() (events int64) {
	for _, log := range o.logs {
		for _, t := range log.Traces {
			events = max(events, int64(t.Len()))
		}
	}
	return events
}

func (o outcome) sources() (sites []rewrite.Site) {
	var all []spy.Source
	for _, log := range o.logs {
		all = append(all, log.Sources...)
	}
	slices.SortStableFunc(all, func(a, b spy.Source) int { return cmp.Compare(a.Tick, b.Tick) })
	for _, source := range all {
		sites = append(sites, o.sites[source.Site])
	}
	return distinct(sites)
}

// traces returns those of a finding's tick: the first run's, and that of the run which differs from it.
func (o outcome) traces(f report.Finding) (first, other *spy.Trace) {
	var own, children []*spy.Trace
	for _, log := range o.logs {
		for i := range log.Traces {
			if t := &log.Traces[i]; t.Tick == f.Tick && log.Child {
				children = append(children, t)
			} else if t.Tick == f.Tick {
				own = append(own, t)
			}
		}
	}
	if len(own) == 0 {
		return nil, nil
	}
	others := slices.Concat(children, own[1:])
	if i := slices.IndexFunc(others, func(t *spy.Trace) bool { return !t.EndsLike(own[0]) }); i >= 0 {
		return own[0], others[i]
	} else if len(others) > 0 {
		return own[0], others[0]
	}
	return own[0], nil
}

// onTheWay returns the entries that the field depends on.
func (t followed) onTheWay() []trace.Entry {
	return slices.DeleteFunc(slices.Clone(t.entries), func(e trace.Entry) bool { return !e.OnTheWay })
}

var scopeOfKind = map[rewrite.Kind]rewrite.Scope{rewrite.Variable: rewrite.Global, rewrite.Skip: rewrite.Field}

// annotate adds to a cause how it reaches the field.
func (t followed) annotate(found *cause) {
	if t.Comparison == nil {
		return
	}
	site := &found.sites[0]
	stack, isOnTheWay := t.Stack(site.File, site.Line)
	// Which of several lines that change a variable is blamed was chosen from the source alone.
	if scope, isMemory := scopeOfKind[site.Kind]; isMemory && stack == nil && !site.ReadOnly {
		if writer, ok := t.Writer(site.Subject, scope, site.ByCall); ok {
			site.File, site.Line, site.Function = writer.File, writer.Line, writer.Function
			stack, isOnTheWay = t.Stack(site.File, site.Line)
		}
	}
	// A helper may have harmless callers too, and a closure's own site is where it was made.
	if found.chain = t.Chain(site.File, site.Line); isOnTheWay || found.stack == nil || stack != nil && site.Kind == rewrite.Closure {
		found.stack = stack
	}
	if entries := t.onTheWay(); found.entry == nil && len(entries) > 0 {
		found.entry = &entries[0]
	}
}
