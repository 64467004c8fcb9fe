package replay

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/seats"
	"github.com/lockstep/lockstep/replay/internal/chunk"
	"github.com/lockstep/lockstep/replay/internal/ticklog"
)

// Writer writes a replay from inputs that are already bytes, as [state.Schema.AppendCompact] makes them.
// It suits a host that knows nothing of the game, or a rollback session that logs only confirmed ticks.
// A game that steps straight ahead uses a [Recorder].
//
// It writes once for every second of play, and when a player joins with a profile.
// After an error it writes no more, and every method returns that error.
// What it has written by then is an incomplete replay.
type Writer struct {
	header Header
	out    chunkSink
	err    error

	tick     int64
	checksum uint64
	checks   checks
	ticks    ticklog.Encoder
	probes   probeEncoder
	network  networkLog `lockstep:"-"`
	payload  []byte

	hasDesync bool
}

type chunkSink interface {
	Put(kind chunk.Kind, payload []byte) error
}

// Start is the moment at which a replay begins. For one at tick 0, Checksum is all that is needed.
type Start struct {
	Tick     int64
	Checksum uint64
	Present  lockstep.Slots // at tick 0, the setup decides
	State    []byte         // from [lockstep.Sim.Marshal]
}

// NewWriter writes the header and the start to w.
func NewWriter(w io.Writer, header Header, start Start) (*Writer, error) {
	if header.Probes != NoProbes {
		return nil, errors.New("replay: a Writer cannot hear probes; use a Recorder")
	}
	return newWriter(&chunk.Writer{To: w, Version: versionFor(header.Setup)}, header, start, kindOfSave(start.State))
}

func kindOfSave(save []byte) stateKind {
	if len(save) == 0 {
		return noState
	}
	return savedState
}

func newWriter(out chunkSink, header Header, start Start, kind stateKind) (*Writer, error) {
	if err := checkProfiles(header.Setup); err != nil {
		return nil, fmt.Errorf("replay: in this header, %w", err)
	}
	payload := header.append(nil)
	// The reader's checks are the only ones, so nothing can be written that cannot be read.
	if _, err := parseHeader(payload, versionFor(header.Setup)); err != nil {
		return nil, fmt.Errorf("replay: with this header, %w", err)
	}
	if start.Tick == 0 {
		start.Present = allSlots(header.Setup) &^ header.Setup.Vacant
	}
	switch {
	case start.Tick < 0 || start.Tick > MaxTicks || start.Present&^allSlots(header.Setup) != 0:
		return nil, fmt.Errorf("replay: cannot start at tick %d with slots %v present; the most are %d ticks and %d players",
			start.Tick, start.Present, MaxTicks, header.Setup.Players)
	case start.Tick > 0 && (kind != savedState || len(start.State) > MaxStateSize):
		return nil, fmt.Errorf("replay: a replay that starts at tick %d needs the state there, encoded in at most %d bytes; record from tick 0",
			start.Tick, MaxStateSize)
	}
	w := &Writer{header: header, out: out, tick: start.Tick, checksum: start.Checksum}
	w.checks = checks{level: header.Checksums, chain: link(0, start.Checksum)}
	w.probes.level, w.ticks.Present = header.Probes, start.Present
	w.put(headerChunk, payload)
	w.writeKeyframe(kind, start.State)
	return w, w.err
}

// Tick returns the number of the last tick that was written.
func (w *Writer) Tick() int64 { return w.tick }

func (w *Writer) put(kind chunk.Kind, payload []byte) {
	w.payload = chunk.Reuse(payload)
	if w.err != nil {
		return
	}
	if err := w.out.Put(kind, payload); err != nil {
		w.err = fmt.Errorf("replay: the recording stopped near tick %d, and is incomplete: %w", w.tick, err)
	}
}

// stop ends the recording for a reason other than a failed write, keeping the ticks so far.
func (w *Writer) stop(reason error) error {
	if w.Flush() == nil {
		w.err = fmt.Errorf("replay: the recording stopped after tick %d, and is incomplete: %w", w.tick, reason)
	}
	return w.err
}

