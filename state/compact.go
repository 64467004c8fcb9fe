package state

import (
	"bytes"
	"fmt"

	"github.com/lockstep/lockstep/state/internal/compact"
)

// marshalled starts all that Marshal returns.
var marshalled = []byte("LSST")

// AppendCompact appends an encoding of v that suits small values, such as inputs. It holds no description of T,
// so only the same T can read it. Equal values give equal bytes on every CPU, and floats keep all their bits.
// It allocates nothing for a T without references.
//
// A value that is not a tree, or that refers to a [Shared] table, is encoded as by [Schema.Marshal].
func (s *Schema[T]) AppendCompact(b []byte, v *T) ([]byte, error) {
	root := s.saved.roots[0].Plan
	out, isTree := compact.Append(b, s.saved.compiler, s.saved.tables(), root, address(v))
	if isTree && (!root.Refs || !bytes.HasPrefix(out[len(b):], marshalled) && s.saved.compiler.Problem() == nil) {
		return out, nil
	}
	data, err := s.Marshal(v)
	return append(b, data...), err
}

// UnmarshalCompact replaces into with the value that [Schema.AppendCompact] encoded.
// Skipped fields become zero, and so does all of into after an error.
func (s *Schema[T]) UnmarshalCompact(data []byte, into *T) error {
	var zero T
	*into = zero
	root := s.saved.roots[0].Plan
	if root.Refs && bytes.HasPrefix(data, marshalled) {
		return s.unmarshal(data, into, false) // a player's input has no say in capacities
	}
	if err := compact.Read(data, s.saved.compiler, root, address(into)); err != nil {
		*into = zero
		return fmt.Errorf("state: cannot read a %s: %w", root.Go, err)
	}
	return nil
}
