package why

import (
	"slices"
	"time"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// scene is a stretch of a match in which a symptom should show again.
type scene struct {
	experiment
	steady  bool // it is expected to show in every run
	patient bool // it is worth many repeats
}

// scenes returns the stretches to try, the cheapest first. The first ends at the symptom's own tick,
// so that a later fault cannot be taken for this one. Pinning can move a fault, so the others go further.
func (l *lab) scenes(s symptom) (scenes []scene) {
	side, isCross := l.side(s.Check)
	add := func(from *job.Checkpoint, ticks int64, patient bool) {
		e := experiment{check: l.Request}
		if from != nil {
			ticks = min(ticks, from.LastTick)
		}
		e.check.Seed, e.check.Seeds, e.check.For, e.check.From = s.Seed, 1, 0, from
		e.check.Ticks, e.check.Only = max(1, min(ticks, l.Request.Ticks)), []report.Check{s.Check}
		e.check.Checkpoints, e.check.Illustrate = false, false
		if isCross && !side.OtherSource {
			e.sides, e.unfused = []build.Side{side}, side.Fuses || l.Reference.Fuses
		}
		scenes = append(scenes, scene{e, !patient && s.Check != report.Twin && s.Check != report.Process, patient})
	}
	wide := s.Tick + min(s.Tick, 100) + 10
	if s.checkpoint != nil {
		add(s.checkpoint, s.Tick, false)
		add(s.checkpoint, wide, false)
	}
	add(nil, s.Tick, false)
	// A rollback or a drawing can leave something behind that makes a later plain run differ.
	if s.Check == report.Twin {
		add(nil, max(wide, followUpTicks), false)
		scenes[len(scenes)-1].check.Only = []report.Check{report.Rollback, report.Presentation}
	}
	add(nil, wide, true)
	if far := 2*s.Tick + 600; min(far, l.Request.Ticks) > wide {
		add(nil, far, true)
	}
	return scenes
}

// fromStart returns the first scene that begins at tick 0.
func (l *lab) fromStart(s symptom) scene {
	scenes := l.scenes(s)
	return scenes[slices.IndexFunc(scenes, func(c scene) bool { return c.check.From == nil })]
}

const (
	trials         = 3
	hastyRepeats   = 8
	patientRepeats = 1000
	patientTime    = 10 * time.Second
)

// calibrate measures how often the symptom shows, and sets enough repeats that its absence means something.
// It returns the last run in which it showed, or one in which it did not.
func (l *lab) calibrate(c *scene) (o outcome) {
	l.step = "reproducing"
	if c.steady {
		return l.run(c.experiment)
	}
	e, runs, began := c.experiment, 0, time.Now()
	if e.check.Repeats, e.check.For = hastyRepeats, patientTime; c.patient {
		e.check.Repeats = patientRepeats
	}
	for range trials {
		if o = l.run(e); !o.diverged() {
			return o
		}
		runs += o.Runs
	}
	// Ten times the mean wait misses a fault about once in 20,000 tries.
	if c.check.Repeats, c.check.For = 10*runs/trials, max(time.Second, 4*time.Since(began)); runs == trials {
		c.check.Repeats = trials
	}
	return o
}

// thorough returns the experiment with more repeats, for a result that the verdict rests on.
func (c *scene) thorough() experiment {
	e := c.experiment
	e.check.Repeats *= 4
	return e
}
