package replay

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay/internal/chunk"
	"github.com/lockstep/lockstep/state"
)

// Desync says how the players of a match came to disagree. A replay that holds one is a desync file.
type Desync struct {
	Tick int64 // the first whose checksums differ
	// Sides has an entry for each checksum at Tick, the most widely held first.
	// The replay's own checksums and Build are those of the first.
	Sides []Side
}

// Side is the players who share one state.
type Side struct {
	Players  lockstep.Slots // empty for a spectator
	Checksum uint64
	Build    Build          // of the machine that gave State
	State    *state.Capture // at the desync's tick; nil if it never arrived, or was too large
}

const (
	desyncVersion = 1
	// MaxSides is the most sides that a desync may have. Their states may total [MaxStateSize].
	MaxSides = 8
)

// WriteDesync makes the replay a desync file. Call it once, when the desync's tick has been written.
func (w *Writer) WriteDesync(d *Desync) error {
	if err := w.Flush(); err != nil {
		return err
	}
	// The reader's checks are the only ones, so nothing can be written that cannot be read.
	check := scanner{File: &File{LastTick: w.tick}}
	var payloads [][]byte
	for _, side := range d.Sides {
		payloads = append(payloads, side.append(d.Tick))
		f := chunk.Read(payloads[len(payloads)-1])
		if err := check.side(&f); err != nil {
			return fmt.Errorf("replay: with this desync, %w", err)
		}
	}
	if len(payloads) < 2 || w.hasDesync {
		return errors.New("replay: a replay holds one desync, of at least two sides")
	}
	w.hasDesync = true
	for _, payload := range payloads {
		w.put(sideChunk, payload)
	}
	return w.err
}

func (s *Side) append(tick int64) []byte {
	b := binary.AppendUvarint(binary.AppendUvarint([]byte{desyncVersion}, uint64(tick)), uint64(s.Players))
	b = binary.LittleEndian.AppendUint64(b, s.Checksum)
	for _, text := range s.Build.texts() {
		b = chunk.AppendText(b, *text)
	}
	if s.State == nil {
		return chunk.AppendBlock(b, nil)
	}
	return chunk.AppendBlock(b, s.State.Bytes())
}

func (s *scanner) side(f *chunk.Fields) error {
	if f.Fixed(1) > desyncVersion {
		return nil // like any chunk in lower case, it is no reason not to play the file
	}
	tick := f.Count("ticks", MaxTicks)
	side := Side{Players: lockstep.Slots(f.Uvarint()), Checksum: f.Fixed(8)}
	for _, text := range side.Build.texts() {
		*text = f.Text(maxTextSize)
	}
	if s.Desync == nil {
		s.Desync = &Desync{Tick: tick}
	}
	f.Require(tick == s.Desync.Tick && tick >= s.FirstTick && tick <= s.LastTick, "its desync is at a tick that it does not hold")
	if len(s.Desync.Sides) == MaxSides {
		f.Fail(fmt.Errorf("%w: its desync has more than %d sides", ErrLimit, MaxSides))
	}
	data, err := f.Unpack(MaxStateSize-s.sideBytes, nil)
	if err != nil {
		return err
	}
	if s.sideBytes += len(data); len(data) > 0 {
		if side.State, err = state.ParseCapture(data); err != nil {
			return fmt.Errorf("%w: %w", ErrDamaged, err)
		}
	}
	s.Desync.Sides = append(s.Desync.Sides, side)
	return nil
}
