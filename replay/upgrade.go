package replay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/lockstep/lockstep"
)

// UpgradeConfig is how an upgrade is limited and followed. It plays the match twice, and OnTick hears both.
type UpgradeConfig struct {
	VerifyConfig
	// OutcomeOnly accepts a replay that has no keyframes if the match ends as it claims.
	OutcomeOnly bool
}

// ErrNoKeyframes is in the error from [Upgrade] for a replay whose checksums no longer hold, and which has no states to compare.
var ErrNoKeyframes = errors.New("the replay has no keyframes, so a changed layout cannot be told from changed play")

// Upgrade re-runs a replay of another version as [Verify] does. If the verdict is [Verdict.SamePlay], it records the match again
// to w, with this build's version, inputs, checksums and keyframes. Otherwise it writes nothing, and the verdict names the first
// field that has changed. Probes and the sides of a desync are left out. After an error, discard what was written.
func Upgrade[S, I any](ctx context.Context, game lockstep.Game[S, I], file *File, w io.Writer, config UpgradeConfig) (*Verdict, error) {
	v, hasKeyframes := &verifier[S, I]{config: config.VerifyConfig}, file.lastState > file.FirstTick
	if config.OutcomeOnly && !hasKeyframes {
		if file.Claim == nil || game.Outcome == nil {
			return nil, errors.New("replay: it has neither keyframes nor an outcome to compare; keep the build that recorded it")
		}
		v.fields = fieldCheck{on: true, outcomeOnly: true}
	}
	verdict, err := v.verify(ctx, game, file)
	switch {
	case err != nil:
		return nil, err
	case verdict.Status == Diverged && verdict.Mismatch.Tick == file.FirstTick && verdict.Diff.Empty() && !hasKeyframes:
		return nil, wrap(ErrNoKeyframes)
	case !verdict.SamePlay():
		return verdict, nil
	}
	r := rerecording[S, I]{file: file, onTick: config.OnTick}
	crash := catch(&r.running, func() { err = r.run(ctx, game, w) })
	if err != nil {
		return nil, err
	}
	if (crash != nil) != (verdict.Panic != nil) || crash == nil && r.sim.Checksum() != verdict.Checksum {
		return nil, errors.New("replay: this build played the match in two ways, so it is not deterministic; run lockstep check")
	}
	return verdict, r.recorder.Err()
}

// rerecording plays a replay's inputs into a Recorder.
type rerecording[S, I any] struct {
	file     *File
	onTick   func(int64)
	sim      *lockstep.Sim[S, I]
	recorder *Recorder[S, I]
	running  int64
}

func (r *rerecording[S, I]) run(ctx context.Context, game lockstep.Game[S, I], w io.Writer) error {
	player, err := NewPlayer(game, r.file, PlayConfig{Headless: true, Memory: -1})
	if err != nil {
		return err
	}
	r.sim = player.sim
	if r.recorder, err = NewRecorder(w, r.sim, Config{Checksums: r.file.Checksums, KeyframeEvery: r.file.keyframeInterval()}); err != nil {
		return err
	}
	for encoded, err := range r.file.Frames() {
		r.running = r.sim.Tick() + 1
		if err == nil {
			err = player.decode(encoded)
		}
		if err == nil {
			err = r.recorder.StepFrame(player.frame)
		}
		if err = errors.Join(err, r.recorder.Err(), context.Cause(ctx)); err != nil {
			return fmt.Errorf("replay: tick %d: %w", r.running, err)
		}
		if r.onTick != nil {
			r.onTick(r.running)
		}
	}
	if !r.file.Complete { // and so it must stay
		return r.recorder.writer.Flush()
	}
	return r.recorder.Close()
}

// keyframeInterval returns about that of the recording. One without keyframes gets the usual ones, for the next patch.
func (f *File) keyframeInterval() time.Duration {
	entries := f.states.entries
	if len(entries) < 3 {
		return 0
	}
	ticks, rate := max(1, (entries[1].tick-entries[0].tick)>>f.states.halved), int64(f.Setup.TickRate)
	return time.Duration((ticks*1000+rate-1)/rate) * time.Millisecond
}
