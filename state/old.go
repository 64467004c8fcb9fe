package state

import (
	"iter"
	"reflect"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/migrate"
)

// Old is a save of another version, or one value in it, as the hook of [Schema.Migrate] sees it.
//
// A path starts at that value, uses the save's own names, and is written as in a diff: units[3].hp, scores["ann"] or
// mode.(walk).speed. It goes through pointers and interfaces by itself. The empty path is the value, "(key)" is the key of
// a map's entry, and a path from the whole save may start with the name of a [Global].
//
// A request that cannot be met gives a zero value and fails the load, so the hook need not check for errors.
type Old struct {
	// Version is that of the game that wrote the save, or "" if the save does not say.
	Version string

	cursor migrate.Cursor
}

// Has reports whether the save has a value at the path.
func (o *Old) Has(path string) bool { return o.cursor.Has(path) }

// Type returns the stored name of the type at the path, such as "int32", or "" if nothing is there.
// For an interface it is the type of the value inside.
func (o *Old) Type(path string) string { return o.cursor.Type(path) }

// Drop waives the values at the paths, with all that they lead to. "[*]" stands for every element, as in units[*].mana.
// A path that the save does not have is passed over.
func (o *Old) Drop(paths ...string) {
	for _, path := range paths {
		o.cursor.Drop(path)
	}
}

// Elements yields each element of the slice, array, map or container of package ordered or paged at the path, with its index.
// That of a grid's cell is y*width + x.
func (o *Old) Elements(path string) iter.Seq2[int, *Old] {
	return func(yield func(int, *Old) bool) {
		for i, element := range o.cursor.Elements(path) {
			if !yield(i, &Old{o.Version, element}) {
				return
			}
		}
	}
}

// TrustTables says that every entry of the [Shared] tables is still in the place that it had when the save was written.
// Without it, a save that refers to tables which have changed since is refused.
func (o *Old) TrustTables() { o.cursor.Loader().TrustTables() }

// Take returns the value at the path as a T, which is filled in as the state is. A number may be of any type that holds
// it exactly. Pointers, slices and maps in the result share their memory with those of the same type in the loaded state.
// A slice that has no home counts as moved, so the hook must set and drop any other reference to its elements.
func Take[T any](old *Old, path string) T {
	v := new(T)
	old.cursor.Take(path, reflect.TypeFor[T](), mem.Of(v))
	return *v
}

// Each yields every struct of type T that has been loaded, wherever it lies, with the old value that it came from.
// Changes to it are kept, even in a map or an interface. An entry whose key has changed moves when the loop ends, and two keys
// that have become equal fail the load. Call it before the hook moves, adds or removes any T.
func Each[T any](old *Old) iter.Seq2[*T, *Old] {
	return func(yield func(*T, *Old) bool) {
		old.cursor.Loader().Each(reflect.TypeFor[T](), func(at mem.Ptr, was migrate.Cursor) bool {
			return yield(mem.As[T](at), &Old{old.Version, was})
		})
	}
}
