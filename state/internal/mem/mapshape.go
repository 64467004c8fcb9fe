package mem

import (
	"reflect"
	"unsafe"
)

// A mapShape treats a map as one of a built-in type with the same layout and hash function,
// such as map[unitID]*unit as map[uint32]Ptr. That is three times faster than reflection.
type mapShape interface {
	read(m, keys, values Ptr, n int)
	add(m, keys, values Ptr, n int)
	has(m, keys, values Ptr, n int) bool
}

type shape[K, V comparable] struct{}

func (shape[K, V]) read(m, keys, values Ptr, n int) {
	ks, vs, i := unsafe.Slice((*K)(keys), n), unsafe.Slice((*V)(values), n), 0
	for k, v := range *As[map[K]V](Of(&m)) {
		ks[i], vs[i] = k, v
		i++
	}
}

func (shape[K, V]) add(m, keys, values Ptr, n int) {
	target, vs := *As[map[K]V](Of(&m)), unsafe.Slice((*V)(values), n)
	for i, k := range unsafe.Slice((*K)(keys), n) {
		target[k] = vs[i]
	}
}

func (shape[K, V]) has(m, keys, values Ptr, n int) bool {
	live, vs := *As[map[K]V](Of(&m)), unsafe.Slice((*V)(values), n)
	for i, k := range unsafe.Slice((*K)(keys), n) {
		if v, found := live[k]; !found || v != vs[i] {
			return false
		}
	}
	return true
}

func shapeOf(t reflect.Type) mapShape {
	switch key := t.Key(); {
	case key.Kind() == reflect.String:
		return shapeWithKey[string](t.Elem())
	case key.Kind() == reflect.Pointer:
		return shapeWithKey[Ptr](t.Elem())
	case isInteger(key) && key.Size() == 4:
		return shapeWithKey[uint32](t.Elem())
	case isInteger(key) && key.Size() == 8:
		return shapeWithKey[uint64](t.Elem())
	}
	return nil
}

func shapeWithKey[K comparable](value reflect.Type) mapShape {
	scalar := value.Kind() >= reflect.Bool && value.Kind() <= reflect.Float64
	switch {
	case value.Kind() == reflect.Pointer:
		return shape[K, Ptr]{}
	case scalar && value.Size() == 1:
		return shape[K, uint8]{}
	case scalar && value.Size() == 4:
		return shape[K, uint32]{}
	case scalar && value.Size() == 8:
		return shape[K, uint64]{}
	}
	return nil
}

func isInteger(t reflect.Type) bool { return t.Kind() >= reflect.Int && t.Kind() <= reflect.Uintptr }
