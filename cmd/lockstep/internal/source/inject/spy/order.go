package spy

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// How many pointers deep keys are compared. Their addresses differ between runs, so only content can order them.
const orderDepth = 3

func sortEntries[K, V any](entries []entry[K, V]) {
	order := newOrder()
	slices.SortFunc(entries, func(a, b entry[K, V]) int { return order(reflect.ValueOf(&a).Elem(), reflect.ValueOf(&b).Elem()) })
}

func sortReflected(entries []entry[reflect.Value, reflect.Value]) {
	order := newOrder()
	slices.SortFunc(entries, func(a, b entry[reflect.Value, reflect.Value]) int { return order(a.key, b.key) })
}

func sortValues(values []reflect.Value) { slices.SortFunc(values, newOrder()) }

// newOrder compares by content. Pointers to equal values go by where the state first leads to them.
func newOrder() func(a, b reflect.Value) int {
	ranks := sync.OnceValue(rankPointers)
	return func(a, b reflect.Value) int {
		if order := compare(a, b, orderDepth); order != 0 {
			return order
		}
		return slices.Compare(ranksIn(a, ranks), ranksIn(b, ranks))
	}
}

func ranksIn(v reflect.Value, ranks func() map[pointer]int) (list []int) {
	switch v.Kind() {
	case reflect.Pointer:
		return []int{ranks()[pointer{v.UnsafePointer(), v.Type()}]}
	case reflect.Interface:
		return ranksIn(v.Elem(), ranks)
	case reflect.Struct:
		for i := range v.NumField() {
			list = append(list, ranksIn(v.Field(i), ranks)...)
		}
	case reflect.Array:
		for i := range v.Len() {
			list = append(list, ranksIn(v.Index(i), ranks)...)
		}
	default:
	}
	return list
}

type pointer struct {
	address unsafe.Pointer
	typ     reflect.Type
}

// rankPointers numbers the structs and other targets of pointers in the running game's state, from 1.
// It leaves out the maps that only this numbering could order.
func rankPointers() map[pointer]int {
	mu.Lock()
	queue := []reflect.Value{reflect.ValueOf(played)}
	mu.Unlock()
	ranks := map[pointer]int{}
	isNew := func(v reflect.Value) bool {
		p := pointer{v.UnsafePointer(), v.Type()}
		if v.IsNil() || ranks[p] > 0 {
			return false
		}
		ranks[p] = len(ranks) + 1
		return true
	}
	for ; len(queue) > 0; queue = queue[1:] {
		switch v := queue[0]; v.Kind() {
		case reflect.Pointer, reflect.Interface:
			if v.Kind() == reflect.Interface || isNew(v) {
				queue = append(queue, v.Elem())
			}
		case reflect.Struct:
			if v.CanAddr() {
				isNew(v.Addr())
			}
			for i := range v.NumField() {
				queue = append(queue, v.Field(i))
			}
		case reflect.Slice, reflect.Array:
			if v.Type().Elem().Kind() > reflect.Complex128 && (v.Kind() == reflect.Array || isNew(v)) {
				for i := range v.Len() {
					queue = append(queue, v.Index(i))
				}
			}
		case reflect.Map:
			if isNew(v) {
				queue = append(queue, valuesInOrder(v)...)
			}
		default:
		}
	}
	return ranks
}

func valuesInOrder(m reflect.Value) (values []reflect.Value) {
	byContent := func(a, b reflect.Value) int { return compare(a, b, orderDepth) }
	keys := slices.SortedFunc(slices.Values(m.MapKeys()), byContent)
	for i, key := range keys {
		if i > 0 && byContent(keys[i-1], key) == 0 {
			return nil
		}
		values = append(values, m.MapIndex(key))
	}
	return values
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
