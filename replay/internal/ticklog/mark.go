package ticklog

import (
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay/internal/chunk"
)

// Mark is where a Decoder stands, without the body that it reads.
type Mark struct {
	inputs    []byte // the held ones and then the recent ones, each after its length
	players   int
	present   lockstep.Slots
	literals  int
	left      int // bytes of the body
	unchanged uint64
	pending   bool
}

// Size returns how many bytes the Mark keeps beside itself.
func (m *Mark) Size() int { return cap(m.inputs) }

// Mark returns the place of the next frame.
func (d *Decoder) Mark() Mark {
	m := Mark{players: len(d.held), present: d.Present, literals: d.literals, left: d.body.Len(), unchanged: d.unchanged, pending: d.pending}
	for _, input := range slices.Concat(d.held, d.known()) {
		m.inputs = chunk.AppendText(m.inputs, input)
	}
	return m
}

// Resume goes on from a Mark, given the body that was being read then.
func (d *Decoder) Resume(m *Mark, body []byte) {
	d.Reset(m.players, m.present)
	d.literals, d.unchanged, d.pending = m.literals, m.unchanged, m.pending
	d.body = chunk.Read(body[max(0, len(body)-m.left):])
	inputs := chunk.Read(m.inputs)
	for _, list := range [...][][]byte{d.held, d.known()} {
		for i := range list {
			list[i] = append(list[i][:0], inputs.Bytes(int(inputs.Uvarint()))...)
		}
	}
}
