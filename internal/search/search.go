// Package search lets the root package and the harness look through a state by its schema's rules, with no addition to the public API.
package search

import "reflect"

// Find returns the field that holds a value of the wanted type which match accepts, in the saved part of a state.
// schema is a *state.Schema of what root points to, and match gets a pointer. Package state sets it.
var Find func(schema, root any, wanted reflect.Type, match func(any) bool) (field string, found bool)

// Registered returns the types that the rules of a *state.Schema declare for interfaces, in no order. Package state sets it.
var Registered func(schema any) []reflect.Type
