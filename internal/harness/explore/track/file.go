package track

import (
	"bytes"
	"fmt"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

// Replay returns the runs as a replay of a game and a setup. It has no checksums, so that it outlives changes to the game.
func (r Runs) Replay(game replay.Header, setup lockstep.Setup) ([]byte, error) {
	frames, err := r.Frames()
	if err != nil {
		return nil, err
	}
	setup.TickRate = game.Setup.TickRate
	var file bytes.Buffer
	header := replay.Header{Game: game.Game, Version: game.Version, Assets: game.Assets, Setup: setup, Checksums: replay.NoChecksums}
	w, err := replay.NewWriter(&file, header, replay.Start{})
	if err != nil {
		return nil, err
	}
	inputs := make([][]byte, setup.Players)
	for _, f := range frames {
		clear(inputs)
		for slot, in := range f.Inputs[:min(len(inputs), len(f.Inputs))] {
			inputs[slot] = []byte(in)
		}
		_ = w.WriteTick(lockstep.Frame[[]byte]{Inputs: inputs, Joined: f.Joined, Left: f.Left, Missed: f.Missed, Profiles: f.Profiles}, 0) // Finish returns the error
	}
	err = w.Finish(nil)
	return file.Bytes(), err
}

// Read returns all that is played in a replay.
func Read(file *replay.File) (Runs, error) {
	if file.FirstTick > 0 {
		return nil, fmt.Errorf("it starts from a stored state at tick %d, and not from tick 0", file.FirstTick)
	} else if file.LastTick >= MaxTicks {
		return nil, fmt.Errorf("it has %d ticks, and the limit is %d", file.LastTick, MaxTicks)
	}
	var frames []Frame
	for f, err := range file.Frames() {
		if err != nil {
			return nil, err
		}
		frame := Frame{Joined: f.Joined, Left: f.Left, Missed: f.Missed}
		for _, in := range f.Inputs {
			frame.Inputs = append(frame.Inputs, string(in))
		}
		for _, profile := range f.Profiles {
			frame.Profiles = append(frame.Profiles, bytes.Clone(profile))
		}
		frames = append(frames, frame)
	}
	return RunsOf(frames), nil
}
