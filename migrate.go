package lockstep

import (
	"github.com/lockstep/lockstep/internal/input"
	"github.com/lockstep/lockstep/state"
)

// OldInput reads the inputs that an earlier version of a game has recorded. Make one with [InputFrom].
type OldInput[I any] = input.Old[I]

// InputFrom returns the [OldInput] for a version whose input type was laid out as Was is.
// A replay does not describe its inputs, so Was needs the same fields in the same order, with the same sizes.
func InputFrom[Was, I any](convert func(Was) I) OldInput[I] { return input.Convert(convert) }

func (s *Sim[S, I]) decode(v *S, setup Setup, tick int64, body []byte) error {
	if s.game.Migrate == nil {
		return s.schema.Unmarshal(body, v)
	}
	setup = setup.clone()
	return s.schema.Migrate(body, v, s.game.Version, func(v *S, old *state.Old) (err error) {
		s.aside(setup, tick, func() { err = s.game.Migrate(v, old, setup) })
		return err
	})
}
