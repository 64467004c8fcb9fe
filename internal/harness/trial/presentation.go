package trial

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/state"
)

// A fast screen draws a tick several times, and a slow one not at all.
var drawsInATick = [...]int{0, 0, 0, 0, 1, 1, 2, 3}

// errFound ends a run whose finding has been reported.
var errFound = errors.New("found")

func (t *trial[S, I]) presentation(ref *reference[S, I]) error {
	if _, draws := reflect.TypeFor[*S]().MethodByName("Draw"); draws && t.game.Draw == nil {
		t.report.Skip(report.Presentation, "the state has a Draw method and the Game has no Draw, so nothing was drawn; give it one that calls the method")
	}
	shown := ref.setup
	shown.Headless = false
	r, err := t.start(report.Presentation, shown)
	if err != nil {
		t.report.Skip(report.Presentation, fmt.Sprintf("the game starts only when Setup.Headless is set: %v", err))
		return nil
	}
	choices, culprit := dice(ref.setup, report.Presentation), report.Hook("")
	before := func() *state.Capture { return ref.captureAt(r) }
	d, err := r.follow(&ref.script, t.Ticks, func() (*divergence, error) {
		draws := drawsInATick[choices.IntN(len(drawsInATick))]
		if r.Tick() == 0 { // what a first Draw sets up, the first Step may set up too
			draws = max(1, draws)
		} else if draws == 0 {
			return nil, nil
		}
		for range draws {
			r.call(report.Draw, r.Tick(), func() { r.Draw() })
			if d := r.diverged(&ref.script); d != nil {
				culprit = report.Draw
				return d, nil
			}
		}
		if t.game.Draw != nil && t.findsStray(r, report.Draw, before) {
			return nil, errFound
		}
		r.outcome()
		if t.game.Outcome != nil && t.findsStray(r, report.Outcome, before) {
			return nil, errFound
		}
		d := r.diverged(&ref.script)
		if d != nil {
			culprit = report.Outcome
		}
		return d, nil
	})
	if errors.Is(err, errFound) {
		return nil
	} else if d == nil {
		return err
	}
	if culprit != "" {
		d.culprit = culprit
		return t.blame(ref, r, d, fmt.Sprintf("%s changes the state at tick %d", culprit, d.tick),
			string(culprit)+" runs a different number of times on each machine, so it must only read the state. Work on a copy, or skip the field.")
	}
	differsUndrawn := func(setup lockstep.Setup) bool {
		undrawn, err := t.start(report.Presentation, setup)
		if err != nil {
			return false
		}
		again, _ := undrawn.follow(&ref.script, d.tick, nil)
		return again != nil
	}
	if differsUndrawn(shown) {
		// Otherwise what the drawing left behind would look like a fault that needs no drawing.
		if t.game.Draw != nil && differsUndrawn(ref.setup) {
			f := ref.finding(report.Presentation, fmt.Sprintf("a run that is drawn differs at tick %d, and so do the runs after it", d.tick), d, r.finish(&ref.script))
			f.Advice = "Look for a package variable that Draw writes and Step reads."
			t.report.Findings = append(t.report.Findings, f)
			return nil
		}
		d.culprit = report.Headless
		return t.blame(ref, r, d, fmt.Sprintf("a headless run and one with a screen differ at tick %d", d.tick),
			"Setup.Headless must not change the state. Hand sounds and sparks to Tick.Emit, and give them random numbers of their own.")
	}
	return t.blame(ref, r, d, fmt.Sprintf("a run that is drawn differs at tick %d", d.tick),
		"Step reads something that Draw writes, such as a skipped or unhashed field or a package variable.")
}
