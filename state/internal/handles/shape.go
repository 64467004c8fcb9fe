package handles

import (
	"reflect"
	"sync"
)

// shape is what the types of the tables say about their handles.
type shape struct {
	own     string
	foreign func(reflect.Type) bool

	kinds    map[reflect.Type]bool // what the pointers in the tables point to
	required map[reflect.Type]bool // the same, for pointers that are not behind another
	open     bool                  // a table holds interfaces

	seen    map[visit]bool
	entered sync.Map // the fields to look at in a struct behind a pointer, by its type
}

type visit struct {
	typ       reflect.Type
	outermost bool
}

var typeOfType = reflect.TypeFor[reflect.Type]()

func newShape(own string, foreign func(reflect.Type) bool) *shape {
	return &shape{own: own, foreign: foreign, kinds: map[reflect.Type]bool{}, required: map[reflect.Type]bool{}, seen: map[visit]bool{}}
}

func (s *shape) add(t reflect.Type, outermost bool) {
	if s.seen[visit{t, outermost}] {
		return
	}
	s.seen[visit{t, outermost}] = true
	switch t.Kind() {
	case reflect.Interface:
		s.open = s.open || outermost
	case reflect.Func:
		if outermost && isGetter(t) {
			s.add(t.Out(0), true)
		}
	case reflect.Slice, reflect.Array, reflect.Map:
		s.add(t.Elem(), outermost)
	case reflect.Struct:
		for _, i := range s.fields(t, outermost) {
			s.add(t.Field(i).Type, outermost)
		}
	case reflect.Pointer:
		if s.isHandle(t) {
			s.kinds[t.Elem()] = true
			s.required[t.Elem()] = s.required[t.Elem()] || outermost
		}
		if !s.foreign(t) {
			s.add(t.Elem(), false)
		}
	}
}

func isGetter(t reflect.Type) bool { return t.NumIn() == 0 && t.NumOut() == 1 }

// isHandle leaves out pointers to values of size zero, whose addresses mean nothing, and to arrays, which are slices.
func (s *shape) isHandle(pointer reflect.Type) bool {
	return s.foreign(pointer) || pointer.Elem().Size() > 0 && pointer.Elem().Kind() != reflect.Array
}

// fields keeps a scan out of the private parts of a library's handle, which other goroutines may be changing.
func (s *shape) fields(t reflect.Type, outermost bool) []int {
	if known, ok := s.entered.Load(visit{t, outermost}); ok {
		return known.([]int)
	}
	var list []int
	for i := 0; i < t.NumField() && !s.foreign(t); i++ {
		f := t.Field(i)
		if outermost || f.IsExported() || f.PkgPath == s.own || f.Type == typeOfType || s.leadsToForeign(f.Type, map[reflect.Type]bool{}) {
			list = append(list, i)
		}
	}
	s.entered.Store(visit{t, outermost}, list)
	return list
}

func (s *shape) leadsToForeign(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer:
		return s.foreign(t) || s.leadsToForeign(t.Elem(), seen)
	case reflect.Slice, reflect.Array, reflect.Map:
		return s.leadsToForeign(t.Elem(), seen)
	case reflect.Struct:
		for f := range t.Fields() {
			if s.leadsToForeign(f.Type, seen) {
				return true
			}
		}
	}
	return false
}
