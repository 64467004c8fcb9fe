package rules

import (
	"container/list"
	"errors"
	"fmt"
	"math/big"
	randv1 "math/rand"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/lockstep/lockstep/internal/seal"
)

func (s *Set) register(t reflect.Type, name string) error {
	if t.Kind() == reflect.Pointer && t.Name() == "" {
		t = t.Elem()
	}
	if !isPlainName(name) || strings.ContainsAny(name[:1], "*[") || t.Kind() == reflect.Interface {
		return fmt.Errorf("cannot register %s as %q: give a concrete type and a name that starts with a letter", t, name)
	}
	for other, otherName := range s.names {
		if (other == t) != (otherName == name) {
			return fmt.Errorf("%s as %q clashes with %s as %q; give each type one name of its own", t, name, other, otherName)
		}
	}
	s.names[t] = name
	return nil
}

func isPlainName(name string) bool {
	return name != "" && utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl)
}

// Inside type arguments reflect writes import paths, and those differ between a shipped
// main package and its test build. It also numbers local types by their place in the file.
var qualifiers = regexp.MustCompile(`[^\[\]*,;(){} ]*\.|·\d+`)

// Name returns the name that t is stored and hashed under.
func (s *Set) Name(t reflect.Type) string {
	if name, ok := s.names[t]; ok {
		return name
	}
	if t.Name() == "" {
		switch t.Kind() {
		case reflect.Pointer:
			return "*" + s.Name(t.Elem())
		case reflect.Slice:
			return "[]" + s.Name(t.Elem())
		case reflect.Array:
			return fmt.Sprintf("[%d]%s", t.Len(), s.Name(t.Elem()))
		case reflect.Map:
			return "map[" + s.Name(t.Key()) + "]" + s.Name(t.Elem())
		}
	}
	return DefaultName(t)
}

// DefaultName returns the name of t with no regard to rules.
func DefaultName(t reflect.Type) string {
	base, arguments, generic := strings.Cut(t.String(), "[")
	if !generic {
		return base
	}
	return base + "[" + qualifiers.ReplaceAllString(arguments, "")
}

// standardTypes need no rule to be loaded into an interface.
var standardTypes = sync.OnceValue(func() []reflect.Type {
	var types []reflect.Type
	for _, v := range []any{
		false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), uintptr(0),
		float32(0), 0.0, complex64(0), 0i, struct{}{}, []any{}, map[string]any{}, errors.New(""), reflect.TypeFor[int](),
		rand.Rand{}, rand.PCG{}, rand.ChaCha8{}, randv1.Rand{}, randv1.NewSource(0),
		big.Int{}, big.Rat{}, big.Float{}, time.Time{}, time.Second, list.List{}, strings.Builder{}, &sync.Mutex{}, &sync.RWMutex{},
	} {
		types = append(types, reflect.TypeOf(v))
		if t := reflect.TypeOf(v); t.Kind() == reflect.Pointer {
			types = append(types, t.Elem())
		}
	}
	return types
})

// met holds every type that any schema of this process has found inside an interface.
var met sync.Map

// Meet notes that a value of type t stood in an interface, so that this process can load one.
func Meet(t reflect.Type) { met.LoadOrStore(t, nil) }

// IsDeclared reports whether a process that has never met a value of type t could still load one.
func (s *Set) IsDeclared(t reflect.Type) bool {
	return slices.Equal(s.declared(s.Name(t)), []reflect.Type{t})
}

// Resolve returns the types that a stored name can mean, from the most trusted source that knows it:
// the state's own declarations, then the given types, then all that this process has met.
func (s *Set) Resolve(name string, own []reflect.Type) []reflect.Type {
	if found := s.declared(name); len(found) > 0 {
		return s.withName(name, found, own)
	}
	if found := s.among(name, own); len(found) > 0 {
		return found
	}
	var all []reflect.Type
	for t := range met.Range {
		all = append(all, t.(reflect.Type))
	}
	return s.among(name, all)
}

// IsMadeOf reports whether a process that knows the given types could load a t.
func (s *Set) IsMadeOf(t reflect.Type, types []reflect.Type) bool {
	return slices.Contains(s.among(s.Name(t), types), t)
}

func (s *Set) among(name string, types []reflect.Type) []reflect.Type {
	return compose(name, 0, func(name string) []reflect.Type { return s.withName(name, nil, types) })
}

func (s *Set) withName(name string, found, candidates []reflect.Type) []reflect.Type {
	for _, t := range candidates {
		if s.Name(t) == name && !slices.Contains(found, t) {
			found = append(found, t)
		}
	}
	return found
}

func (s *Set) indexNames() map[string][]reflect.Type {
	index := map[string][]reflect.Type{}
	for _, t := range slices.Concat(s.visible, standardTypes()) {
		if name := s.Name(t); !slices.Contains(index[name], t) {
			index[name] = append(index[name], t)
		}
	}
	return index
}

func (s *Set) declared(name string) []reflect.Type {
	return compose(name, 0, func(name string) []reflect.Type {
		if found := s.byName()[name]; len(found) > 0 || !seal.On() {
			return slices.Clip(found)
		}
		return s.withName(name, nil, sealedTypes()[name])
	})
}
