// Package input copies, encodes and makes up players' inputs of any type.
package input

import (
	"fmt"
	"reflect"

	"github.com/lockstep/lockstep/state"
)

// Codec handles inputs of type I. It is not safe for concurrent use.
type Codec[I any] struct {
	Schema *state.Schema[I]
	// plain is set if assignment makes a full copy, with nothing in it that an encoding would leave out.
	plain bool

	// Values pass through here, so that the caller's stay off the heap.
	scratch I
	encoded []byte
}

// NewCodec checks that I can be an input under the rules of the game's state.
func NewCodec[I, S any](game *state.Schema[S]) (*Codec[I], error) {
	t := reflect.TypeFor[I]()
	schema, err := state.NewSchemaLike[I](game)
	if err != nil {
		return nil, fmt.Errorf("the input type %s cannot be used: %w", t, err)
	}
	c := &Codec[I]{Schema: schema}
	// Whatever does not survive the encoding in a full sample would be lost between players too.
	sample := full[I]()
	if unseen := schema.Audit(&sample); len(unseen) > 0 && unseen[0].Count > 0 {
		return nil, fmt.Errorf("the input type %s cannot be sent or recorded: %s is %s; use plain data, or tag the field `lockstep:\"-\"`",
			t, unseen[0].Path, unseen[0].Why)
	}
	if isPlain(t) {
		copied, err := c.Clone(sample)
		c.plain = err == nil && reflect.DeepEqual(copied, sample)
	}
	return c, nil
}

func isPlain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return isPlain(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if !isPlain(f.Type) {
				return false
			}
		}
		return true
	}
	return t.Kind() <= reflect.Complex128 || t.Kind() == reflect.String
}

// Append appends the bytes that stand for an input in replays and on the network.
func (c *Codec[I]) Append(b []byte, in I) ([]byte, error) {
	c.scratch = in
	return c.Schema.AppendCompact(b, &c.scratch)
}

// Decode is the reverse of Append. No bytes at all read as the zero input.
func (c *Codec[I]) Decode(data []byte) (in I, err error) {
	if len(data) == 0 {
		return in, nil
	}
	into := &c.scratch
	if !c.plain {
		into = new(I) // it may come to hold pointers into itself
	}
	err = c.Schema.UnmarshalCompact(data, into)
	return *into, err
}

// Clone returns the input as another machine would receive it.
func (c *Codec[I]) Clone(in I) (out I, err error) {
	if c.plain {
		return in, nil
	}
	if c.encoded, err = c.Append(c.encoded[:0], in); err != nil {
		return out, err
	}
	return c.Decode(c.encoded)
}
