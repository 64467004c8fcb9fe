package trial

import (
	"fmt"
	"time"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/state"
)

// reference is the match that the twins agreed on.
type reference[S, I any] struct {
	stage[S, I]
	script[I]
	schema  *state.Schema[S]
	first   int64 // the tick that runs start at
	outcome string
	ended   time.Time

	// A fault that depends on the clock cannot be played again, so the states are kept while they fit.
	captures []*state.Capture
	kept     int
	saves    *saves // nil unless a checkpoint is wanted
}

const captureBudget = 256 << 20

func (ref *reference[S, I]) record(r *run[S, I]) {
	ref.checksums = append(ref.checksums, r.Checksum())
	ref.saves.offer(r.Tick(), r.Marshal)
	if ref.kept < captureBudget {
		c := r.Capture()
		ref.captures, ref.kept = append(ref.captures, c), ref.kept+len(c.Bytes())
	}
}

// replay plays the match again with nothing changed, up to a tick.
func (ref *reference[S, I]) replay(check report.Check, until int64) (*run[S, I], *divergence, error) {
	r, err := ref.start(check, ref.setup)
	if err != nil {
		return nil, nil, err
	}
	d, err := r.follow(&ref.script, until, nil)
	return r, d, err
}

// finding describes a divergence from the reference. outcome is the one that the other run went on to.
func (ref *reference[S, I]) finding(check report.Check, message string, d *divergence, outcome string) report.Finding {
	f := report.Finding{Check: check, Seed: ref.setup.Seed, Tick: d.tick, Message: message, Culprit: d.culprit}
	if ref.game.Outcome != nil {
		f.Outcome = &report.Outcomes{Differs: ref.outcome != outcome, A: ref.outcome, B: outcome}
	}
	if d.tick < int64(len(ref.captures)) {
		f.SetDiff(ref.captures[d.tick].Diff(d.capture, shownDifferences))
	} else if r, again, err := ref.replay(check, d.tick); err == nil && again == nil {
		f.SetDiff(r.Capture().Diff(d.capture, shownDifferences))
	} else {
		f.Message += "; the first run's state was too large to keep and could not be played again, so no field can be named"
	}
	if d.after != nil {
		if r, _, err := ref.replay(check, d.tick); err == nil && r.Tick() == d.tick {
			f.Illustration = Illustrate(r.aftermathOf(&ref.script), d.after)
		}
	}
	return f
}

// blame reports a divergence under a check, unless the match also diverges with nothing changed.
func (t *trial[S, I]) blame(ref *reference[S, I], r *run[S, I], d *divergence, message, advice string) error {
	control, again, err := ref.replay(r.check, d.tick)
	if again != nil {
		r, d, advice = control, again, adviceForTwins
		r.check, message = report.Twin, fmt.Sprintf("a later run with the same inputs differs at tick %d", d.tick)
	}
	if t.illustrate {
		d.after = r.aftermathOf(&ref.script)
	}
	f := ref.finding(r.check, message, d, r.finish(&ref.script))
	f.Advice = advice
	t.report.Findings = append(t.report.Findings, f)
	return err
}