// WriteTick adds the next tick: its frame, and the checksum of the state after it. It keeps no part of the frame.
func (w *Writer) WriteTick(frame lockstep.Frame[[]byte], checksum uint64) error {
	if err := w.accept(&frame); err != nil {
		return err
	}
	w.writeProfiles(frame.Profiles)
	w.ticks.Add(&frame)
	w.checks.add(checksum)
	w.tick, w.checksum = w.tick+1, checksum
	if w.checks.count == w.header.Setup.TickRate || len(w.ticks.Body) >= fullLogSize {
		return w.Flush()
	}
	return w.err
}

func (w *Writer) accept(frame *lockstep.Frame[[]byte]) error {
	switch {
	case w.err != nil:
		return w.err
	case w.tick == MaxTicks:
		return w.stop(fmt.Errorf("%w: the most is %d ticks", ErrLimit, MaxTicks))
	case len(frame.Inputs) > w.header.Setup.Players || !w.ticks.Seats(frame):
		return w.stop(fmt.Errorf("a frame with %d inputs, in which %v join, %v leave and %v miss, is impossible with %v present",
			len(frame.Inputs), frame.Joined, frame.Left, frame.Missed, w.ticks.Present))
	}
	if err := seats.CheckProfiles(w.header.Setup.Players, frame.Joined, frame.Profiles); err != nil {
		return w.stop(err)
	}
	for slot, input := range frame.Inputs {
		if len(input) > MaxInputSize {
			return w.stop(fmt.Errorf("%w: the input of slot %d has %d bytes, and the most is %d; spread it over several ticks",
				ErrLimit, slot, len(input), MaxInputSize))
		}
	}
	return nil
}

// WriteKeyframe adds the state after the last tick, from [lockstep.Sim.Marshal], so that a player can seek to it.
// A state past [MaxStateSize] is left out.
func (w *Writer) WriteKeyframe(state []byte) error {
	w.writeKeyframe(kindOfSave(state), state)
	return w.err
}

func (w *Writer) writeKeyframe(kind stateKind, state []byte) {
	if w.Flush() != nil {
		return
	}
	if len(state) > MaxStateSize {
		kind, state = noState, nil
	}
	k := keyframe{tick: w.tick, present: w.ticks.Present, checksum: w.checksum, chain: w.checks.chain, kind: kind}
	w.put(keyframeChunk, k.append(w.payload, state))
	w.ticks.Reset(w.header.Setup.Players, k.present)
}

// Flush writes the ticks that are waiting for their second to end.
func (w *Writer) Flush() error {
	w.flushProbes()
	w.flushNetwork()
	if w.checks.count > 0 {
		w.put(ticksChunk, chunk.AppendBlock(w.checks.append(w.payload), w.ticks.Body))
		w.checks.count, w.checks.perTick = 0, w.checks.perTick[:0]
		w.ticks.Cut()
	}
	return w.err
}

func (w *Writer) flushProbes() {
	if len(w.probes.body) > 0 {
		w.put(probesChunk, chunk.AppendBlock(w.payload, w.probes.body))
		w.probes.cut()
	}
}

// FinishWithPanic ends the replay as a crash file, with the frame of the tick that did not finish.
// It does not close the io.Writer.
func (w *Writer) FinishWithPanic(frame lockstep.Frame[[]byte], p Panic) error {
	p.Message, p.Stack = clip(p.Message), p.Stack[:min(len(p.Stack), maxCalls)]
	w.writePanic(frame, &p)
	return w.Finish(nil)
}

// writePanic adds the tick that did not finish.
func (w *Writer) writePanic(frame lockstep.Frame[[]byte], p *Panic) {
	if w.accept(&frame) == nil && w.Flush() == nil {
		w.writeProfiles(frame.Profiles)
		w.ticks.Add(&frame)
		w.put(panicChunk, chunk.AppendBlock(p.append(w.payload), w.ticks.Body))
	}
}

var errFinished = errors.New("replay: the recording has been finished")

// Finish ends the replay with the outcome that it claims, or nil for none. It does not close the io.Writer.
func (w *Writer) Finish(claim *Outcome) error {
	if err := w.Flush(); err != nil {
		return err
	}
	payload := chunk.AppendFlag(binary.AppendUvarint(w.payload, uint64(w.tick)), claim != nil)
	if claim != nil {
		payload = claim.append(payload)
	}
	if w.put(endChunk, payload); w.err != nil {
		return w.err
	}
	w.err = errFinished
	return nil
}
