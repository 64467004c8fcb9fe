package inputs

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/lockstep/lockstep/internal/input"
)

// eachPart calls visit with each part of v that can be set, the outer ones first, until it returns true.
// A part is anything but a struct or an array. A change to that last one is kept, even inside an interface or a map.
func eachPart(v reflect.Value, depth int, visit func(reflect.Value) bool) (stopped bool) {
	v = settable(v)
	switch kind := v.Kind(); {
	case depth > 2*maxDepth || kind == reflect.Func || kind == reflect.Chan || kind == reflect.UnsafePointer:
	case kind == reflect.Struct:
		for i := 0; i < v.NumField() && !stopped && !isPrivate(v.Type()); i++ {
			stopped = eachPart(v.Field(i), depth, visit)
		}
	case kind != reflect.Array && visit(v):
		return true
	case kind == reflect.Array || kind == reflect.Slice:
		for i := 0; i < v.Len() && !stopped; i++ {
			stopped = eachPart(v.Index(i), depth+1, visit)
		}
	case kind == reflect.Pointer && !v.IsNil():
		return eachPart(v.Elem(), depth+1, visit)
	case kind == reflect.Interface && !v.IsNil():
		held := copyOf(v.Elem())
		if stopped = eachPart(held, depth+1, visit); stopped {
			v.Set(held)
		}
	case kind == reflect.Map:
		return eachInMap(v, depth+1, visit)
	}
	return stopped
}

func eachInMap(v reflect.Value, depth int, visit func(reflect.Value) bool) bool {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	for _, key := range keys {
		if value := v.MapIndex(key); value.IsValid() {
			if value = copyOf(value); eachPart(value, depth, visit) {
				v.SetMapIndex(key, value)
				return true
			}
		}
	}
	return false
}

// isPrivate is asked for every struct of every input, and its answer takes a search by name.
func isPrivate(t reflect.Type) bool {
	is, known := private[t]
	if !known {
		is = input.HasPrivateState(t)
		private[t] = is
	}
	return is
}

var private = map[reflect.Type]bool{}

// settable allows for unexported fields.
func settable(v reflect.Value) reflect.Value {
	if v.CanSet() {
		return v
	}
	return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
}

func copyOf(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

func countParts(v reflect.Value) (n int) {
	eachPart(v, 0, func(reflect.Value) bool {
		n++
		return false
	})
	return n
}

func editPart(v reflect.Value, index int, change func(reflect.Value)) {
	eachPart(v, 0, func(part reflect.Value) bool {
		if index--; index < 0 {
			change(part)
		}
		return index < 0
	})
}

func isInteger(v reflect.Value) bool { return v.CanInt() || v.CanUint() }

func integerOf(v reflect.Value) int64 {
	if v.CanInt() {
		return v.Int()
	}
	return int64(v.Uint())
}

// setInteger keeps an int to 32 bits, since a replay must also play where it has no more.
func setInteger(v reflect.Value, n int64) {
	switch v.Kind() {
	case reflect.Int:
		v.SetInt(int64(int32(n)))
	case reflect.Uint, reflect.Uintptr:
		v.SetUint(uint64(uint32(n)))
	case reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		v.SetUint(uint64(n))
	default:
		v.SetInt(n)
	}
}

func isLetters(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && reflect.TypeFor[string]().ConvertibleTo(t)
}
