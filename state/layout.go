package state

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/lockstep/lockstep/internal/toolbox"
	"github.com/lockstep/lockstep/state/internal/layout"
	"github.com/lockstep/lockstep/state/internal/load"
	"github.com/lockstep/lockstep/state/internal/migrate"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// Layout returns the types that a save can hold, as text for people and for TryLayout.
// For interfaces it lists the types that rules register, and those that this schema has met so far.
func (s *tools[T]) Layout() string {
	l := layout.Layout{Held: map[*wire.Type][]*wire.Type{}}
	for _, root := range s.saved.roots {
		l.Roots = append(l.Roots, wire.Root{Name: root.Name, Type: root.Plan.Wire})
	}
	if tables := s.saved.tables(); tables != nil {
		l.SharedNames, l.SharedDigest = tables.Names, tables.Digest()
	}
	// A type in an interface can lead to more interfaces.
	for file, listed := (wire.File{Roots: l.Roots}), -1; listed < len(l.Held); {
		listed = len(l.Held)
		table, _ := file.Table()
		for _, t := range table {
			if _, done := l.Held[t]; t.Kind == wire.Interface && !done {
				l.Held[t] = s.heldBy(s.saved.compiler.Of(t).Go)
				file.Dynamic = append(file.Dynamic, l.Held[t]...)
			}
		}
	}
	return l.Text()
}

func (s *tools[T]) heldBy(iface reflect.Type) (held []*wire.Type) {
	if iface.Kind() != reflect.Interface { // a callback
		return nil
	}
	met := slices.Concat(s.saved.compiler.Met(), s.compared.compiler.Met())
	types := slices.Clone(met)
	for _, t := range s.rules.Registered() {
		switch pointer := reflect.PointerTo(t); {
		case slices.Contains(met, pointer):
		case t.Implements(iface):
			types = append(types, t)
		default:
			types = append(types, pointer)
		}
	}
	for _, t := range types {
		if t.Kind() == reflect.Interface || !t.Implements(iface) {
			continue
		}
		if stored := s.saved.compiler.InInterface(t).Wire; !slices.Contains(held, stored) {
			held = append(held, stored)
		}
	}
	slices.SortStableFunc(held, func(a, b *wire.Type) int { return cmp.Compare(a.Name, b.Name) })
	return held
}

// TryLayout reports whether [Schema.Migrate] can load the saves of an older Layout, and how that differs from this one.
// It makes up saves of the given version with a value at every path, and loads them into scratch, which it then puts back.
// Their numbers are all 0, or if the hook cannot work with that, all 1. The hook may be nil.
func (s *tools[T]) TryLayout(text, version string, scratch *T, hook func(*T, *Old) error) (changes toolbox.LayoutChanges, err error) {
	old, err := layout.Parse(text)
	if err != nil {
		return changes, fmt.Errorf("%w: %w", toolbox.ErrBadLayout, err)
	}
	var before Snapshot
	s.Save(scratch, &before)
	try := func(round int, fill byte) error {
		defer before.Restore()
		data, err := old.Sample(round, fill)
		if err != nil {
			return fmt.Errorf("%w: %w", toolbox.ErrBadLayout, err)
		}
		image, err := wire.Parse(data)
		if err != nil {
			return fmt.Errorf("%w: %w", toolbox.ErrBadLayout, err)
		}
		image.Version = version
		changes.Add(s.changesSince(image, true))
		return s.migrate(scratch, hook, func(target load.Target) (*migrate.Loader, error) { return migrate.LoadSample(image, len(data), target) })
	}
	for round := range old.Rounds() {
		if problem := try(round, 0); problem != nil && try(round, 1) != nil {
			err = cmp.Or(err, problem)
		}
	}
	return changes, err
}
