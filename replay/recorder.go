package replay

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/input"
	"github.com/lockstep/lockstep/internal/seats"
	"github.com/lockstep/lockstep/probe"
	"github.com/lockstep/lockstep/replay/internal/chunk"
)

// Config says what a recording keeps. The zero Config suits a shipped game.
type Config struct {
	Checksums ChecksumLevel
	Probes    ProbeLevel
	// KeyframeEvery is how much play lies between stored states: 0 for 10 seconds, or negative for none.
	// They make seeking quick, and let a mismatch name its field.
	KeyframeEvery time.Duration
}

// Recorder steps a Sim and records the match. Step the Sim only through it.
//
// A failure to record never stops the game: see [Recorder.Err].
// If Step panics, the replay is finished with the tick that panicked, and the panic goes on.
type Recorder[S, I any] struct {
	sim    *lockstep.Sim[S, I]
	writer *Writer
	codec  *input.Codec[I]
	inputs [][]byte

	keyframeEvery int64 // in ticks
	lastKeyframe  int64
	crashes       *crashLog               // nil unless the recording is kept only after a panic
	lastGood      *lockstep.History[S, I] // with crashes: the tick before the one that is running
	closed        bool
	closeErr      error
}

// NewRecorder starts a recording at the Sim's present tick. After tick 0, that needs a state that can be encoded.
// The recorder writes to w from within Step, once for every second of play; a file needs no buffer in front of it.
func NewRecorder[S, I any](w io.Writer, sim *lockstep.Sim[S, I], config Config) (*Recorder[S, I], error) {
	r := &Recorder[S, I]{sim: sim}
	if err := r.begin(&chunk.Writer{To: w, Version: versionFor(sim.Setup())}, config); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Recorder[S, I]) begin(out chunkSink, config Config) error {
	if config.Probes != NoProbes && !probe.Enabled {
		return errors.New("replay: this build has no probes to record; build it with -tags lockstep_probe")
	}
	header, err := HeaderOf(r.sim)
	if err != nil {
		return err
	}
	header.Checksums, header.Probes = config.Checksums, config.Probes
	if r.codec, err = input.NewCodec[I](r.sim.Schema()); err != nil {
		return wrap(err)
	}
	r.inputs, r.lastKeyframe = make([][]byte, header.Setup.Players), r.sim.Tick()
	if config.KeyframeEvery >= 0 {
		r.keyframeEvery = ticksIn(cmp.Or(config.KeyframeEvery, 10*time.Second), header.Setup.TickRate)
	}
	start, kind := Start{Tick: r.sim.Tick(), Checksum: r.sim.Checksum(), Present: r.sim.Present()}, noState
	if r.keyframeEvery > 0 || start.Tick > 0 {
		kind, start.State = r.state()
	}
	if r.writer, err = newWriter(out, header, start, kind); r.writer == nil {
		return err
	}
	if config.Probes != NoProbes {
		r.sim.SetProbes(r.writer.writeProbe)
	}
	return nil // a first write that failed is for Err, like any other
}

func ticksIn(d time.Duration, rate int) int64 {
	return max(1, d.Round(time.Millisecond).Milliseconds()*int64(rate)/1000)
}

// state returns the most that can be kept of the present state.
func (r *Recorder[S, I]) state() (stateKind, []byte) {
	data, err := r.sim.Marshal()
	// A crash file must not start from a state that only this process can load.
	if err == nil && (r.crashes == nil || len(r.sim.Schema().Unregistered()) == 0) {
		return savedState, data
	}
	return capturedState, r.sim.Capture().Bytes()
}

// Step is [lockstep.Sim.Step], recorded.
func (r *Recorder[S, I]) Step(inputs ...I) error {
	return r.StepFrame(lockstep.Frame[I]{Inputs: inputs})
}

