package trial

import (
	"fmt"
	"math/rand/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/input"
	"github.com/lockstep/lockstep/replay"
)

// recording is the match of a replay, for the checks to play in place of a match of bots.
type recording[S, I any] struct {
	setup  lockstep.Setup
	frames []lockstep.Frame[I]
}

// nextFrame returns the recording's next frame, or the bots' if rec is nil.
func (rec *recording[S, I]) nextFrame(r *run[S, I], bots *rand.Rand) lockstep.Frame[I] {
	if rec == nil {
		return nextFrame(r, bots)
	}
	return rec.frames[r.Tick()]
}

// checkRecording runs the checks on the replay that the request names.
func (t *trial[S, I]) checkRecording() (err error) {
	if t.recording, err = t.loadRecording(t.Replay, min(max(t.Ticks, t.length), t.Ticks+rareDepth)); err != nil {
		return err
	}
	t.report.Seeds = 1
	if err := t.repeat(t.Seed); err != nil || len(t.report.Findings) > 0 || t.Only != nil {
		return err
	}
	return t.compareWithRecording()
}

// loadRecording reads the first ticks of the replay that a check names.
func (s stage[S, I]) loadRecording(path string, ticks int64) (*recording[S, I], error) {
	file, err := replay.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	player, err := replay.NewPlayer(s.watched(report.Twin), file, replay.PlayConfig{Headless: true, Memory: -1})
	if err != nil {
		return nil, err
	}
	decode, err := input.Decoder(player.Sim().Schema(), s.game.OldInputs, file.Version, s.game.Version)
	if err != nil {
		return nil, err
	}
	rec := &recording[S, I]{setup: player.Sim().Setup()}
	for encoded, err := range file.Frames() {
		frame := lockstep.Frame[I]{Inputs: make([]I, len(encoded.Inputs)), Joined: encoded.Joined, Left: encoded.Left, Missed: encoded.Missed, Profiles: encoded.Profiles}
		for slot := 0; slot < len(frame.Inputs) && err == nil; slot++ {
			frame.Inputs[slot], err = decode(encoded.Inputs[slot])
		}
		if err != nil {
			return nil, fmt.Errorf("the inputs of tick %d, recorded by version %q: %w", len(rec.frames)+1, file.Version, err)
		}
		if rec.frames = append(rec.frames, frame); int64(len(rec.frames)) == ticks {
			return rec, nil
		}
	}
	return nil, fmt.Errorf("the replay has %d ticks, and not the %d asked for", len(rec.frames), ticks)
}

// compareWithRecording warns if the checks, though they agree with each other, played another match than was recorded.
func (t *trial[S, I]) compareWithRecording() error {
	file, err := replay.Open(t.Replay)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it is only read
	player, err := replay.NewPlayer(t.watched(report.Twin), file, replay.PlayConfig{Headless: true, Memory: -1})
	for err == nil && player.Sim().Tick() < t.Ticks && player.Mismatch() == nil {
		err = player.Step()
	}
	if err == nil && player.Mismatch() != nil {
		t.report.Warn(fmt.Sprintf("this build differs from the recording %v; lockstep verify shows how", player.Mismatch()))
	}
	if !file.Complete {
		t.report.Warn(fmt.Sprintf("the replay is incomplete: it was cut short after tick %d", file.LastTick))
	}
	return err
}
