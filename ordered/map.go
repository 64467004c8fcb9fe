// Package ordered has containers that iterate in the same order on every run.
//
// A [Map] keeps the order of insertion. A [Pool] stores objects under handles that go stale when the object is
// removed. Both are plain data that is ready as a zero value, so they can sit anywhere in a game's state.
// Do not go on using both a container and a copy of it: they share storage.
// Reading never changes a container, so any number of goroutines may read one that nobody is changing.
package ordered

import (
	"fmt"
	"iter"
	"sort"
)

// Map is a map that iterates in the order in which keys were inserted.
// Get, Set and Delete take amortised constant time. The zero Map is empty and ready to use.
type Map[K comparable, V any] struct {
	index    map[K]int // into entries
	entries  []entry[K, V]
	first    int    // every entry before this one is deleted; keeps a Map that is used as a queue fast
	inserted uint64 // the newest serial
}

type entry[K comparable, V any] struct {
	key   K
	value V
	// Serials rise along the slice, so an iterator can find its place again after a compaction.
	// Counting the iterators to put compaction off would make ranging a write.
	serial  uint64
	deleted bool
}

// Len returns the number of keys.
func (m *Map[K, V]) Len() int { return len(m.index) }

// Has reports whether key is in the map.
func (m *Map[K, V]) Has(key K) bool {
	_, ok := m.index[key]
	return ok
}

// Get returns the value under key, and whether there is one.
func (m *Map[K, V]) Get(key K) (value V, ok bool) {
	i, ok := m.index[key]
	if !ok {
		return value, false
	}
	return m.entries[i].value, true
}

// Set stores value under key. A new key goes last, and an existing key keeps its place.
// It panics if the key holds a NaN, because such a key could never be found or deleted.
func (m *Map[K, V]) Set(key K, value V) {
	if i, ok := m.index[key]; ok {
		m.entries[i].value = value
		return
	}
	if holdsNaN(key) {
		panic(fmt.Sprintf("ordered: the Map key %v holds a NaN and could never be found; use math.Float64bits of it instead", key))
	}
	if m.index == nil {
		m.index = map[K]int{}
	}
	m.index[key] = len(m.entries)
	m.inserted++
	m.entries = append(m.entries, entry[K, V]{key: key, value: value, serial: m.inserted})
}

// Delete removes key and reports whether it was there. The other keys keep their order.
func (m *Map[K, V]) Delete(key K) bool {
	i, ok := m.index[key]
	if !ok {
		return false
	}
	delete(m.index, key)
	m.entries[i] = entry[K, V]{serial: m.entries[i].serial, deleted: true}
	for m.first < len(m.entries) && m.entries[m.first].deleted {
		m.first++
	}
	if len(m.entries) > 2*len(m.index) {
		m.compact()
	}
	return true
}

// Clear removes every key, and keeps the memory for reuse.
func (m *Map[K, V]) Clear() {
	clear(m.index)
	m.truncate(0)
}

// All yields the keys and values in order. The loop may change the map: it goes on to visit keys that are
// inserted, leaves out keys that are deleted before their turn, and sees each value as it is at its turn.
func (m *Map[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for i := m.first; i < len(m.entries); {
			e := &m.entries[i]
			serial := e.serial
			if !e.deleted && !yield(e.key, e.value) {
				return
			}
			if i < len(m.entries) && m.entries[i].serial == serial {
				i++
			} else {
				i = m.after(serial)
			}
		}
	}
}

// Keys yields the keys, in the manner of [Map.All].
func (m *Map[K, V]) Keys() iter.Seq[K] {
	return func(yield func(K) bool) {
		m.All()(func(key K, _ V) bool { return yield(key) })
	}
}

// Values yields the values, in the manner of [Map.All].
func (m *Map[K, V]) Values() iter.Seq[V] {
	return func(yield func(V) bool) {
		m.All()(func(_ K, value V) bool { return yield(value) })
	}
}

// after returns the position of the first entry that is newer than serial.
func (m *Map[K, V]) after(serial uint64) int {
	return sort.Search(len(m.entries), func(i int) bool { return m.entries[i].serial > serial })
}

func (m *Map[K, V]) compact() {
	kept := 0
	for _, e := range m.entries {
		if !e.deleted {
			m.entries[kept] = e
			m.index[e.key] = kept
			kept++
		}
	}
	m.truncate(kept)
}

func (m *Map[K, V]) truncate(length int) {
	clear(m.entries[length:]) // lets go of whatever they point to
	m.entries = m.entries[:length]
	m.first = 0
}

func holdsNaN[K comparable](key K) bool {
	return key != key //nolint:gocritic // only a NaN differs from itself
}
