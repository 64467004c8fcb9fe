package inspect

import (
	"io"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

// A recording is a replay whose keyframes lie close enough together for a seek to feel instant.
type recording[S, I any] struct {
	sim    *lockstep.Sim[S, I]
	writer *replay.Writer
	rate   int64
	saves  bool

	keyframe int64         // the last one's tick
	played   time.Duration // what the ticks since then took
	saving   time.Duration // what it took to write
	bytes    int           // of all of them, before they are packed
}

const (
	// seekTime is the most playing time between two keyframes, unless they are dear to write.
	seekTime     = 20 * time.Millisecond
	maxSaveShare = 5 // playing takes at least this many times as long as saving
	// Past this size, keyframes come only at the longest interval.
	maxKeyframeBytes = 1 << 30
	longestSeconds   = 10
)

func newRecording[S, I any](out io.Writer, sim *lockstep.Sim[S, I]) (*recording[S, I], error) {
	header, err := replay.HeaderOf(sim)
	if err != nil {
		return nil, err
	}
	r := &recording[S, I]{sim: sim, rate: int64(header.Setup.TickRate), keyframe: sim.Tick()}
	state, err := sim.Marshal()
	r.saves = err == nil && len(state) <= replay.MaxStateSize
	r.writer, err = replay.NewWriter(out, header, replay.Start{Tick: sim.Tick(), Checksum: sim.Checksum(), Present: sim.Present(), State: state})
	return r, err
}

// add is told how long the tick took with its checksum, which is what it adds to a seek.
func (r *recording[S, I]) add(frame lockstep.Frame[[]byte], checksum uint64, took time.Duration) error {
	if err := r.writer.WriteTick(frame, checksum); err != nil {
		return err
	}
	r.played += took
	isDue := r.played > max(seekTime, maxSaveShare*r.saving) && r.bytes < maxKeyframeBytes
	if !r.saves || !isDue && r.sim.Tick()-r.keyframe < longestSeconds*r.rate {
		return nil
	}
	began := time.Now()
	state, err := r.sim.Marshal()
	if r.saves = err == nil && len(state) <= replay.MaxStateSize; !r.saves { // such as for a callback that is new in the state
		return nil
	}
	err = r.writer.WriteKeyframe(state)
	r.keyframe, r.played, r.saving, r.bytes = r.sim.Tick(), 0, time.Since(began), r.bytes+len(state)
	return err
}

// flushed writes what is waiting, and returns the last tick that the file has. The next tick reports a failure.
func (r *recording[S, I]) flushed() int64 {
	_ = r.writer.Flush()
	return r.writer.Tick()
}
