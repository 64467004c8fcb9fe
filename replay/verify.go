package replay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/probe"
	"github.com/lockstep/lockstep/state"
)

// VerifyConfig is how a verification is limited and followed.
type VerifyConfig struct {
	MaxTicks int64            // a longer replay is refused unplayed, with [ErrLimit]; 0 means the format's limit
	OnTick   func(tick int64) // after each tick
	OnProbe  func(*Probe)     // for each probe that matches
}

func (c VerifyConfig) admit(ticks int64) error {
	if c.MaxTicks > 0 && ticks > c.MaxTicks {
		return fmt.Errorf("replay: %w: it has %d ticks, and the most allowed here is %d", ErrLimit, ticks, c.MaxTicks)
	}
	return nil
}

const shownDifferences = 8

// Verify re-runs a replay, headless, and compares its checksums, keyframes, probes and outcome with what happens.
// Where the layout of the state has changed since, it compares the fields that both versions have at each keyframe.
// A panic in the game becomes the verdict. The error is for a replay that cannot be run, or a context that ended;
// the context is heeded between ticks.
func Verify[S, I any](ctx context.Context, game lockstep.Game[S, I], file *File, config VerifyConfig) (verdict *Verdict, err error) {
	return (&verifier[S, I]{config: config}).verify(ctx, game, file)
}

func (v *verifier[S, I]) verify(ctx context.Context, game lockstep.Game[S, I], file *File) (verdict *Verdict, err error) {
	if err := v.config.admit(file.LastTick - file.FirstTick); err != nil {
		return nil, err
	}
	v.Claim, v.RecordedPanic, v.fields.agreed = file.Claim, file.Panic, -1
	v.Panic = catch(&v.running, func() {
		if err = v.start(game, file); err == nil {
			err = v.run(ctx)
		}
	})
	if v.probes != nil {
		v.Probe, v.Probes, err = v.probes.mismatch, v.probes.matched, errors.Join(err, wrap(v.probes.err))
	}
	if err != nil {
		return nil, err
	}
	v.conclude(file)
	return &v.Verdict, nil
}

// catch runs work, and describes a panic in it.
func catch(tick *int64, work func()) (p *Panic) {
	defer func() {
		if value := recover(); value != nil {
			p = describePanic(*tick, value)
		}
	}()
	work()
	return nil
}

type verifier[S, I any] struct {
	Verdict
	config  VerifyConfig
	player  *Player[S, I]
	probes  *probeCheck
	scratch *lockstep.Sim[S, I] // to load keyframes into

	running     int64 // the tick that a panic would belong to
	compared    bool  // a keyframe has been compared since the mismatch
	badKeyframe bool
	fields      fieldCheck
}

func (v *verifier[S, I]) start(game lockstep.Game[S, I], file *File) (err error) {
	if v.player, err = NewPlayer(game, file, PlayConfig{Headless: true, Memory: -1}); err != nil {
		return err
	}
	now, err := HeaderOf(v.player.sim)
	v.Changes = changesBetween(file.Header, now)
	if file.Checksums == NoChecksums {
		v.uncheck("the states along the way, because the replay holds no checksums")
	}
	if file.Probes != NoProbes && !probe.Enabled {
		v.uncheck("its probes, because this build lacks the tag lockstep_probe")
	} else if file.Probes != NoProbes {
		v.probes = newProbeCheck(file, v.config.OnProbe)
		v.player.sim.SetProbes(v.probes.hear)
	}
	// Back to before the first keyframe, so that it is checked like the rest.
	v.player.reader = file.readFrom(file.start.Offset())
	return err
}

func (v *verifier[S, I]) uncheck(what string) {
	if !slices.Contains(v.Unchecked, what) && len(v.Unchecked) < shownDifferences {
		v.Unchecked = append(v.Unchecked, what)
	}
}

