package rules

import (
	"errors"
	"reflect"
	"slices"
)

func (s *Set) include(r Rule) error {
	if len(r.Fields) == 0 {
		return errors.New("state.Include needs the names of the fields")
	}
	s.included = append(s.included, r)
	return checkFields(r, r.Type)
}

func (s *Set) includes(t reflect.Type, field string) bool {
	return slices.ContainsFunc(s.included, func(r Rule) bool { return r.Type == t && slices.Contains(r.Fields, field) })
}
