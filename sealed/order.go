package sealed

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/lockstep/lockstep/internal/seal"
)

// sortKeys panics in a hook if the loop at place must have an order, and two keys differ only in an address.
func sortKeys[K comparable](place string, keys []K) {
	if len(keys) < 2 {
		return
	}
	switch reflect.TypeFor[K]().Kind() {
	case reflect.Int:
		sortAs[int](keys)
	case reflect.Int32:
		sortAs[int32](keys)
	case reflect.Int64:
		sortAs[int64](keys)
	case reflect.Uint32:
		sortAs[uint32](keys)
	case reflect.Uint64:
		sortAs[uint64](keys)
	case reflect.String:
		sortAs[string](keys)
	default:
		if ordered := sortByReflection(keys); !ordered && place != "" {
			if match, _ := seal.Running(); match != nil {
				panic(fmt.Sprintf("lockstep: %s: the result of this loop depends on its order, and keys of type %s that differ only in an address have none; "+
					"key the map by an id, or use an ordered.Map", place, reflect.TypeFor[K]()))
			}
		}
	}
}

func sortAs[U cmp.Ordered, K any](keys []K) {
	slices.Sort(unsafe.Slice((*U)(unsafe.Pointer(&keys[0])), len(keys)))
}

// sortByReflection reports whether every key has a place of its own.
func sortByReflection[K any](keys []K) bool {
	pair := new([2]K)
	a, b := reflect.ValueOf(&pair[0]).Elem(), reflect.ValueOf(&pair[1]).Elem()
	ordered := true
	slices.SortFunc(keys, func(x, y K) int {
		pair[0], pair[1] = x, y
		order := compare(a, b)
		ordered = ordered && (order != 0 || a.Equal(b))
		return order
	})
	return ordered
}

var typeOfTypes = reflect.TypeOf(reflect.TypeFor[int]())

func compare(a, b reflect.Value) int {
	switch {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.CanComplex():
		return cmp.Or(cmp.Compare(real(a.Complex()), real(b.Complex())), cmp.Compare(imag(a.Complex()), imag(b.Complex())))
	}
	switch a.Kind() {
	case reflect.String:
		return cmp.Compare(a.String(), b.String())
	case reflect.Struct:
		return compareParts(a.NumField(), a.Field, b.Field)
	case reflect.Array:
		return compareParts(a.Len(), a.Index, b.Index)
	case reflect.Interface:
		switch {
		case a.IsNil() || b.IsNil():
		case a.Elem().Type() == typeOfTypes && b.Elem().Type() == typeOfTypes && a.CanInterface():
			return cmp.Compare(a.Interface().(reflect.Type).String(), b.Interface().(reflect.Type).String())
		case a.Elem().Type() == b.Elem().Type():
			return compare(a.Elem(), b.Elem())
		default:
			return cmp.Compare(a.Elem().Type().String(), b.Elem().Type().String())
		}
	}
	return cmp.Compare(rank(a), rank(b))
}

func compareParts(n int, a, b func(int) reflect.Value) int {
	for i := range n {
		if order := compare(a(i), b(i)); order != 0 {
			return order
		}
	}
	return 0
}

// rank puts false and nil first.
func rank(v reflect.Value) int {
	if v.IsZero() {
		return 0
	}
	return 1
}
