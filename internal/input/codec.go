// Package input copies, encodes and makes up players' inputs of any type.
package input

import (
	"fmt"
	"reflect"

	"github.com/lockstep/lockstep/state"
)

// Codec handles inputs of type I.
type Codec[I any] struct {
	Schema *state.Schema[I]
	// plain is set if assignment makes a full copy, with nothing in it that an encoding would leave out.
	plain bool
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

// Clone returns the input as another machine would receive it.
func (c *Codec[I]) Clone(in I) (I, error) {
	if c.plain {
		return in, nil
	}
	return c.recode(in)
}

// recode is apart from Clone so that plain inputs stay off the heap.
func (c *Codec[I]) recode(in I) (out I, err error) {
	data, err := c.Schema.Marshal(&in)
	if err == nil {
		err = c.Schema.Unmarshal(data, &out)
	}
	return out, err
}
