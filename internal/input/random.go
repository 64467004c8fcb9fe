package input

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
)

// Random makes up an input. Small and zero values are the most likely, because they are what games act on,
// but the extremes come up too. The same generator gives the same inputs on every CPU.
func Random[I any](r *rand.Rand) (in I) {
	filler{r}.fill(reflect.ValueOf(&in).Elem(), 0)
	return in
}

// full returns an input in which all that can be set is not zero.
func full[I any]() (in I) {
	filler{}.fill(reflect.ValueOf(&in).Elem(), 0)
	return in
}

// A filler with no generator makes the full input.
type filler struct{ r *rand.Rand }

const maxDepth = 4

// below returns a number from 0 to n-1.
func (f filler) below(n int) int {
	if f.r == nil {
		return 1
	}
	return f.r.IntN(n)
}

func (f filler) fill(v reflect.Value, depth int) {
	v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem() // unexported fields too
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		v.SetBool(f.below(2) == 1)
	case v.CanInt():
		v.SetInt(f.integer(v.Type(), true))
	case v.CanUint():
		v.SetUint(uint64(f.integer(v.Type(), false)))
	case v.CanFloat():
		v.SetFloat(f.float())
	case v.CanComplex():
		v.SetComplex(complex(f.float(), f.float()))
	case kind == reflect.String:
		v.SetString(strings.Repeat(string(rune('a'+f.below(26))), f.below(4)))
	case kind == reflect.Array:
		for i := range v.Len() {
			f.fill(v.Index(i), depth)
		}
	case kind == reflect.Struct && !HasPrivateState(v.Type()):
		for _, field := range v.Fields() {
			f.fill(field, depth)
		}
	case depth < maxDepth:
		f.fillReference(v, depth+1)
	}
}

// HasPrivateState reports whether random fields would break the promises of a type, such as time.Time.
func HasPrivateState(t reflect.Type) bool {
	if _, hasForm := reflect.PointerTo(t).MethodByName("StateForm"); hasForm {
		return true
	}
	top, _, _ := strings.Cut(t.PkgPath(), "/")
	return slices.Contains([]string{"bytes", "container", "math", "net", "os", "reflect", "regexp", "strings", "sync", "time", "unique"}, top)
}

func (f filler) fillReference(v reflect.Value, depth int) {
	made := func(t reflect.Type) reflect.Value {
		elem := reflect.New(t).Elem()
		f.fill(elem, depth)
		return elem
	}
	switch t := v.Type(); {
	case t.Kind() == reflect.Pointer && f.below(2) == 1:
		v.Set(made(t.Elem()).Addr())
	case t.Kind() == reflect.Slice:
		for range f.below(4) {
			v.Set(reflect.Append(v, made(t.Elem())))
		}
	case t.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(t))
		for range f.below(4) {
			v.SetMapIndex(made(t.Key()), made(t.Elem()))
		}
	case t.Kind() == reflect.Func && f.r == nil:
		v.Set(reflect.MakeFunc(t, nil))
	case t.Kind() == reflect.Chan && f.r == nil:
		v.Set(reflect.MakeChan(reflect.ChanOf(reflect.BothDir, t.Elem()), 0))
	case t.Kind() == reflect.UnsafePointer && f.r == nil:
		v.SetPointer(reflect.ValueOf(new(1)).UnsafePointer())
	}
}

func (f filler) integer(t reflect.Type, signed bool) int64 {
	bits := t.Bits()
	if kind := t.Kind(); kind == reflect.Int || kind == reflect.Uint || kind == reflect.Uintptr {
		bits = 32
	}
	if f.r == nil {
		return 1
	}
	width := [...]int{0, 1, 2, 2, 4, 4, 8, bits}[f.below(8)]
	if width == 0 {
		return 0
	}
	if signed {
		return int64(f.r.Uint64()) >> (64 - min(width+1, bits))
	}
	return int64(f.r.Uint64() >> (64 - width))
}

// float is mostly an axis from -1 to 1, and sometimes a position on a screen.
func (f filler) float() float64 {
	switch f.below(4) {
	case 0:
		return 0
	case 1:
		return float64(f.below(1024))
	}
	return float64(f.below(2049)-1024) / 1024
}
