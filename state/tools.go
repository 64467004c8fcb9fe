package state

import (
	"reflect"

	"github.com/lockstep/lockstep/internal/toolbox"
	"github.com/lockstep/lockstep/state/internal/find"
)

// tools is what the rest of Lockstep may do with a schema, and its users may not. [toolbox.Of] returns it.
type tools[T any] struct{ *Schema[T] }

type box[T any] = toolbox.Box[*tools[T]]

// Find returns the field that holds a value of the wanted type, in the saved part of v. match gets a pointer to each.
func (s *tools[T]) Find(v *T, wanted reflect.Type, match func(any) bool) (field string, found bool) {
	return find.In(s.rules, v, wanted, match)
}

// Registered returns the types that the rules declare for interfaces, in no order.
func (s *tools[T]) Registered() []reflect.Type { return s.rules.Registered() }
