package spy

import (
	"cmp"
	"iter"
	"reflect"
	"slices"
	"strings"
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

func rangeInOrder(each func(func(key, value any) bool), visit func(key, value any) bool) {
	var entries []entry[any, any]
	each(func(k, v any) bool { entries = append(entries, entry[any, any]{k, v}); return true })
	sortEntries(entries)
	for _, e := range entries {
		if !visit(e.key, e.value) {
			return
		}
	}
}

// How many pointers deep keys are compared. Their addresses differ between runs, so only content can order them.
const orderDepth = 3

func sortEntries[K, V any](entries []entry[K, V]) {
	slices.SortFunc(entries, func(a, b entry[K, V]) int {
		return compare(reflect.ValueOf(&a).Elem(), reflect.ValueOf(&b).Elem(), orderDepth)
	})
}

func compare(a, b reflect.Value, depth int) int {
	switch kind := a.Kind(); {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.CanComplex():
		return cmp.Or(cmp.Compare(real(a.Complex()), real(b.Complex())), cmp.Compare(imag(a.Complex()), imag(b.Complex())))
	case kind == reflect.String:
		return strings.Compare(a.String(), b.String())
	case kind == reflect.Bool:
		return falseFirst(a.Bool(), b.Bool())
	case kind == reflect.Struct:
		return compareEach(a.NumField(), a.Field, b.Field, depth)
	case kind == reflect.Array, kind == reflect.Slice && a.Len() == b.Len() && depth > 0:
		return compareEach(a.Len(), a.Index, b.Index, depth-1)
	case kind == reflect.Slice, kind == reflect.Map:
		return cmp.Compare(a.Len(), b.Len())
	case kind != reflect.Pointer && kind != reflect.Interface:
		return 0
	case a.IsNil() || b.IsNil():
		return falseFirst(!a.IsNil(), !b.IsNil())
	case a.Elem().Type() != b.Elem().Type():
		return strings.Compare(a.Elem().Type().String(), b.Elem().Type().String())
	case kind == reflect.Interface:
		return compare(a.Elem(), b.Elem(), depth)
	case depth <= 0 || a.UnsafePointer() == b.UnsafePointer():
		return 0
	}
	return compare(a.Elem(), b.Elem(), depth-1)
}

func compareEach(n int, a, b func(int) reflect.Value, depth int) int {
	for i := range n {
		if order := compare(a(i), b(i), depth); order != 0 {
			return order
		}
	}
	return 0
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
