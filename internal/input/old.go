package input

import (
	"fmt"

	"github.com/lockstep/lockstep/state"
)

// Old reads the inputs of an earlier version of a game as inputs of type I. The zero Old reads them as they are.
type Old[I any] struct {
	decoder func(like *state.Schema[I]) (func([]byte) (I, error), error)
}

// Convert returns the Old that reads a Was, and hands it to convert.
func Convert[Was, I any](convert func(Was) I) Old[I] {
	return Old[I]{func(like *state.Schema[I]) (func([]byte) (I, error), error) {
		codec, err := NewCodec[Was](like)
		return func(data []byte) (in I, err error) {
			was, err := codec.Decode(data)
			if err != nil {
				return in, err
			}
			return convert(was), nil
		}, err
	}}
}

// Decoder returns the function that reads the inputs which a version has recorded, given a game's OldInputs and its own version.
func Decoder[I, S any](game *state.Schema[S], old map[string]Old[I], recorded, now string) (func([]byte) (I, error), error) {
	codec, err := NewCodec[I](game)
	switch {
	case err != nil:
		return nil, err
	case old[recorded].decoder != nil:
		return old[recorded].decoder(codec.Schema)
	case recorded == now:
		return codec.Decode, nil
	}
	return func(data []byte) (I, error) {
		in, err := codec.Decode(data)
		if err != nil {
			err = fmt.Errorf("%w; if the input type has changed, give the game OldInputs[%q]", err, recorded)
		}
		return in, err
	}, nil
}