func (v *verifier[S, I]) run(ctx context.Context) error {
	p := v.player
	for {
		v.Tick = p.sim.Tick()
		if err := v.checkKeyframes(); err != nil {
			return wrap(err)
		}
		if v.Mismatch = v.mismatch(); v.knowsEnough() {
			break
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := v.step(); errors.Is(err, io.EOF) {
			if p.file.FirstTick == 0 {
				v.Outcome = new(newOutcome(p.sim.Outcome()))
			}
			break
		} else if err != nil {
			return err
		}
	}
	v.Checksum = p.sim.Checksum()
	return nil
}

func (v *verifier[S, I]) step() error {
	v.running = v.Tick + 1
	if err := v.player.Step(); err != nil {
		v.running = v.Tick
		return err
	}
	if v.probes != nil {
		v.probes.endTick()
		if v.running > v.player.file.LastTick && v.probes.mismatch != nil && v.probes.mismatch.Recorded == nil {
			v.probes.mismatch = nil // the recording's panic came before this probe
		}
	}
	if v.config.OnTick != nil {
		v.config.OnTick(v.running)
	}
	return nil
}

// knowsEnough reports whether going on could add nothing. After a mismatch, the next keyframe can still name a field.
func (v *verifier[S, I]) knowsEnough() bool {
	if v.Mismatch != nil {
		return v.compared || v.Tick >= v.player.file.lastState
	}
	return v.badKeyframe || v.probes != nil && (v.probes.mismatch != nil || v.probes.err != nil)
}

func (v *verifier[S, I]) checkKeyframes() error {
	p := v.player
	for !v.badKeyframe && !v.compared {
		k, err := p.reader.nextKeyframe()
		if k == nil {
			return err
		}
		diff, err := v.compare(k)
		switch {
		case errors.Is(err, errForeignKeyframe):
			v.badKeyframe = true
		case errors.Is(err, ErrDamaged):
			return err
		case err != nil:
			v.uncheck("a keyframe, because " + err.Error())
		}
		switch {
		case v.fields.on && (p.mismatch != nil || !diff.Empty()):
			v.compared = !diff.Empty()
		case p.mismatch != nil:
			v.compared = k.kind != noState
		case !diff.Empty() || !p.matches(k) || p.file.Checksums != NoChecksums && k.chain != p.chain:
			v.badKeyframe = true
		}
		if !diff.Empty() {
			v.Diff, v.DiffTick = diff, k.tick
		}
	}
	return nil
}

// compare returns how a keyframe's state differs from the run's.
func (v *verifier[S, I]) compare(k *keyframe) (diff state.Diff, err error) {
	sim := v.player.sim
	stored, err := k.state.Unpack(nil)
	if err != nil || k.kind == noState {
		return diff, err
	}
	if k.kind == capturedState {
		recorded, err := state.ParseCapture(stored)
		if err != nil {
			return diff, err
		}
		if v.noteLayout(recorded) {
			return v.compareFields(recorded, k.tick)
		}
		return recorded.Diff(sim.Capture(), shownDifferences), nil
	}
	// Equal bytes are the rule, and spare a game with package variables a second call of its New.
	if own, err := sim.Marshal(); err == nil && bytes.Equal(own, stored) {
		v.fields.agreed = k.tick
		return diff, nil
	}
	if recorded, err := state.ParseCapture(stateIn(stored)); err == nil && v.noteLayout(recorded) {
		return v.compareFields(recorded, k.tick)
	}
	if v.scratch == nil {
		game := sim.Game()
		game.Migrate = nil // it would make the stored state another
		if v.scratch, err = lockstep.NewSim(game, sim.Setup()); err != nil {
			return diff, err
		}
	}
	if err := v.player.load(v.scratch, k); err != nil {
		return diff, err
	}
	return v.scratch.Capture().Diff(sim.Capture(), shownDifferences), nil
}

func (v *verifier[S, I]) conclude(file *File) {
	byFields := v.concludeFields(file)
	switch {
	case v.Probe != nil && (v.Mismatch == nil || v.Probe.Tick <= v.Mismatch.Tick):
		v.Status = ProbeDiffers
	case v.Mismatch != nil:
		v.Status = Diverged
	case v.Panic != nil:
		v.Status = Panicked
	case v.badKeyframe:
		v.Status = BadKeyframe
	case !file.Complete:
		v.Status = Incomplete
	case file.FirstTick > 0:
		v.Status = Excerpt
	case v.Claim != nil && *v.Claim != *v.Outcome:
		v.Status = WrongOutcome
	case byFields:
		v.Status = LayoutChanged
	default:
		v.Status = Verified
	}
	switch {
	case v.Mismatch == nil || !v.Diff.Empty() || v.fields.on:
	case v.compared && len(v.Unchecked) == 0:
		v.uncheck(fmt.Sprintf("which field differs, because the states agree again at tick %d, the next keyframe", v.Tick))
	case !v.compared:
		v.uncheck("which field differs, because the run reached no keyframe after the mismatch")
	}
}
