package handles

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/lockstep/lockstep/state/internal/mem"
)

// scanner reads the tables. With no map of places, it only sums up their outermost pointers.
type scanner struct {
	shape  *shape
	path   []byte
	places map[key]*Place
	others []*Place
	held   map[reflect.Type]bool
	sum    uint64
	depth  int
}

// A map or a slice can hold itself, through an interface, with no pointer in between.
const maxDepth = 64

func (s *scanner) scan(tables []Table) {
	if s.places != nil {
		s.held = map[reflect.Type]bool{}
	}
	for _, t := range tables {
		v := t.Value
		if v.Kind() == reflect.Func && isGetter(v.Type()) && !v.IsNil() {
			v = v.Call(nil)[0]
		}
		s.path = append(s.path[:0], t.Name...)
		s.value(v, true)
	}
}

func (s *scanner) value(v reflect.Value, outermost bool) {
	if s.depth == maxDepth {
		return
	}
	s.depth++
	length := len(s.path)
	switch v.Kind() {
	case reflect.Pointer:
		s.pointer(v)
	case reflect.Interface:
		s.inInterface(v, outermost)
	case reflect.Struct:
		for _, i := range s.shape.fields(v.Type(), outermost) {
			s.path = append(append(s.path[:length], '.'), v.Type().Field(i).Name...)
			s.value(v.Field(i), outermost)
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len() && !isScalar(v.Type().Elem()); i++ {
			s.path = append(strconv.AppendInt(append(s.path[:length], '['), int64(i), 10), ']')
			s.value(v.Index(i), outermost)
		}
	case reflect.Map:
		for entry := v.MapRange(); !isScalar(v.Type().Elem()) && entry.Next(); {
			var ok bool
			s.path, ok = appendKey(append(s.path[:length], '['), entry.Key())
			if ok {
				s.path = append(s.path, ']')
				s.value(entry.Value(), outermost)
			}
		}
	}
	s.path = s.path[:length]
	s.depth--
}

func isScalar(t reflect.Type) bool {
	return t.Kind() <= reflect.Complex128 || t.Kind() == reflect.String
}

func (s *scanner) inInterface(v reflect.Value, outermost bool) {
	if v.IsNil() {
		return
	}
	described, isType := reflect.TypeAssert[reflect.Type](mem.Unrestricted(v.Elem()))
	if !isType {
		described = v.Elem().Type()
		s.value(v.Elem(), outermost)
	}
	if s.held != nil {
		s.held[described] = true
	}
}

func (s *scanner) pointer(v reflect.Value) {
	if v.IsNil() {
		return
	}
	if s.places == nil {
		s.sum += xxh3.HashSeed(s.path, uint64(v.Pointer()))
		return
	}
	if s.shape.isHandle(v.Type()) && !s.claim(&Place{Path: string(s.path), At: v.UnsafePointer(), Type: v.Type().Elem()}) {
		return
	}
	if !s.shape.foreign(v.Type()) {
		if v.Elem().Kind() == reflect.Pointer || v.Elem().Kind() == reflect.Interface {
			s.path = append(s.path, '*')
		}
		s.value(v.Elem(), false)
	}
}

// claim gives a handle the shortest of its places, and then the first by bytes, so that map order does not count.
func (s *scanner) claim(place *Place) bool {
	k := key{place.At, place.Type}
	known := s.places[k]
	if known != nil && (len(known.Path) < len(place.Path) || len(known.Path) == len(place.Path) && known.Path <= place.Path) {
		s.others = append(s.others, place)
		return false
	}
	if known != nil {
		s.others = append(s.others, known)
	}
	s.places[k] = place
	return true
}

// appendKey refuses a key that holds an address, which is no place that another process could find.
// It calls no String method: those need not tell keys apart.
func appendKey(b []byte, key reflect.Value) (out []byte, ok bool) {
	switch kind := key.Kind(); {
	case kind == reflect.String:
		return strconv.AppendQuoteToASCII(b, key.String()), true
	case kind == reflect.Bool:
		return strconv.AppendBool(b, key.Bool()), true
	case key.CanInt():
		return strconv.AppendInt(b, key.Int(), 10), true
	case key.CanUint():
		return strconv.AppendUint(b, key.Uint(), 10), true
	case key.CanFloat():
		return strconv.AppendFloat(b, key.Float(), 'g', -1, 64), true
	case key.CanComplex():
		return fmt.Append(b, key.Complex()), true
	case kind == reflect.Interface && !key.IsNil():
		b, ok = appendKey(append(append(b, key.Elem().Type().Name()...), '('), key.Elem())
		return append(b, ')'), ok
	case kind == reflect.Struct:
		return appendParts(b, key.NumField(), key.Field)
	case kind == reflect.Array:
		return appendParts(b, key.Len(), key.Index)
	}
	return append(b, "nil"...), key.IsNil()
}

func appendParts(b []byte, n int, part func(int) reflect.Value) (out []byte, ok bool) {
	b = append(b, '{')
	for i := range n {
		if i > 0 {
			b = append(b, ", "...)
		}
		if b, ok = appendKey(b, part(i)); !ok {
			return b, false
		}
	}
	return append(b, '}'), true
}
