package trial

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/state"
)

const (
	loadsInAMatch = 150
	lateLoads     = 8
	// Each load needs a new game. Where New is slow, loads are spread out once they have taken this long.
	loadTime = 5 * time.Second
)

type saveLoad[S, I any] struct {
	*trial[S, I]
	ref *reference[S, I]
	run *run[S, I]

	loads, refusals int
	lastLoad        int64
	refusal         error
	failure         *report.Finding
	fresh           freshSaves
}

var errLoadFailed = errors.New("the save did not load")

func (t *trial[S, I]) saveLoad(ref *reference[S, I]) error {
	r, err := t.start(report.SaveLoad, ref.setup)
	if err != nil {
		return err
	}
	c, choices, began := &saveLoad[S, I]{trial: t, ref: ref, run: r}, dice(ref.setup, report.SaveLoad), time.Now()
	d, err := r.follow(&ref.script, t.Ticks, func() (*divergence, error) {
		c.keepForFresh()
		wanted := int64(loadsInAMatch)
		if time.Since(began) > loadTime || t.entry != "" {
			wanted /= 10
		}
		// A replay that was made to show a fault ends with it.
		isLate := r.Tick() == t.Ticks || t.Replay != "" && t.length-r.Tick() <= lateLoads
		if choices.Int64N(t.Ticks) >= wanted && !isLate {
			return nil, nil
		}
		return c.reload()
	})
	switch {
	case c.failure != nil:
		t.report.Findings = append(t.report.Findings, *c.failure)
		return nil
	case d != nil:
		return t.blame(ref, r, d, fmt.Sprintf("a game loaded from a save of tick %d differs at tick %d", c.lastLoad, d.tick),
			"Step depends on something that a load does not bring back as it was: a field that Loaded would have to rebuild, a package variable, or which object a pointer leads to.")
	case c.refusals > 0 && c.loads > 0:
		t.report.Skip(report.SaveLoad, fmt.Sprintf("only %d of %d saves could be made: %v", c.loads, c.loads+c.refusals, c.refusal))
	case c.refusals > 0:
		t.report.Skip(report.SaveLoad, c.refusal.Error())
	case err == nil:
		return c.loadInFreshProcess()
	}
	return err
}

// reload moves the match into a new game.
func (c *saveLoad[S, I]) reload() (*divergence, error) {
	tick := c.run.Tick()
	data, err := c.run.Marshal()
	if errors.Is(err, state.ErrNotEncodable) {
		c.refuse(err)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if c.meetsNewType() { // in an unhashed field, which only a save enters
		c.fresh.sample(tick, data)
	}
	fresh, err := c.start(report.SaveLoad, c.ref.setup)
	if err != nil {
		return nil, err
	}
	if fresh.call(report.Loaded, tick, func() { err = fresh.Unmarshal(data) }); err != nil {
		return nil, c.fail(tick, fmt.Sprintf("the save of tick %d does not load: %v", tick, err), state.Diff{})
	}
	c.loads, c.lastLoad = c.loads+1, tick
	before := c.run.Sim
	c.run.Sim = fresh.Sim
	if d := c.run.diverged(&c.ref.script); d != nil {
		return d, nil
	}
	if !bytes.Equal(canonical(before), canonical(fresh.Sim)) {
		return nil, c.fail(tick, fmt.Sprintf("the save of tick %d, loaded and saved again, gives other bytes", tick), savedDiff(before, fresh.Sim))
	}
	return nil, nil
}

func (c *saveLoad[S, I]) refuse(err error) {
	if c.refusals++; c.refusal == nil {
		c.refusal = err
	}
}

func (c *saveLoad[S, I]) fail(tick int64, message string, diff state.Diff) error {
	c.failure = &report.Finding{Check: report.SaveLoad, Seed: c.run.seed, Tick: tick, Message: message}
	c.failure.SetDiff(diff)
	return errLoadFailed
}

// canonical leaves out capacities, which a type's LoadStateForm is free to change.
func canonical[S, I any](sim *lockstep.Sim[S, I]) (data []byte) {
	sim.With(func(v *S) { data, _ = sim.Schema().Marshal(v) }) // a failure differs from any save
	return data
}

// savedDiff compares all that is saved, which includes the unhashed fields.
func savedDiff[S, I any](a, b *lockstep.Sim[S, I]) state.Diff {
	var captures []*state.Capture
	for _, sim := range []*lockstep.Sim[S, I]{a, b} {
		sim.With(func(v *S) {
			data, _ := sim.Schema().Marshal(v) // a failure leaves no capture
			if c, err := state.ParseCapture(data); err == nil {
				captures = append(captures, c)
			}
		})
	}
	if len(captures) < 2 {
		return state.Diff{}
	}
	return captures[0].Diff(captures[1], shownDifferences)
}
