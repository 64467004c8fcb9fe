package ordered

import "fmt"

// mapForm is a stored format. Any change to it needs a new version in its name.
type mapForm[K comparable, V any] struct {
	Entries []mapFormEntry[K, V]
}

type mapFormEntry[K comparable, V any] struct {
	Key   K
	Value V
}

// StateForm gives package state the map's logical contents: its keys and values, in order.
// Games do not call it.
func (m *Map[K, V]) StateForm() (name string, form any) {
	contents := new(mapForm[K, V])
	if m.Len() > 0 {
		// A copy, because the map's own slice has gaps that depend on its history.
		contents.Entries = make([]mapFormEntry[K, V], 0, m.Len())
		for key, value := range m.All() {
			contents.Entries = append(contents.Entries, mapFormEntry[K, V]{key, value})
		}
	}
	return "ordered.Map/1", contents
}

// LoadStateForm replaces the map with the contents of a form of the type that StateForm returns.
// After an error the map is unchanged. Games do not call it.
func (m *Map[K, V]) LoadStateForm(form any) error {
	contents, ok := form.(*mapForm[K, V])
	if !ok || contents == nil {
		return wrongForm(form, m)
	}
	var loaded Map[K, V]
	if n := len(contents.Entries); n > 0 {
		loaded.index = make(map[K]int, n)
		loaded.entries = make([]entry[K, V], 0, n)
	}
	for i, e := range contents.Entries {
		if !usableKey(e.Key) {
			return damaged("Entries[%d].Key holds a NaN or a value that cannot be compared", i)
		}
		if earlier, ok := loaded.index[e.Key]; ok {
			return damaged("Entries[%d].Key repeats Entries[%d].Key", i, earlier)
		}
		loaded.Set(e.Key, e.Value)
	}
	*m = loaded
	return nil
}

// usableKey recovers because == panics on an interface that holds a slice, a map or a func.
func usableKey[K comparable](key K) (usable bool) {
	defer func() { _ = recover() }()
	return !holdsNaN(key)
}

func wrongForm(form, container any) error {
	return fmt.Errorf("ordered: cannot load a %T from this %T; pass a non-nil form of the type that its StateForm returns", container, form)
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("ordered: %s; the data is damaged, so load another copy", fmt.Sprintf(format, args...))
}
