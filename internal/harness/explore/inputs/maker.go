// Package inputs makes up inputs of any type for a search, from the constants in a game's source and the values that it compares.
package inputs

import (
	"cmp"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/lockstep/lockstep/internal/harness/job"

	"github.com/lockstep/lockstep/internal/input"
)

// Input is a value with its encoding, which is "" for the zero input. Neither is ever changed.
type Input[I any] struct {
	Value I
	Data  string
}

// Maker makes inputs of type I.
type Maker[I any] struct {
	values
	codec   *input.Codec[I]
	zero    string
	buffer  []byte
	scratch *I
}

// NewMaker returns a Maker. registered are the types that may stand in an interface.
func NewMaker[I any](r *rand.Rand, codec *input.Codec[I], words job.Dictionary, registered []reflect.Type) *Maker[I] {
	m := &Maker[I]{values: values{r: r, words: words, fitting: map[reflect.Type][]reflect.Type{}}, codec: codec, scratch: new(I)}
	m.registered = slices.SortedFunc(slices.Values(registered), func(a, b reflect.Type) int {
		return cmp.Or(cmp.Compare(a.String(), b.String()), cmp.Compare(a.PkgPath(), b.PkgPath()))
	})
	zero, _ := codec.Append(nil, *m.scratch) // NewCodec has tried harder ones
	m.zero = string(zero)
	return m
}

const maxInputSize = 1 << 10

// Of returns an input as another machine would receive it. One that cannot be sent becomes the zero input.
func (m *Maker[I]) Of(value I) (in Input[I], err error) {
	if m.buffer, err = m.codec.Append(m.buffer[:0], value); err != nil || string(m.buffer) == m.zero {
		return in, err
	}
	return m.Decode(string(m.buffer))
}

// Decode returns the input that has an encoding.
func (m *Maker[I]) Decode(data string) (in Input[I], err error) {
	if data == "" || data == m.zero {
		return in, nil
	}
	m.buffer = append(m.buffer[:0], data...)
	if in.Value, err = m.codec.Decode(m.buffer); err != nil {
		return Input[I]{}, err
	}
	in.Data = data
	return in, nil
}

// edit returns a changed copy.
func (m *Maker[I]) edit(in Input[I], change func(reflect.Value)) Input[I] {
	own, _ := m.Decode(in.Data) // it was decoded before
	*m.scratch = own.Value
	change(reflect.ValueOf(m.scratch).Elem())
	if changed, err := m.Of(*m.scratch); err == nil && len(changed.Data) <= maxInputSize {
		return changed
	}
	return in
}

// Fresh makes up an input from nothing.
func (m *Maker[I]) Fresh() Input[I] {
	switch m.r.IntN(4) {
	case 0:
		in, _ := m.Of(input.Random[I](m.r)) // or else the zero input
		return in
	case 1:
		return m.Mutate(Input[I]{})
	}
	return m.Filled()
}

// Filled makes up an input in which most parts are set.
func (m *Maker[I]) Filled() Input[I] {
	return m.edit(Input[I]{}, func(v reflect.Value) { m.fill(v, 0) })
}

// Mutate changes one part of an input.
func (m *Maker[I]) Mutate(in Input[I]) Input[I] {
	return m.edit(in, func(v reflect.Value) {
		if n := countParts(v); n > 0 {
			editPart(v, m.r.IntN(n), func(part reflect.Value) { m.change(part, 0) })
		}
	})
}

// Spell returns inputs that differ from one in a single number or text, which runs through the letters of a word.
func (m *Maker[I]) Spell(in Input[I]) (typed []Input[I]) {
	choice := m.r.Int()
	for _, letter := range m.text() {
		typed = append(typed, m.edit(in, func(v reflect.Value) {
			editPart(v, choice%max(1, countParts(v)), func(part reflect.Value) { setLetter(part, letter) })
		}))
	}
	return typed
}

func setLetter(v reflect.Value, letter rune) {
	switch {
	case isInteger(v):
		setInteger(v, int64(letter))
	case v.Kind() == reflect.String:
		v.SetString(string(letter))
	case isLetters(v.Type()):
		v.Set(reflect.ValueOf(string(letter)).Convert(v.Type()))
	}
}
