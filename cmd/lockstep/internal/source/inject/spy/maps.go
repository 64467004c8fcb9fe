package spy

import (
	"iter"
	"reflect"
	"sync"
)

// Iterator stands for a range over a map. It is not a range over a function, which older modules may not use.
type Iterator[K comparable, V any] struct {
	m       map[K]V
	live    *reflect.MapIter
	entries []entry[K, V] // in a fixed order, if the site is pinned
}

type entry[K, V any] struct {
	key   K
	value V
}

// Range starts a loop over m, and returns the loop's variables too.
func Range[M ~map[K]V, K comparable, V any](site int, m M) (it *Iterator[K, V], key K, value V) {
	if it = (&Iterator[K, V]{m: m}); len(m) == 0 || !hit(site) {
		it.live = reflect.ValueOf(it.m).MapRange()
		return it, key, value
	}
	for k, v := range m {
		it.entries = append(it.entries, entry[K, V]{k, v})
	}
	sortEntries(it.entries)
	return it, key, value
}

// Next sets the loop's variables, either of which may be nil, and reports whether there was another entry.
func (it *Iterator[K, V]) Next(key *K, value *V) bool {
	if it.live != nil {
		more := it.live.Next()
		if more && tracing.Load() {
			emitLocked(Event{Site: Key, Bits: surface(0, it.live.Key())})
		}
		if more && key != nil {
			reflect.ValueOf(key).Elem().SetIterKey(it.live)
		}
		if more && value != nil {
			reflect.ValueOf(value).Elem().SetIterValue(it.live)
		}
		return more
	}
	for len(it.entries) > 0 {
		e := it.entries[0]
		it.entries = it.entries[1:]
		// The loop may have changed or deleted the entry. A NaN key cannot be looked up, and cannot be deleted.
		if current, present := it.m[e.key]; present {
			e.value = current
		} else if e.key == e.key { //nolint:gocritic // that is the test for NaN
			continue
		}
		if key != nil {
			*key = e.key
		}
		if value != nil {
			*value = e.value
		}
		return true
	}
	return false
}

// All stands for maps.All.
func All[M ~map[K]V, K comparable, V any](site int, m M) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for it, k, v := Range(site, m); it.Next(&k, &v); {
			if !yield(k, v) {
				return
			}
		}
	}
}

// Keys stands for maps.Keys.
func Keys[M ~map[K]V, K comparable, V any](site int, m M) iter.Seq[K] {
	return func(yield func(K) bool) { All(site, m)(func(k K, _ V) bool { return yield(k) }) }
}

// Values stands for maps.Values.
func Values[M ~map[K]V, K comparable, V any](site int, m M) iter.Seq[V] {
	return func(yield func(V) bool) { All(site, m)(func(_ K, v V) bool { return yield(v) }) }
}

// inOrder stands for the entries of a sync.Map, or of a map as reflection gives them.
func inOrder[T any](each iter.Seq2[T, T], sort func([]entry[T, T])) iter.Seq2[T, T] {
	return func(yield func(key, value T) bool) {
		var entries []entry[T, T]
		for key, value := range each {
			entries = append(entries, entry[T, T]{key, value})
		}
		sort(entries)
		for _, e := range entries {
			if !yield(e.key, e.value) {
				return
			}
		}
	}
}

// DeleteFunc stands for maps.DeleteFunc.
func DeleteFunc[M ~map[K]V, K comparable, V any](site int, m M, doomed func(K, V) bool) {
	for k, v := range All(site, m) {
		if doomed(k, v) {
			delete(m, k)
		}
	}
}

// iteration is a pinned loop by reflection.
type iteration struct {
	start reflect.MapIter
	keys  []reflect.Value
}

var iterations sync.Map // by *reflect.MapIter

func orderIteration(it *reflect.MapIter) *reflect.MapIter {
	pinned := &iteration{start: *it}
	for it.Next() {
		pinned.keys = append(pinned.keys, it.Key())
	}
	sortValues(pinned.keys)
	iterations.Store(it, pinned)
	return it
}

// Advance stands for the method Next of a reflect.MapIter. Its type cannot be replaced,
// so a pinned one starts again each time and runs to the key that is due.
func Advance(it *reflect.MapIter) bool {
	found, isPinned := iterations.Load(it)
	if !isPinned {
		return it.Next()
	}
	for pinned := found.(*iteration); len(pinned.keys) > 0; {
		key := pinned.keys[0]
		for *it, pinned.keys = pinned.start, pinned.keys[1:]; it.Next(); {
			if it.Key().Equal(key) {
				return true
			}
		}
	}
	iterations.Delete(it)
	return false
}
