package netplay

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/input"
)

// inputs turns inputs into bytes and back. The zero input is no bytes.
type inputs[I any] struct {
	codec   *input.Codec[I]
	predict func(I) I
	zero    []byte
	encoded []byte

	// The last that was decoded for each slot, since most ticks repeat it.
	bytes  [][]byte
	values []I
	broken lockstep.Slots
}

func newInputs[S, I any](sim *lockstep.Sim[S, I]) (*inputs[I], error) {
	codec, err := input.NewCodec[I](sim.Schema())
	if err != nil {
		return nil, err
	}
	players := sim.Setup().Players
	in := &inputs[I]{codec: codec, predict: sim.Game().Predict, bytes: make([][]byte, players), values: make([]I, players)}
	in.zero, err = codec.Append(nil, *new(I))
	return in, err
}

// encode returns bytes that are valid until the next call. After an error they are the zero input.
func (in *inputs[I]) encode(value I) (data []byte, err error) {
	switch in.encoded, err = in.codec.Append(in.encoded[:0], value); {
	case err != nil || bytes.Equal(in.encoded, in.zero):
		return nil, err
	case len(in.encoded) > MaxInputSize:
		return nil, fmt.Errorf("it has %d bytes and the most is %d; spread it over several ticks", len(in.encoded), MaxInputSize)
	}
	return in.encoded, nil
}

// portable reports an error once an input has held a type that another process would not know.
// Sending on would be a desync, since this process reads that input and the others cannot.
func (in *inputs[I]) portable() error {
	if rules := in.codec.Schema.Unregistered(); len(rules) > 0 {
		return fmt.Errorf("no other machine can read this game's inputs until you add to its Rules: %s", strings.Join(rules, ", "))
	}
	return nil
}

// decode fills values. The host cannot tell bytes that are no input, so every player reads those as zero.
func (in *inputs[I]) decode(row [][]byte) {
	for slot, data := range row {
		if bytes.Equal(data, in.bytes[slot]) {
			continue
		}
		value, err := in.codec.Decode(data)
		if in.broken &^= 1 << slot; err != nil {
			value, in.broken = *new(I), in.broken|1<<slot
		}
		in.bytes[slot], in.values[slot] = append(in.bytes[slot][:0], data...), value
	}
}

// guess returns the input that is expected after last, valid until the next call.
func (in *inputs[I]) guess(last []byte) []byte {
	if in.predict == nil {
		return last
	}
	value, err := in.codec.Decode(last)
	if err != nil {
		return nil
	}
	guessed, _ := in.encode(in.predict(value)) // any guess will do, zero too
	return guessed
}
