package state

import (
	"errors"
	"fmt"

	"github.com/lockstep/lockstep/state/internal/load"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/snap"
	"github.com/lockstep/lockstep/state/internal/walk"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// ErrNotEncodable is in the error from [Schema.Marshal] for a state that holds something, such as a callback,
// that no other process could rebuild. Checksums and snapshots of such a state still work.
var ErrNotEncodable = errors.New("the state cannot be encoded")

// Marshal encodes v with the shape of its graph. Equal states give equal bytes on every CPU,
// unless an unsafe.Pointer leads into a slice's spare capacity.
func (s *Schema[T]) Marshal(v *T) ([]byte, error) { return s.checked(s.saved.encode(address(v))) }

// MarshalVersion is [Schema.Marshal] for a save. Beside the state it stores the game's version, which may be "", for
// [Schema.Migrate] to find, and the capacity of every slice, so that a loaded copy grows as v does.
// Capacities depend on the CPU and on history, so equal states can give different bytes.
func (s *Schema[T]) MarshalVersion(v *T, version string) ([]byte, error) {
	w := s.saved.takeEncoder(address(v))
	defer s.saved.putEncoder(w)
	data, err := s.checked(w.EncodeWithCapacities(w.roots, s.saved.tables()))
	if err != nil || version == "" {
		return data, err
	}
	return wire.WithVersion(data, version), nil
}

func (s *Schema[T]) checked(data []byte, notes walk.Notes, footprint int64) ([]byte, error) {
	if err := s.saved.compiler.Problem(); err != nil {
		return nil, fmt.Errorf("state: %w", err)
	}
	if !notes.Clean() {
		first := s.unseen(data, notes)[0]
		if first.Rule != "" {
			first.Why += "; to leave it out, add the rule " + first.Rule
		}
		return nil, fmt.Errorf("%w: %s: %s", ErrNotEncodable, first.Path, first.Why)
	}
	if footprint > load.Budget(len(data)) {
		return nil, fmt.Errorf("%w: %d bytes of it would take %d bytes of memory to load, nearly all for skipped fields; "+
			"put large skipped arrays behind pointers", ErrNotEncodable, len(data), footprint)
	}
	return data, nil
}

// Unmarshal replaces into with the state that data holds. Pointers to the encoded root become pointers to into.
// The skipped fields of into stay as they are, and those of other values are zero.
// After an error, which names the field if it can, into is as it was.
func (s *Schema[T]) Unmarshal(data []byte, into *T) error { return s.unmarshal(data, into, true) }

func (s *Schema[T]) unmarshal(data []byte, into *T, extended bool) error {
	image, err := wire.Parse(data)
	if err == nil {
		if !extended {
			image.Extensions = wire.Extensions{}
		}
		err = s.load(image, len(data), into)
	}
	if errors.Is(err, plan.ErrUndeclared) {
		// A new game often holds the same types in its interfaces as a saved one.
		s.saved.encode(address(into))
		err = s.load(image, len(data), into)
	}
	if err != nil {
		return fmt.Errorf("state: cannot load: %w", err)
	}
	return nil
}

func (s *Schema[T]) load(image *wire.Image, size int, into *T) error {
	var before snap.Snapshot
	s.memory.saveRoots(address(into), &before)
	w := s.saved.takeEncoder(address(into))
	defer s.saved.putEncoder(w)
	err := load.Load(image, size, load.Target{Compiler: s.saved.compiler, Roots: w.roots, Tables: s.saved.tables()})
	if err != nil {
		before.Restore()
	}
	return err
}
