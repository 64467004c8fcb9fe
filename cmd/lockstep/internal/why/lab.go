package why

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/inject"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/inject/spy"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
)

// lab builds and runs experiments.
type lab struct {
	Case
	ctx    context.Context
	began  time.Time
	source *source
	builds map[string]builtSide
	// hasRewritten is set once a rewritten build has succeeded.
	hasRewritten bool

	// The causes found so far stay neutral in every later experiment.
	settled []rewrite.Site
	unfused bool
	givenUp []report.Check // checks whose finding could not be made to go away

	patience time.Duration // how long one call into the game may take
	tickTime time.Duration // of the last experiment that was played to its end
	// tracingIsSlow makes another build worth its time, in which only the values that are given are traced.
	tracingIsSlow bool
	step          string
	experiments   int
	warnings      []string
}

const (
	reversedTies   = "reversed ties"
	maxExperiments = 400 // for one fault
	// tracingSlowdown is allowed for in the time that a call may take.
	tracingSlowdown = 3
	// In fewer ticks, starting up takes most of the time.
	minTimedTicks = 10
)

func newLab(ctx context.Context, c Case) *lab {
	if c.ReverseTies {
		side := c.Reference
		side.Name, side.Where, side.More = reversedTies, "when sorts reverse their ties", []string{spy.ReverseVariable + "=1"}
		c.Sides = append(slices.Clip(c.Sides), side)
	}
	return &lab{Case: c, ctx: ctx, began: time.Now(), patience: c.Timeout, builds: map[string]builtSide{}}
}

func (l *lab) warn(format string, args ...any) {
	l.warnings = append(l.warnings, fmt.Sprintf(format, args...))
}

// side returns the other build in a check, if it has one.
func (l *lab) side(check report.Check) (side build.Side, found bool) {
	if i := slices.IndexFunc(l.Sides, func(s build.Side) bool { return s.Name == check }); i >= 0 {
		return l.Sides[i], true
	}
	return side, false
}

// experiment is one run of some checks.
type experiment struct {
	check job.Check
	sides []build.Side // to compare the reference with

	plain  bool // the source is not rewritten
	traced bool // every statement and value is a site
	pinned []rewrite.Site
	// With unfused set, only the products in fused are. fusing is set if that is what is tested.
	unfused, fusing bool
	fused           []build.Product

	focus  []rewrite.Site
	config spy.Config // the rest of it
}

func (e experiment) pinning(sites ...[]rewrite.Site) experiment {
	e.pinned = slices.Concat(e.pinned, slices.Concat(sites...))
	return e
}

// outcome is what an experiment showed. Its Report is nil if it could not be run.
type outcome struct {
	*report.Report
	problem    string
	checkpoint *job.Checkpoint
	logs       []spy.Log
	code       *rewrite.Result
	sites      []rewrite.Site // as the logs number them
	serialised bool           // goroutines had to be pinned too
}

func (o outcome) diverged() bool { return o.Report != nil && len(o.Findings) > 0 }

// agreed is more than not having diverged: a check that was skipped shows nothing.
func (o outcome) agreed() bool { return o.Report != nil && len(o.Findings) == 0 && len(o.Skipped) == 0 }

// ran returns the sites of some kinds that ran, the earliest first.
func (o outcome) ran(kinds ...rewrite.Kind) (sites []rewrite.Site) {
	seen := map[rewrite.Site]bool{}
	for _, log := range o.logs {
		for _, number := range log.Ran {
			if site := o.sites[number]; !seen[site] && slices.Contains(kinds, site.Kind) {
				seen[site], sites = true, append(sites, site)
			}
		}
	}
	return sites
}

// among returns those of some sites that ran, the earliest first.
func (o outcome) among(sites []rewrite.Site) []rewrite.Site {
	ran := o.ran(rewrite.Hazard, rewrite.Arithmetic)
	return without(ran, without(ran, sites))
}

