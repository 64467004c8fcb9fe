package inspect

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/inspect/literal"
	"github.com/lockstep/lockstep/internal/harness/inspect/talk"
	"github.com/lockstep/lockstep/internal/input"
	"github.com/lockstep/lockstep/replay"
)

// inputs shows and changes the inputs of one replay.
type inputs[I any] struct {
	*input.Codec[I]
	file     *replay.File
	recorded func([]byte) (I, error) // the file may be of an earlier version
	types    literal.Types
	learned  bool
}

func newInputs[S, I any](sim *lockstep.Sim[S, I], file *replay.File) (*inputs[I], error) {
	codec, err := input.NewCodec[I](sim.Schema())
	if err != nil {
		return nil, err
	}
	recorded, err := input.Decoder(sim.Schema(), sim.Game().OldInputs, file.Version, sim.Game().Version)
	return &inputs[I]{Codec: codec, file: file, recorded: recorded, types: literal.Types{}}, err
}

func (n *inputs[I]) fields(in *I) (fields []talk.Field) {
	v := reflect.ValueOf(in).Elem()
	if v.Kind() != reflect.Struct {
		return []talk.Field{{Type: v.Type().String(), Text: n.types.Format(v)}}
	}
	for _, field := range literal.Fields(v.Type()) {
		fields = append(fields, talk.Field{Name: field.Name, Type: field.Type.String(), Text: n.types.Format(v.FieldByIndex(field.Index))})
	}
	return fields
}

// change applies an edit, and leaves the input as a replay of it would give it.
func (n *inputs[I]) change(in *I, edit talk.Edit) (err error) {
	for _, field := range edit.Fields {
		v := reflect.ValueOf(in).Elem()
		if field.Name != "" && v.Kind() == reflect.Struct {
			if v, err = literal.Field(v, field.Name); err != nil {
				return err
			}
		}
		if err = n.types.Set(v, field.Text); errors.Is(err, literal.ErrUnknownType) && !n.learned {
			n.learnTypes()
			err = n.types.Set(v, field.Text)
		}
		if err != nil && field.Name != "" {
			return fmt.Errorf("%s: %w", field.Name, err)
		} else if err != nil {
			return err
		}
	}
	*in, err = n.Clone(*in)
	return err
}

func (n *inputs[I]) try(edit talk.Edit) error { return n.change(new(I), edit) }

// learnTypes reads all the file's inputs, because Go cannot make a type from its name.
func (n *inputs[I]) learnTypes() {
	n.learned = true
	last := make([][]byte, n.file.Setup.Players)
	for frame := range n.file.Frames() { // the play reports what cannot be read
		for slot, data := range frame.Inputs {
			if bytes.Equal(data, last[slot]) {
				continue
			}
			last[slot] = bytes.Clone(data)
			if in, err := n.recorded(data); err == nil {
				n.fields(&in)
			}
		}
	}
}
