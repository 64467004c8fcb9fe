package trial

import (
	"fmt"
	"math/rand/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/report"
)

const (
	usualDepth = 8
	rareDepth  = 60
)

const adviceForRollback = "Step depends on something that a snapshot does not hold: a skipped field, a variable captured by a callback, or a package variable."

func (t *trial[S, I]) rollback(ref *reference[S, I]) error {
	r, err := t.start(report.Rollback, ref.setup)
	if err != nil {
		return err
	}
	choices := dice(ref.setup, report.Rollback)
	var snapshot lockstep.Snapshot
	var from, depth int64
	d, err := r.follow(&ref.script, t.Ticks, func() (*divergence, error) {
		// Not on every tick: the next wrong run could happen to mend what the last one broke.
		if choices.IntN(2) == 0 {
			return nil, nil
		}
		if from, depth = r.Tick(), 1+choices.Int64N(usualDepth); choices.IntN(32) == 0 {
			depth = 1 + choices.Int64N(rareDepth)
		}
		r.Save(&snapshot)
		for range depth {
			if err := r.step(wrongFrame(r, choices)); err != nil {
				return nil, err
			}
		}
		r.Restore(&snapshot)
		return r.diverged(&ref.script), nil
	})
	if d == nil {
		return err
	}
	return t.blame(ref, r, d,
		fmt.Sprintf("a run that was rolled back differs at tick %d (the last time, by %s to tick %d)", d.tick, report.Count(depth, "tick"), from),
		adviceForRollback)
}

// rollbackTrue runs ahead on a replay's own inputs, as a peer does that has guessed another player's wrong.
// Wrong inputs seldom reach what a player or a search has, and so would leave nothing behind there.
func (t *trial[S, I]) rollbackTrue(ref *reference[S, I]) error {
	if t.Replay == "" || t.report.Failed(report.Rollback) {
		return nil
	}
	r, err := t.start(report.Rollback, ref.setup)
	if err != nil {
		return err
	}
	var snapshot lockstep.Snapshot
	var from, until int64
	d, err := r.follow(&ref.script, t.Ticks, func() (*divergence, error) {
		if r.Tick() < until || r.Tick() == t.Ticks {
			return nil, nil
		}
		// The last stretch is a whole one, since a replay that was made to show a fault ends with it.
		from = r.Tick()
		until = min(int64(len(t.recording.frames)), from+1+(t.length-from-1)%rareDepth)
		r.Save(&snapshot)
		for _, frame := range t.recording.frames[from:until] {
			if err := r.step(frame); err != nil {
				return nil, err
			}
		}
		r.Restore(&snapshot)
		return r.diverged(&ref.script), nil
	})
	if d == nil {
		return err
	}
	return t.blame(ref, r, d, fmt.Sprintf("a run that played on to tick %d, and was rolled back to tick %d, then differs at tick %d", until, from, d.tick), adviceForRollback)
}

// wrongFrame is a guess as a peer might make it: plausible inputs, or none.
func wrongFrame[S, I any](r *run[S, I], choices *rand.Rand) lockstep.Frame[I] {
	if choices.IntN(8) == 0 {
		return lockstep.Frame[I]{}
	}
	return lockstep.Frame[I]{Inputs: r.botInputs(choices)}
}
