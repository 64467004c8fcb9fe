package rules

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// Rename gives the names that a field had in earlier versions. Each may be a path through structs, as "stats.hp" is.
type Rename struct {
	Now    string
	Former []string
}

func isFieldPath(path string) bool {
	return !slices.ContainsFunc(strings.Split(path, "."), func(name string) bool { return !IsIdentifier(name) })
}

func (s *Set) addFormer(r Rule) error {
	switch {
	case r.Kind != Formerly && len(r.Former) == 0:
		return nil
	case r.Kind != Formerly && r.Kind != Register && r.Kind != Global:
		return errors.New("only a Register or a Global rule can have a former name; for a field, use state.Formerly")
	case len(r.Former) == 0 || slices.ContainsFunc(r.Former, func(name string) bool { return !isPlainName(name) || r.Kind == Formerly && !isFieldPath(name) }):
		return fmt.Errorf("the former names of %q are %q; give one or more, as old saves have them", r.Name, r.Former)
	case r.Kind == Formerly && !holdsByValue(r.Type, r.Name):
		return fmt.Errorf("%s has no field %q; give its present name first, with a dot after each struct on the way, and no pointer", r.Type, r.Name)
	}
	s.renamed = append(s.renamed, r)
	return nil
}

func holdsByValue(t reflect.Type, path string) bool {
	for name := range strings.SplitSeq(path, ".") {
		if t.Kind() != reflect.Struct {
			return false
		}
		f, found := t.FieldByName(name)
		if !found || len(f.Index) > 1 {
			return false
		}
		t = f.Type
	}
	return true
}

// Renames returns what the tags and rules say of the fields of the struct type t.
func (s *Set) Renames(t reflect.Type) []Rename {
	var list []Rename
	for f := range t.Fields() {
		if _, former, _ := parseTag(t, f); former != nil {
			list = append(list, Rename{f.Name, former})
		}
	}
	for _, r := range s.renamed {
		if r.Kind == Formerly && r.Type == t {
			list = append(list, Rename{r.Name, r.Former})
		}
	}
	return list
}

// FormerVariables returns the names that a Global had in earlier versions.
func (s *Set) FormerVariables(name string) []string {
	for _, r := range s.renamed {
		if r.Kind == Global && r.Name == name {
			return r.Former
		}
	}
	return nil
}

var typeWord = regexp.MustCompile(`[^\[\]*,;(){} ]+`)

// PresentName returns what a stored type is called now, also where the renamed type is only part of it, as in "[]*walk".
func (s *Set) PresentName(stored string) string {
	rename := func(name string) string {
		for _, r := range s.renamed {
			if r.Kind == Register && slices.Contains(r.Former, name) {
				return r.Name
			}
		}
		return name
	}
	base := strings.TrimLeft(stored, "*[]0123456789")
	if now := rename(base); now != base {
		return stored[:len(stored)-len(base)] + now
	}
	return typeWord.ReplaceAllStringFunc(stored, rename)
}

// Registered returns the types that rules declare for interfaces, in no order.
func (s *Set) Registered() []reflect.Type {
	types := slices.Clone(s.linked)
	for t := range s.names {
		types = append(types, t)
	}
	return types
}
