package sealed

import (
	"iter"
	"reflect"
	"slices"
	"sync"
)

// Loop is a loop over a map in the order of its keys.
// As Go allows, it leaves out the entries that are added meanwhile. As Go demands, it leaves out those that are deleted.
type Loop[K comparable, V any] struct {
	m    map[K]V
	keys []K
	nans []entry[K, V] // no lookup finds these
}

type entry[K, V any] struct {
	key   K
	value V
}

// Range starts a loop, and returns zero values to declare its variables with.
// place is where the loop is, if it must have an order, and otherwise empty.
func Range[M ~map[K]V, K comparable, V any](place string, m M) (loop Loop[K, V], key K, value V) {
	loop.m, loop.keys = m, make([]K, 0, len(m))
	for k := range m {
		if k == k { //nolint:gocritic // that is the test for a NaN
			loop.keys = append(loop.keys, k)
		}
	}
	if len(loop.keys) < len(m) {
		for k, v := range m {
			if k != k { //nolint:gocritic // as above
				loop.nans = append(loop.nans, entry[K, V]{k, v})
			}
		}
	}
	sortKeys(place, loop.keys)
	return loop, key, value
}

// Next sets the variables that are not nil, or reports that the loop is over.
func (l *Loop[K, V]) Next(key *K, value *V) bool {
	for len(l.keys) > 0 {
		k := l.keys[0]
		l.keys = l.keys[1:]
		if v, found := l.m[k]; found {
			return set(key, k) && set(value, v)
		}
	}
	if len(l.nans) == 0 || len(l.m) == 0 { // only clear deletes them
		return false
	}
	e := l.nans[0]
	l.nans = l.nans[1:]
	return set(key, e.key) && set(value, e.value)
}

func set[T any](variable *T, value T) bool {
	if variable != nil {
		*variable = value
	}
	return true
}

// MapsAll stands for maps.All.
func MapsAll[M ~map[K]V, K comparable, V any](place string, m M) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for loop, k, v := Range(place, m); loop.Next(&k, &v) && yield(k, v); { //nolint:revive // the condition does the work
		}
	}
}

// MapsKeys stands for maps.Keys.
func MapsKeys[M ~map[K]V, K comparable, V any](place string, m M) iter.Seq[K] {
	return func(yield func(K) bool) { MapsAll(place, m)(func(k K, _ V) bool { return yield(k) }) }
}

// MapsValues stands for maps.Values.
func MapsValues[M ~map[K]V, K comparable, V any](place string, m M) iter.Seq[V] {
	return func(yield func(V) bool) { MapsAll(place, m)(func(_ K, v V) bool { return yield(v) }) }
}

// MapsDeleteFunc stands for maps.DeleteFunc.
func MapsDeleteFunc[M ~map[K]V, K comparable, V any](place string, m M, del func(K, V) bool) {
	for k, v := range MapsAll(place, m) {
		if del(k, v) {
			delete(m, k)
		}
	}
}

// SyncMapRange stands for sync.Map.Range.
func SyncMapRange(m *sync.Map, visit func(key, value any) bool) {
	var keys []any
	for k := range m.Range {
		keys = append(keys, k)
	}
	sortKeys("", keys)
	for _, k := range keys {
		if v, found := m.Load(k); found && !visit(k, v) {
			return
		}
	}
}

// ReflectMapKeys stands for reflect.Value.MapKeys.
func ReflectMapKeys(m reflect.Value) []reflect.Value {
	keys := m.MapKeys()
	slices.SortFunc(keys, compare)
	return keys
}
