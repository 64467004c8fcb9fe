// Package rules decides how each type and field is treated, from struct tags and a schema's rules.
package rules

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/lockstep/lockstep/state/internal/handles"
	"github.com/lockstep/lockstep/state/internal/mem"
)

// Mode says how much of the schema's work covers a value. Each mode leaves out more than the one before.
type Mode uint8

// The modes.
const (
	Compared Mode = iota
	Unhashed      // restored and encoded
	Derived       // restored only: a form rebuilds it after a load
	Added         // restored only, and a save needs it to be zero: the first release lacks the field
	Skipped
)

// Kind is what a Rule does.
type Kind uint8

// The kinds of rule.
const (
	Exempt Kind = iota + 1
	Register
	RegisterNamed
	Global
	Shared
	Handles
	Pointees
	Formerly
	Include
)

// Rule is one rule as the user wrote it, not yet checked.
type Rule struct {
	Kind     Kind
	Mode     Mode
	Type     reflect.Type // nil in an Exempt rule that goes by Name
	Name     string
	Fields   []string
	Variable mem.Ptr
	View     View
	Former   []string // names that old saves use
	Hidden   bool     // the named type may be found only inside interfaces
}

// Variable is a package variable that a rule declares.
type Variable struct {
	Name string
	Type reflect.Type
	At   mem.Ptr
}

// Set is the checked rules of one schema. It does not change after New.
type Set struct {
	Globals []Variable // sorted by name, so that the order of rules is not part of the format
	Shared  []Variable
	Handles *handles.Set // nil if there are no such rules

	tables   []Variable // of handles
	views    []*View
	exempt   []Rule
	included []Rule
	renamed  []Rule // those with former names
	names    map[reflect.Type]string
	linked   []reflect.Type // registered by name
	visible  []reflect.Type // the types reachable without looking into an interface
	byName   func() map[string][]reflect.Type
}

