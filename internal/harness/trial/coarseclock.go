package trial

import (
	"fmt"
	"time"

	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

const (
	clockSteps     = 64
	clockStepsTime = 2 * time.Second
)

// crossClockSteps finds a game that stores how long its work took, where the clock is so coarse that both twins measured zero.
// It plays the match over and over with nothing between the ticks, so that the clock moves while the game is running.
func (t *trial[S, I]) crossClockSteps(ref *reference[S, I]) error {
	if !clockIsCoarse || t.report.Runs > 1 {
		return nil
	}
	var r *run[S, I]
	for steps, watch := 0, startStopwatch(); steps < clockSteps && watch.elapsed() < clockStepsTime; {
		var moved bool
		var err error
		if r == nil || r.Tick() == t.Ticks {
			r, err = ref.start(report.Twin, ref.setup)
		} else {
			moved, err = r.stepUntilClockMoves(&ref.script, t.Ticks)
		}
		if err != nil {
			return err
		}
		if d := r.diverged(&ref.script); d != nil {
			return t.blame(ref, r, d, fmt.Sprintf("a later run with the same inputs differs at tick %d", d.tick), adviceForTwins)
		}
		if moved {
			steps++
		}
	}
	return nil
}

func (r *run[S, I]) stepUntilClockMoves(s *script[I], last int64) (moved bool, err error) {
	tick := r.Tick() + 1
	r.call(report.Step, tick, func() {
		// Noting each tick would take longer than running it, but a panic needs the right one.
		defer func() { r.marker.Enter(job.Position{Check: r.check, Seed: r.seed, Tick: tick, Hook: report.Step}) }()
		for began := time.Now(); !moved && err == nil && r.Tick() < last; moved = time.Since(began) > 0 {
			tick = r.Tick() + 1
			err = r.StepFrame(s.frames[r.Tick()])
		}
	})
	return moved, err
}
