package trial

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/state"
)

const adviceForTwins = "Look for map order, a clock, a global random number or variable, a goroutine or an address."

const adviceForSharing = "One run's %s changed while only the other was stepped. Unless a goroutine wrote it, both hold the same pointer, " +
	"slice or map, as from a package variable or a component's default value. Give each match a copy of its own."

// twin steps two copies in turn, so that whatever they share through the process shows too.
func (t *trial[S, I]) twin(ref *reference[S, I]) error {
	a, err := t.start(report.Twin, ref.setup)
	if err != nil {
		return err
	}
	if err := t.resume(ref, a); err != nil {
		return err
	}
	ref.record(a)
	b, err := t.start(report.Twin, ref.setup)
	if err != nil {
		return err
	}
	bots := dice(ref.setup, "bots")
	for {
		t.audit(ref, a)
		if b.Checksum() != ref.checksums[b.Tick()] {
			t.twinsDiffer(ref, a, b, bots)
			return nil
		}
		if t.breaksInvariant(ref, a) {
			return nil
		}
		if a.Tick() == t.Ticks {
			break
		}
		frame := t.recording.nextFrame(a, bots)
		if t.game.Bot != nil && a.Checksum() != ref.checksums[a.Tick()] {
			f := report.Finding{Check: report.Twin, Seed: a.seed, Tick: a.Tick(), Culprit: report.Bot, Message: fmt.Sprintf("Bot changes the state at tick %d", a.Tick())}
			f.SetDiff(b.Capture().Diff(a.Capture(), shownDifferences))
			f.Advice = "A Bot runs on one machine only. It must only read the state, and draw from the generator that it is given."
			t.report.Findings = append(t.report.Findings, f)
			return nil
		}
		if t.game.Bot != nil && t.findsStray(a, report.Bot, b.Capture) {
			return nil
		}
		ref.frames = append(ref.frames, frame)
		if err := a.step(frame); err != nil {
			return err
		}
		if t.findsStray(a, report.Step, b.Capture) {
			return nil
		}
		ref.record(a)
		if err := b.step(frame); err != nil {
			return err
		}
	}
	ref.outcome, ref.ended = a.outcome(), time.Now()
	if err := t.crossClockSteps(ref); err != nil {
		return err
	}
	t.checkShared(a)
	return t.warn(ref)
}

func (t *trial[S, I]) twinsDiffer(ref *reference[S, I], a, b *run[S, I], bots *rand.Rand) {
	f := report.Finding{Check: report.Twin, Seed: a.seed, Tick: a.Tick(), Advice: adviceForTwins}
	f.Message = fmt.Sprintf("two runs with the same inputs differ at tick %d", f.Tick)
	// The record is from before the second copy ran, which may have changed the first through memory that they share.
	now := a.Capture()
	first := now
	if f.Tick < int64(len(ref.captures)) {
		first = ref.captures[f.Tick]
	}
	if f.SetDiff(first.Diff(b.Capture(), shownDifferences)); f.Tick == 0 {
		f.Message = "two new games with the same setup differ at tick 0"
	}
	changed := first.Diff(now, shownDifferences).Differences
	if i := slices.IndexFunc(changed, f.HasField); i >= 0 {
		f.Shared, f.Advice = changed[i].Path, fmt.Sprintf(adviceForSharing, changed[i].Path)
	}
	extend := func() lockstep.Frame[I] {
		ref.frames = append(ref.frames, t.recording.nextFrame(a, bots))
		return ref.frames[a.Tick()]
	}
	if t.illustrate {
		afterA := a.aftermath(t.Ticks, func() error { return a.step(extend()) })
		f.Illustration = Illustrate(afterA, b.aftermathOf(&ref.script))
	}
	// If the first copy panics on the way, finish says so.
	playOn := func(until int64) {
		_ = Catch(t.marker, func() {
			for failed := false; !failed && a.Tick() < until; {
				failed = a.step(extend()) != nil
			}
		})
	}
	if t.Checkpoints {
		playOn(min(t.Ticks, f.Tick+checkpointLead))
	} else if t.game.Outcome != nil && t.Only == nil {
		playOn(t.Ticks)
		f.Outcome = &report.Outcomes{A: a.finish(&ref.script), B: b.finish(&ref.script)}
		f.Outcome.Differs = f.Outcome.A != f.Outcome.B
	}
	t.report.Findings = append(t.report.Findings, f)
}

// An audit costs several captures, so a long match or a large state has one only now and then.
const (
	auditedTicks = 1000
	auditedBytes = 8 << 20
	auditEvery   = 61
)

func (t *trial[S, I]) audit(ref *reference[S, I], r *run[S, I]) {
	costly := r.Tick() > auditedTicks || len(ref.captures[0].Bytes()) > auditedBytes
	if t.Only != nil || costly && r.Tick()%auditEvery != 0 && r.Tick() != t.Ticks {
		return
	}
	r.With(func(v *S) {
		// A rule that has matched nothing yet may still do so.
		t.report.Unseen = slices.DeleteFunc(t.report.Unseen, func(u state.Unseen) bool { return u.Count == 0 })
		for _, u := range r.Schema().Audit(v) {
			if u.Untyped {
				t.reportUntyped(r, u)
				continue
			}
			i := slices.IndexFunc(t.report.Unseen, func(known state.Unseen) bool { return known.Rule == u.Rule && known.Why == u.Why })
			if i < 0 {
				t.report.Unseen = append(t.report.Unseen, u)
			} else {
				t.report.Unseen[i].Count = max(t.report.Unseen[i].Count, u.Count)
			}
		}
	})
}

func (t *trial[S, I]) checkShared(r *run[S, I]) {
	if diff := r.Schema().SharedChanges(shownDifferences); !diff.Empty() {
		f := report.Finding{Check: report.Twin, Seed: r.seed, Tick: r.Tick(), Message: fmt.Sprintf("a shared table was changed by tick %d", r.Tick())}
		f.SetDiff(diff)
		f.Advice = "A table declared with state.Shared must not change after New. Declare it with state.Global instead."
		t.report.Findings = append(t.report.Findings, f)
	}
}

func (t *trial[S, I]) warn(ref *reference[S, I]) error {
	const stuck = "; if the game waits in a menu, give it a Bot or a level that starts in play, and see what ran with --cover"
	if t.report.Runs > 1 || t.Only != nil || t.entry != "" {
		return nil
	}
	if !slices.ContainsFunc(ref.checksums, func(sum uint64) bool { return sum != ref.checksums[0] }) {
		t.report.Warn("the state never changed, so the checks showed very little" + stuck)
		return nil
	}
	if reflect.TypeFor[I]().Size() == 0 {
		return nil
	}
	idle := script[I]{frames: make([]lockstep.Frame[I], len(ref.frames)), checksums: ref.checksums}
	for i, frame := range ref.frames {
		idle.frames[i], idle.frames[i].Inputs = frame, nil
	}
	r, err := t.start(report.Twin, ref.setup)
	if err != nil {
		return err
	}
	d, err := r.follow(&idle, t.Ticks, nil)
	if d == nil {
		t.report.Warn(report.IgnoresInputs + stuck)
	}
	return err
}
