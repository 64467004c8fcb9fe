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
	// earliest is the first tick at which it has shown, and wanders is set if it has at others too.
	earliest int64
	wanders  bool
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
		scenes = append(scenes, scene{experiment: e, steady: !patient && s.Check != report.Twin && s.Check != report.Process, patient: patient})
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
	// It is measured three times, and up to eight while that is quick.
	fewTrials, manyTrials = 3, 8
	trialsTime            = time.Second
	hastyRepeats          = 8
	patientRepeats        = 1000
	patientTime           = 10 * time.Second
)

// calibrate measures how often the symptom shows, and sets enough repeats that its absence means something.
// It returns the last run in which it showed, or one in which it did not.
func (l *lab) calibrate(c *scene) (o outcome) {
	l.step = "reproducing"
	if c.steady {
		// A fault that depends on timing can show in any check, and its absence from one run then means nothing.
		if o = l.run(c.experiment); !o.diverged() {
			return o
		}
		if again := l.run(c.experiment); again.diverged() && again.Findings[0].Tick == o.Findings[0].Tick && again.Findings[0].B == o.Findings[0].B {
			return o
		}
		c.steady = false
	}
	l.prepare(c.experiment)
	e, runs, began := c.experiment, 0, time.Now()
	if e.check.Repeats, e.check.For = hastyRepeats, patientTime; c.patient {
		e.check.Repeats = patientRepeats
	}
	trials, isAlike, last := 0, true, report.Finding{}
	for ; trials < fewTrials || trials < manyTrials && time.Since(began) < trialsTime; trials++ {
		if o = l.run(e); !o.diverged() {
			return o
		}
		f := o.Findings[0]
		c.wanders, isAlike = c.wanders || trials > 0 && f.Tick != last.Tick, isAlike && o.Runs == 1 && (trials == 0 || f.A == last.A && f.B == last.B)
		if runs, last = runs+o.Runs, f; trials == 0 || f.Tick < c.earliest {
			c.earliest = f.Tick
		}
	}
	// A verdict rests on two thorough experiments. Together they miss a fault about once in 5,000 tries.
	c.check.Repeats, c.check.For = (6*runs-3*trials)/trials, max(time.Second, 8*time.Since(began))
	if isAlike && !c.wanders && time.Since(began) > fewTrials*trialsTime { // chance seems to have no part in it, and repeats are dear
		c.check.Repeats = 1
	}
	return o
}

// thorough returns the experiment with more repeats, for a result that the verdict rests on.
func (c *scene) thorough() experiment {
	e := c.experiment
	e.check.Repeats *= 3
	return e
}
