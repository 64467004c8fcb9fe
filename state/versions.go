package state

import (
	"fmt"

	"github.com/lockstep/lockstep/internal/toolbox"
	"github.com/lockstep/lockstep/state/internal/load"
	"github.com/lockstep/lockstep/state/internal/migrate"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// ChangesSince compares the layout of a capture or a save of any version with this schema's.
func (s *tools[T]) ChangesSince(old *Capture) toolbox.LayoutChanges {
	image, err := old.image()
	if err != nil {
		return toolbox.LayoutChanges{}
	}
	return s.changesSince(image, false)
}

func (s *Schema[T]) changesSince(image *wire.Image, sample bool) toolbox.LayoutChanges {
	v := s.saved
	if image.Purpose == wire.ForComparing {
		v = s.compared
	}
	found := migrate.Changes(image, v.layout(), sample)
	changes := toolbox.LayoutChanges{List: found.List, Uncompared: found.Uncompared, Shifted: found.Shifted, Tables: image.SharedDigest != v.tables().Digest()}
	if changes.Tables {
		changes.List = append(changes.List, "the shared tables have changed")
	}
	return changes
}

// layout returns a target with no address for the state.
func (v *view) layout() load.Target {
	return load.Target{Compiler: v.compiler, Roots: v.roots, Tables: v.tables()}
}

// DiffSince compares a capture or a save of any version with v, and lists at most limit differences. It looks only at
// the fields that both have, matched as [Schema.Migrate] matches them, and returns how many values those hold.
func (s *Schema[T]) DiffSince(old *Capture, v *T, limit int) (diff Diff, compared int, err error) {
	a, errA := old.image()
	b, errB := s.Capture(v).image()
	if errA != nil || errB != nil {
		return diff, 0, errTooLarge
	}
	result, err := migrate.Compare(a, b, s.compared.layout(), limit)
	if err != nil {
		return diff, 0, fmt.Errorf("state: cannot compare: %w", err)
	}
	diff.More = result.More
	for _, d := range result.Differences {
		diff.Differences = append(diff.Differences, Difference(d))
	}
	return diff, result.Values, nil
}
