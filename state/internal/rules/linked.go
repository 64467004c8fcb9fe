package rules

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/lockstep/lockstep/state/internal/mem"
)

// linkedByName indexes the program's types under every name that a rule may give them.
var linkedByName = sync.OnceValue(func() map[string][]reflect.Type {
	index := map[string][]reflect.Type{}
	for _, t := range mem.LinkedTypes() {
		// The compiler's stand-ins for type parameters are in no value, and share the names of real instances.
		if t.Kind() == reflect.Interface || t.Kind() == reflect.Pointer && t.Name() == "" || strings.Contains(t.String(), "go.shape.") {
			continue
		}
		short, _, _ := strings.Cut(t.String(), "[")
		if t.Name() == "" {
			short = LinkedName(t)
		}
		for _, name := range []string{short, LinkedName(t)} {
			if !slices.Contains(index[name], t) {
				index[name] = append(index[name], t)
			}
		}
	}
	return index
})

// LinkedName returns the name by which a rule finds t among the program's types.
func LinkedName(t reflect.Type) string {
	if t.Name() == "" {
		return DefaultName(t)
	}
	if t.PkgPath() == "" || strings.HasPrefix(t.String(), "main.") { // a test build gives package main another path
		short, _, _ := strings.Cut(t.String(), "[")
		return short
	}
	bare, _, _ := strings.Cut(t.Name(), "[")
	return t.PkgPath() + "." + bare
}

func (s *Set) registerNamed(name string) error {
	found := linkedByName()[name]
	if len(found) == 0 {
		return fmt.Errorf("this program has no type named %q; write it as package.Type or import/path.Type", name)
	}
	s.linked = append(s.linked, found...)
	return nil
}

// IsVisible reports whether the state's types or its rules mention t.
func (s *Set) IsVisible(t reflect.Type) bool { return slices.Contains(s.visible, t) }

// HasMethods reports whether t is known to have methods, which a type declared in a function cannot.
func (s *Set) HasMethods(t reflect.Type) bool {
	pointer := reflect.PointerTo(t)
	return pointer.NumMethod() > 0 || slices.ContainsFunc(s.visible, func(iface reflect.Type) bool {
		return iface.Kind() == reflect.Interface && iface.NumMethod() > 0 && pointer.Implements(iface)
	})
}
