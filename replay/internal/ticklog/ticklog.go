// Package ticklog codes the frames of a match as the changes between them.
//
// A second of play is too little for zstd to learn from, and every second must reach the disk on its own.
// So this coding does the work: held inputs cost nothing, and a change to a recent input costs two bytes.
package ticklog

import (
	"bytes"
	"encoding/binary"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/seats"
	"github.com/lockstep/lockstep/replay/internal/chunk"
)

// MaxInput is the most bytes that one input may have.
const MaxInput = 64 << 10

const (
	recentInputs = 64 // so that a reference fits in one byte
	maxRecent    = 64 // longer inputs rarely come again
)

// history is what both sides remember from chunk to chunk, until a keyframe.
type history struct {
	// Present is who sits in the match.
	Present lockstep.Slots

	held     [][]byte
	recent   [recentInputs][]byte
	literals int // how many have entered recent
}

// Reset forgets all inputs, so that reading can start here.
func (h *history) Reset(players int, present lockstep.Slots) {
	if h.held == nil {
		h.held = make([][]byte, players)
	}
	for slot := range h.held {
		h.held[slot] = h.held[slot][:0]
	}
	h.Present, h.literals = present, 0
}

func (h *history) known() [][]byte { return h.recent[:min(h.literals, recentInputs)] }

func (h *history) remember(input []byte) {
	if len(input) <= maxRecent {
		place := &h.recent[h.literals%recentInputs]
		*place = append((*place)[:0], input...)
		if h.literals++; h.literals == 2*recentInputs {
			h.literals = recentInputs
		}
	}
}

// Seats reports whether the joins, leaves and misses of a frame are possible.
func (h *history) Seats(frame *lockstep.Frame[[]byte]) (possible bool) {
	return seats.Check(len(h.held), h.Present, frame.Joined, frame.Left, frame.Missed) == nil
}

// Encoder codes frames. Each tick is a row of cells: one for the seats, then one for each slot's input.
type Encoder struct {
	history
	Body      []byte // the changes since Cut
	unchanged uint64 // cells since the last change
}

// Cut starts the body of a new chunk.
func (e *Encoder) Cut() { e.Body, e.unchanged = e.Body[:0], 0 }

func (e *Encoder) change() {
	e.Body, e.unchanged = binary.AppendUvarint(e.Body, e.unchanged), 0
}

// Add codes a frame whose seats are possible.
func (e *Encoder) Add(frame *lockstep.Frame[[]byte]) {
	if frame.Joined|frame.Left|frame.Missed == 0 {
		e.unchanged++
	} else {
		e.change()
		for _, slots := range [...]lockstep.Slots{frame.Joined, frame.Left, frame.Missed} {
			e.Body = binary.AppendUvarint(e.Body, uint64(slots))
		}
		e.Present = seats.After(e.Present, frame.Joined, frame.Left)
	}
	for slot, held := range e.held {
		var input []byte
		if slot < len(frame.Inputs) {
			input = frame.Inputs[slot]
		}
		if !(e.Present &^ frame.Missed).Has(slot) || bytes.Equal(input, held) {
			e.unchanged++
			continue
		}
		e.change()
		e.addInput(input)
		e.held[slot] = append(held[:0], input...)
	}
}

func (e *Encoder) addInput(input []byte) {
	for i, known := range e.known() {
		if bytes.Equal(input, known) {
			e.Body = append(e.Body, byte(2*i))
			return
		}
	}
	e.Body = append(binary.AppendUvarint(e.Body, uint64(2*len(input)+1)), input...)
	e.remember(input)
}

// Decoder is the reverse of Encoder.
type Decoder struct {
	history
	body      chunk.Fields
	unchanged uint64
	pending   bool // a change follows the unchanged cells
	inputs    [][]byte
}

// Begin starts on the body of a chunk.
func (d *Decoder) Begin(body []byte) {
	d.body = chunk.Read(body)
	d.findChange()
}

func (d *Decoder) findChange() {
	if d.pending = !d.body.Empty(); d.pending {
		d.unchanged = d.body.Uvarint()
	}
}

// changes moves on by one cell, and reports whether it has a change.
func (d *Decoder) changes() bool {
	if d.unchanged > 0 {
		d.unchanged--
		return false
	}
	return d.pending
}

// Next returns the next frame, which is valid until the next call. last says that it ends the chunk.
func (d *Decoder) Next(last bool) (frame lockstep.Frame[[]byte], err error) {
	if d.changes() {
		frame.Joined, frame.Left, frame.Missed = lockstep.Slots(d.body.Uvarint()), lockstep.Slots(d.body.Uvarint()), lockstep.Slots(d.body.Uvarint())
		d.body.Require(d.Seats(&frame), "a join, leave or miss is impossible")
		d.Present = seats.After(d.Present, frame.Joined, frame.Left)
		d.findChange()
	}
	d.inputs = d.inputs[:0]
	for slot := range d.held {
		if d.changes() {
			d.held[slot] = append(d.held[slot][:0], d.input()...)
			d.findChange()
		}
		d.inputs = append(d.inputs, nil)
		if (d.Present &^ frame.Missed).Has(slot) {
			d.inputs[slot] = d.held[slot]
		}
	}
	d.body.Require(!last || !d.pending, "a chunk has inputs after its last tick")
	frame.Inputs = d.inputs
	return frame, d.body.Err()
}

func (d *Decoder) input() []byte {
	code := int(d.body.Count("as the code of an input", 2*MaxInput+1))
	if code%2 == 1 {
		input := d.body.Bytes(code / 2)
		d.remember(input)
		return input
	}
	d.body.Require(code/2 < len(d.known()), "an input refers to one that never came")
	if d.body.Err() != nil {
		return nil
	}
	return d.recent[code/2]
}