func (l *lab) run(e experiment) outcome {
	o, err := l.try(e)
	if err != nil {
		return outcome{problem: err.Error()}
	}
	// The order of goroutines then mattered because of a pin, so it must not be taken for the game's fault.
	if o.diverged() && slices.ContainsFunc(o.logs, func(log spy.Log) bool { return log.Contended }) {
		loose := without(l.source.sites(false, rewrite.Hazard), slices.Concat(e.pinned, l.settled))
		if loose = slices.DeleteFunc(loose, func(s rewrite.Site) bool { return !isScheduling(s) }); len(loose) > 0 {
			o = l.run(e.pinning(loose))
			o.serialised = true
		}
	}
	return o
}

func (l *lab) try(e experiment) (o outcome, err error) {
	if l.experiments++; l.experiments > maxExperiments {
		return o, fmt.Errorf("the limit of %d experiments was reached", maxExperiments)
	}
	e = e.pinning(l.settled)
	timeout := l.patience
	isTraced := e.traced || len(givenAmong(e.pinned)) > 0
	if isTraced {
		timeout *= tracingSlowdown
	}
	var sides []build.Side
	for _, side := range append([]build.Side{l.Reference}, e.sides...) {
		if side, o.code, err = l.build(side, e); err != nil {
			return o, err
		}
		sides = append(sides, side)
	}
	if o.code != nil {
		o.sites = o.code.Sites
	}
	request := e.check
	request.Self, request.Peers = sides[0].Program, build.Peers(sides[1:])
	if !e.plain {
		config, _ := json.Marshal(l.configure(e, o.sites)) // plain data
		request.Self.More = []string{spy.ConfigVariable + "=" + string(config)}
	}
	began := time.Now()
	result, err := request.Self.Run(l.ctx, job.Request{Timeout: timeout, Check: &request}, job.Watch{Progress: func(at job.Position) {
		l.Progress("%s: experiment %d, tick %d of %d", l.step, l.experiments, min(at.Tick, request.Ticks), request.Ticks)
	}})
	o.logs, _ = inject.TakeLogs(l.Workspace.Temp) // a process that died leaves none, and the others still count
	for _, log := range o.logs {
		for _, site := range log.Marked {
			l.source.marked[rewrite.FunctionName{File: o.sites[site].File, Line: o.sites[site].Line}] = true
		}
	}
	if crash, crashed := errors.AsType[*job.Crash](err); crashed {
		result.Report, err = &report.Report{Runs: 1, Findings: []report.Finding{crash.Finding()}}, nil
	}
	if o.Report, o.checkpoint = result.Report, result.Checkpoint; o.agreed() && request.From == nil && request.Ticks >= minTimedTicks {
		l.tickTime = time.Since(began) / time.Duration(int64(max(1, o.Runs))*request.Ticks)
		l.tracingIsSlow = l.tracingIsSlow || isTraced && l.tickTime*time.Duration(l.Request.Ticks) > time.Second/2
	}
	return o, err
}

func (l *lab) configure(e experiment, sites []rewrite.Site) spy.Config {
	config, pinned := e.config, map[rewrite.Site]bool{}
	config.Now, config.Scratch, config.Gives = l.began.UnixNano(), l.Workspace.Temp, len(givenAmong(e.pinned)) > 0
	config.Narrow = l.Reference.Narrow || slices.ContainsFunc(e.sides, func(s build.Side) bool { return s.Narrow })
	for _, site := range e.pinned {
		pinned[site], config.Closures = true, config.Closures || site.Kind == rewrite.Closure
		config.Goroutines = config.Goroutines || site.Cause == hazard.Goroutine
	}
	for number, site := range sites {
		if pinned[site] {
			config.Pinned = config.Pinned.With(number)
		}
		if slices.Contains(e.focus, site) {
			config.Focus = append(config.Focus, number)
		}
	}
	return config
}

func isScheduling(s rewrite.Site) bool { return s.Cause == hazard.Goroutine }

func skipsAmong(sites []rewrite.Site) []rewrite.Site { return ofKinds(sites, rewrite.Skip) }

func givenAmong(sites []rewrite.Site) []rewrite.Site {
	return ofKinds(sites, rewrite.Value, rewrite.Call)
}

func ofKinds(sites []rewrite.Site, kinds ...rewrite.Kind) []rewrite.Site {
	return slices.DeleteFunc(slices.Clone(sites), func(s rewrite.Site) bool { return !slices.Contains(kinds, s.Kind) })
}