// New checks the rules against the types that root can reach.
func New(root reflect.Type, list []Rule) (*Set, error) {
	s := &Set{names: map[reflect.Type]string{}}
	roots := []reflect.Type{root}
	for i, r := range list {
		if err := s.add(r); err != nil {
			return nil, fmt.Errorf("rule %d: %w", i+1, err)
		}
		if r.Kind != Exempt && r.Kind != Include && r.Type != nil {
			roots = append(roots, r.Type)
		}
	}
	roots = append(roots, s.addSealedVariables(root)...)
	for _, variables := range [][]Variable{s.Globals, s.Shared, s.tables} {
		slices.SortFunc(variables, func(a, b Variable) int { return strings.Compare(a.Name, b.Name) })
	}
	slices.SortFunc(s.views, func(a, b *View) int { return strings.Compare(a.Name, b.Name) })
	var tables []handles.Table
	for _, v := range s.tables {
		tables = append(tables, handles.Table{Name: v.Name, Value: mem.Value(v.Type, v.At)})
	}
	s.Handles = handles.New(tables, root.PkgPath(), IsOpaque)
	s.visible, s.byName = reachable(append(roots, s.linked...)), sync.OnceValue(s.indexNames)
	for _, r := range s.exempt {
		if err := s.checkMatches(r); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// For returns the same rules, without the global variables, for values of another type.
func (s *Set) For(root reflect.Type) *Set {
	other := &Set{Shared: s.Shared, Handles: s.Handles, views: s.views, exempt: s.exempt, included: s.included, renamed: s.renamed, names: s.names}
	other.visible = reachable(append([]reflect.Type{root}, s.visible...))
	other.byName = sync.OnceValue(other.indexNames)
	return other
}

func (s *Set) add(r Rule) error {
	if err := s.addFormer(r); err != nil {
		return err
	}
	switch r.Kind {
	case Formerly:
		return nil
	case Exempt:
		s.exempt = append(s.exempt, r)
		return nil
	case Include:
		return s.include(r)
	case Register:
		return s.register(r.Type, r.Name)
	case RegisterNamed:
		return s.registerNamed(r.Name)
	case Global:
		return s.declare(&s.Globals, r)
	case Handles:
		return s.declare(&s.tables, r)
	case Pointees:
		return s.addView(r.View)
	case Shared:
		return s.declare(&s.Shared, r)
	}
	return fmt.Errorf("it is the zero Rule; make rules with functions such as state.Skip")
}

func (s *Set) declare(list *[]Variable, r Rule) error {
	if r.Variable == nil || !isPlainName(r.Name) {
		return fmt.Errorf("a variable needs a name and its address, as in (%q, &nextID)", "nextID")
	}
	for _, other := range []*[]Variable{&s.Globals, &s.Shared, &s.tables} {
		// A table of kinds with their images is both Shared and Handles.
		exclusive := other == list || other == &s.Globals || list == &s.Globals
		for _, v := range *other {
			if same := v.At == r.Variable && v.Type == r.Type; same && exclusive || !same && v.Name == r.Name {
				return fmt.Errorf("%q and %q share a name or a variable; declare each variable once", v.Name, r.Name)
			}
		}
	}
	*list = append(*list, Variable{r.Name, r.Type, r.Variable})
	return nil
}

func (s *Set) checkMatches(r Rule) error {
	if r.Type != nil {
		return checkFields(r, r.Type)
	}
	matched := false
	for _, t := range s.visible {
		if r.matches(t) {
			matched = true
			if err := checkFields(r, t); err != nil {
				return err
			}
		}
	}
	if matched || r.Hidden {
		return nil
	}
	return fmt.Errorf("the state holds no type named %q; write it as package.Type, "+
		"and add .BehindInterface() to the rule if the type is only ever held in an interface", r.Name)
}

func checkFields(r Rule, t reflect.Type) error {
	if len(r.Fields) == 0 {
		return nil
	}
	if t.Kind() != reflect.Struct {
		return fmt.Errorf("a rule names fields of %s, which is not a struct; name the struct type itself", t)
	}
	var fields []string
	for f := range t.Fields() {
		fields = append(fields, f.Name)
	}
	for _, name := range r.Fields {
		if !slices.Contains(fields, name) {
			return fmt.Errorf("a rule names the field %q, but %s has only %s", name, t, strings.Join(fields, ", "))
		}
	}
	return nil
}

// matches accepts "pkg.Type" and "import/path.Type". Either covers every instance of a generic type.
func (r Rule) matches(t reflect.Type) bool {
	if r.Type != nil {
		return r.Type == t
	}
	if t.Name() == "" {
		return false
	}
	short, _, _ := strings.Cut(t.String(), "[")
	bare, _, _ := strings.Cut(t.Name(), "[")
	return r.Name == short || r.Name == t.PkgPath()+"."+bare
}

// Unmatched returns the names in rules that no type has matched, given the types met in interfaces so far.
func (s *Set) Unmatched(met []reflect.Type) []string {
	var names []string
	for _, r := range s.exempt {
		if r.Hidden && r.Type == nil && !slices.ContainsFunc(s.visible, r.matches) && !slices.ContainsFunc(reachable(met), r.matches) {
			names = append(names, r.Name)
		}
	}
	return names
}

func reachable(roots []reflect.Type) []reflect.Type {
	var found []reflect.Type
	seen := map[reflect.Type]bool{}
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		t := queue[0]
		if seen[t] {
			continue
		}
		seen[t] = true
		found = append(found, t)
		switch t.Kind() {
		case reflect.Map:
			queue = append(queue, t.Key(), t.Elem())
		case reflect.Pointer, reflect.Slice, reflect.Array:
			queue = append(queue, t.Elem())
		case reflect.Struct:
			for f := range t.Fields() {
				queue = append(queue, f.Type)
			}
		}
	}
	return found
}
