package state

import (
	"fmt"

	"github.com/lockstep/lockstep/state/internal/load"
	"github.com/lockstep/lockstep/state/internal/migrate"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// LayoutChanges is how the types of this build differ from those of an older state.
type LayoutChanges struct {
	List []string // such as "game.unit.mana is new"
	// Uncompared names the old fields that [Schema.DiffSince] passes over, because they are gone or have a type of another kind.
	Uncompared []string
	// Shifted is set if the types now store equal values in another way, and so with another checksum.
	// A field's new name alone does not do that.
	Shifted bool
	// Tables is set if the [Shared] tables have changed, which changes every checksum too.
	Tables bool
}

// ChangesSince compares the layout of a capture or a save of any version with this schema's.
func (s *Schema[T]) ChangesSince(old *Capture) LayoutChanges {
	image, err := old.image()
	if err != nil {
		return LayoutChanges{}
	}
	return s.changesSince(image, false)
}

func (s *Schema[T]) changesSince(image *wire.Image, sample bool) LayoutChanges {
	v := s.saved
	if image.Purpose == wire.ForComparing {
		v = s.compared
	}
	found := migrate.Changes(image, v.layout(), sample)
	changes := LayoutChanges{List: found.List, Uncompared: found.Uncompared, Shifted: found.Shifted, Tables: image.SharedDigest != v.tables().Digest()}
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
