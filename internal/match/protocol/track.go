package protocol

import (
	"bytes"

	"github.com/lockstep/lockstep"
)

// Track is one slot's inputs for ticks that are not confirmed yet. It holds each from the last confirmed tick to Last.
type Track struct {
	Last int64
	ring [][]byte
}

// Set stores a copy of the input of a tick, which becomes the last.
func (t *Track) Set(tick int64, input []byte) {
	if t.ring == nil {
		t.ring = make([][]byte, Horizon)
	}
	t.Last, t.ring[tick%Horizon] = tick, append(t.ring[tick%Horizon][:0], input...)
}

// At returns the input of a tick.
func (t *Track) At(tick int64) []byte { return t.ring[tick%Horizon] }

// AppendHints appends the inputs that the host has of some slots for up to depth ticks after tail, in at most size bytes.
// They spare a player from guessing what is only waiting for somebody else's input.
func AppendHints(b []byte, tail *Row, tracks []Track, slots lockstep.Slots, depth, size int) []byte {
	limit := len(b) + size
	for slot := range (slots & tail.Present).All() {
		track := &tracks[slot]
		ticks := min(track.Last-tail.Tick, int64(depth))
		if ticks <= 0 {
			continue
		}
		start := len(b)
		b = appendCount(appendCount(b, slot), ticks)
		for i, held := int64(1), tail.Inputs[slot]; i <= ticks && len(b) < limit; i++ {
			if input := track.At(tail.Tick + i); !bytes.Equal(input, held) {
				b, held = appendBytes(appendCount(b, i), input), input
			}
		}
		b = append(b, 0)
		if len(b) > limit {
			b = b[:start]
		}
	}
	return b
}

// ReadHints extends the tracks of all but the own slots.
func ReadHints(hints []byte, tail *Row, tracks []Track, own lockstep.Slots) error {
	r := newReader(hints)
	for !r.Empty() {
		slot, ticks := int(r.count(lockstep.MaxPlayers-1)), r.count(MaxRollback)
		if !r.require(tail.Present.Has(slot), "an empty slot has a hint") {
			break
		}
		held, change := tail.Inputs[slot], r.count(ticks)
		for i := int64(1); i <= ticks; i++ {
			if i == change {
				held, change = r.input(), r.count(ticks)
			}
			if track := &tracks[slot]; r.Err() == nil && !own.Has(slot) && tail.Tick+i > track.Last {
				track.Set(tail.Tick+i, held)
			}
		}
		r.require(change == 0, "the changes in a hint are out of order")
	}
	return r.Err()
}
