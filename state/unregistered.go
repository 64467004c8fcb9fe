package state

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/lockstep/lockstep/internal/toolbox"
	"github.com/lockstep/lockstep/state/internal/rules"
	"github.com/lockstep/lockstep/state/internal/walk"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// Unregistered returns the rules to paste so that another process can load what this schema has so far met
// inside interfaces. This process can load those types without them.
func (s *Schema[T]) Unregistered() []string {
	var list []string
	for _, t := range toolbox.Of(s).UnregisteredTypes() {
		list = append(list, t.Rule)
	}
	return list
}

// UnregisteredTypes is [Schema.Unregistered] in detail. It lists one type for each rule.
func (s *tools[T]) UnregisteredTypes() []toolbox.UnregisteredType {
	var list []toolbox.UnregisteredType
	for _, t := range slices.Concat(s.saved.compiler.Met(), s.compared.compiler.Met()) {
		if s.loadable.has(t) {
			continue
		}
		if found := s.unregistered(t); !slices.Contains(list, found) {
			list = append(list, found)
		}
	}
	return list
}

// loadableTypes knows which types in interfaces need no further rule.
type loadableTypes struct {
	rules    *rules.Set
	inTables func() []reflect.Type
	known    sync.Map // because a match asks about its input types on every frame
}

func (l *loadableTypes) has(t reflect.Type) bool {
	if _, known := l.known.Load(t); known {
		return true
	}
	if !l.rules.IsDeclared(t) && !l.rules.IsMadeOf(t, slices.Concat(l.inTables(), l.rules.Handles.Held())) {
		return false
	}
	l.known.Store(t, nil)
	return true
}

func (s *Schema[T]) unregistered(t reflect.Type) toolbox.UnregisteredType {
	for t.Name() == "" && (t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Array) {
		t = t.Elem()
	}
	found := toolbox.UnregisteredType{Package: t.PkgPath(), Name: rules.DefaultName(t), Nameable: s.isOwn(t) || s.isImportable(t)}
	if t.Name() != "" {
		found.Name, _, _ = strings.Cut(t.Name(), "[")
	}
	if found.Rule = fmt.Sprintf("state.RegisterNamed(%q)", rules.LinkedName(t)); s.isOwn(t) {
		found.Rule = fmt.Sprintf("state.Register[%s](%q)", t.Name(), s.rules.Name(t))
	}
	return found
}

// isOwn reports whether the package of the state's type can write t by its bare name.
// Reflection does not say whether a type was declared inside a function, so that has to be ruled out.
func (s *Schema[T]) isOwn(t reflect.Type) bool {
	return t.PkgPath() == reflect.TypeFor[T]().PkgPath() && rules.IsIdentifier(t.Name()) && (s.rules.IsVisible(t) || s.rules.HasMethods(t))
}

func (s *Schema[T]) isImportable(t reflect.Type) bool {
	return rules.IsIdentifier(t.Name()) && rules.IsExported(t.Name()) && !strings.HasPrefix(t.String(), "main.") &&
		t.PkgPath() != reflect.TypeFor[T]().PkgPath() && !slices.Contains(strings.Split(t.PkgPath(), "/"), "internal")
}

// typesInTables returns the types in the interfaces of shared tables. They need no rule,
// because every process reads the tables before it loads anything.
func typesInTables(set *rules.Set) []reflect.Type {
	if len(set.Shared) == 0 {
		return nil
	}
	v := newView(set, reflect.TypeFor[struct{}](), wire.ForLoading)
	walk.New(v.compiler).Checksum(v.tableRoots, nil)
	return v.compiler.Met()
}
