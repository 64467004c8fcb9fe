package trial

import (
	"bytes"
	"fmt"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/input"
	"github.com/lockstep/lockstep/state"
)

const adviceForPredict = "Predict runs only on the machines where an input is late, so it must change nothing. " +
	"Return a new input, and copy any slice, map or pointer in it before you change that."

// predict plays the match with a call of Predict on every input, as if each next one were late.
func (t *trial[S, I]) predict(ref *reference[S, I]) error {
	if t.game.Predict == nil || t.report.Failed(report.Rollback) {
		return nil
	}
	r, err := t.start(report.Rollback, ref.setup)
	if err != nil {
		return err
	}
	codec, err := input.NewCodec[I](r.Schema())
	if err != nil {
		return err
	}
	fail := func(what string, diff state.Diff) {
		f := report.Finding{Check: report.Rollback, Seed: r.seed, Tick: r.Tick(), Culprit: report.Predict, Advice: adviceForPredict}
		f.Message = fmt.Sprintf("Predict changes %s at tick %d", what, f.Tick)
		f.SetDiff(diff)
		t.report.Findings = append(t.report.Findings, f)
	}
	var inputChange state.Diff
	message := "a run in which Predict is called differs at tick %d"
	d, err := r.follow(&ref.script, t.Ticks, func() (*divergence, error) {
		lasts := make([]I, 1) // until a player's first input arrives, the last one is zero
		if r.Tick() > ref.first {
			lasts = ref.frames[r.Tick()-1].Inputs
		}
		for _, last := range lasts {
			if inputChange = r.guessAfter(codec, last); !inputChange.Empty() {
				return &divergence{}, nil
			}
		}
		d := r.diverged(&ref.script)
		if d != nil {
			message, d.culprit = "Predict changes the state at tick %d", report.Predict
		}
		return d, nil
	})
	if !inputChange.Empty() {
		fail("the input that it is given", inputChange)
	} else if d != nil {
		f := ref.finding(report.Rollback, fmt.Sprintf(message, d.tick), d, r.finish(&ref.script))
		f.Advice = adviceForPredict
		t.report.Findings = append(t.report.Findings, f)
	} else if diff := r.Schema().SharedChanges(shownDifferences); !diff.Empty() {
		fail("a shared table", diff)
	}
	return err
}

// guessAfter calls Predict on a copy of last and then on its own guess, as for an input that is two ticks late.
// It returns how a call changed its argument.
func (r *run[S, I]) guessAfter(codec *input.Codec[I], last I) state.Diff {
	for range 2 {
		before, err := codec.Append(nil, last)
		if err != nil {
			break // a session takes such a guess for zero
		}
		given, err := codec.Decode(before)
		if err != nil {
			break
		}
		r.call(report.Predict, r.Tick(), func() { r.With(func(*S) { last = r.Game().Predict(given) }) })
		if after, _ := codec.Append(nil, given); !bytes.Equal(before, after) {
			original, _ := codec.Decode(before) // as above
			return codec.Schema.Diff(&original, &given, shownDifferences)
		}
	}
	return state.Diff{}
}