// StepFrame is [lockstep.Sim.StepFrame], recorded. Its errors are the Sim's alone.
func (r *Recorder[S, I]) StepFrame(frame lockstep.Frame[I]) error {
	before := r.sim.Tick()
	if !r.inStep() {
		return r.sim.StepFrame(frame)
	}
	// Before the step, because an input may lead into the state.
	encoded, problem := r.encode(frame)
	if r.crashes != nil {
		r.lastGood.Save()
		r.lastGood.Forget(0, before-1)
	}
	defer func() {
		if value := recover(); value != nil {
			r.finishWithPanic(encoded, describePanic(before+1, value))
			panic(value)
		}
	}()
	err := r.sim.StepFrame(frame)
	switch {
	case r.sim.Tick() == before: // the frame was refused
	case problem != nil:
		_ = r.writer.stop(problem) // Err reports it, as it does the next
	case r.writer.WriteTick(encoded, r.checksum()) == nil && r.keyframeDue():
		r.writeKeyframe()
	}
	return err
}

// inStep reports whether the recording goes on, and stops it if the Sim has moved without it.
func (r *Recorder[S, I]) inStep() bool {
	if r.writer.err == nil && r.sim.Tick() != r.writer.tick {
		_ = r.writer.stop(fmt.Errorf("the Sim went to tick %d without the Recorder; after a load, Restore or Reset, start a new one", r.sim.Tick()))
	}
	return r.writer.err == nil
}

func (r *Recorder[S, I]) encode(frame lockstep.Frame[I]) (encoded lockstep.Frame[[]byte], err error) {
	encoded = lockstep.Frame[[]byte]{Joined: frame.Joined, Left: frame.Left, Missed: frame.Missed, Profiles: frame.Profiles}
	encoded.Inputs = r.inputs[:min(len(frame.Inputs), len(r.inputs))]
	playing := seats.After(r.sim.Present(), frame.Joined, frame.Left) &^ frame.Missed
	for slot := range encoded.Inputs {
		if r.inputs[slot] = r.inputs[slot][:0]; playing.Has(slot) && err == nil {
			r.inputs[slot], err = r.codec.Append(r.inputs[slot], frame.Inputs[slot])
		}
	}
	return encoded, err
}

func (r *Recorder[S, I]) checksum() uint64 {
	if r.writer.header.Checksums == NoChecksums {
		return 0
	}
	return r.sim.Checksum()
}

func (r *Recorder[S, I]) keyframeDue() bool {
	return r.keyframeEvery > 0 && r.sim.Tick()-r.lastKeyframe >= r.keyframeEvery && (r.crashes == nil || !r.crashes.streaming())
}

func (r *Recorder[S, I]) writeKeyframe() {
	if r.lastKeyframe != r.sim.Tick() {
		r.lastKeyframe = r.sim.Tick()
		r.writer.writeKeyframe(r.state())
	}
}

func (r *Recorder[S, I]) finishWithPanic(frame lockstep.Frame[[]byte], p *Panic) {
	if r.crashes != nil {
		r.lastGood.Restore(p.Tick - 1)
		r.writeKeyframe()
	}
	r.writer.writePanic(frame, p)
	err := r.writer.Finish(nil)
	if r.crashes != nil {
		err = r.crashes.keep(err)
	}
	r.end(err)
}

func (r *Recorder[S, I]) end(err error) {
	r.closed, r.closeErr, r.lastGood = true, err, nil
	if r.writer.header.Probes != NoProbes {
		r.sim.SetProbes(nil)
	}
}

// Err returns why the recording has stopped, or nil if it has not failed. It is cheap enough to ask every frame.
func (r *Recorder[S, I]) Err() error {
	if r.closed {
		return r.closeErr
	}
	return r.writer.err
}

// Close finishes the replay with the final state and the game's outcome, and returns what Err then does.
// It does not close the io.Writer. Later steps are run and not recorded.
func (r *Recorder[S, I]) Close() error {
	switch {
	case r.closed:
	case r.crashes != nil:
		r.end(errors.Join(r.writer.err, r.crashes.discard()))
		r.writer.err = errFinished
	case r.inStep():
		if r.keyframeEvery > 0 {
			r.writeKeyframe()
		}
		r.end(r.writer.Finish(new(newOutcome(r.sim.Outcome()))))
	default:
		r.end(r.writer.err)
	}
	return r.closeErr
}
