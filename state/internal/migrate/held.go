package migrate

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/lockstep/lockstep/internal/seal"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/rules"
	"github.com/lockstep/lockstep/state/internal/wire"
)

type heldKey struct {
	iface  reflect.Type
	stored *wire.Type
}

// heldType is what this build has for a type in an interface, or for a callback.
type heldType struct {
	*pair                   // nil if it has nothing
	callback *seal.Callback // for a function
	problem  string
}

var anyType = reflect.TypeFor[any]()

func (m *matcher) heldIn(iface reflect.Type, stored *wire.Type) heldType {
	key := heldKey{iface, stored}
	if held, known := m.held[key]; known {
		return held
	}
	found := m.candidates(iface, stored)
	if len(found) > 1 { // namesakes
		if same := slices.DeleteFunc(slices.Clone(found), func(h heldType) bool { return !m.hasItsFields(h.pair) }); len(same) > 0 {
			found = same
		}
	}
	switch name, isCallback := stored.Callback(); {
	case len(found) == 1:
		m.held[key] = found[0]
	case isCallback:
		m.held[key] = heldType{problem: "it holds the callback " + name + ", which this build does not have"}
	case len(found) > 1:
		m.held[key] = heldType{problem: plan.UnknownType(stored.Name, len(found)).Error()}
	default:
		m.held[key] = heldType{problem: fmt.Sprintf("it holds a %s, and this build declares no such type for it; "+
			"use state.Register, with .Formerly if the type was renamed", stored.Name)}
	}
	return m.held[key]
}

func (m *matcher) hasItsFields(p *pair) bool {
	return m.isIdentical(p) && (p.elem == nil || m.isIdentical(p.elem))
}

func (m *matcher) candidates(iface reflect.Type, stored *wire.Type) (found []heldType) {
	if name, isCallback := stored.Callback(); isCallback || iface.Kind() == reflect.Func {
		for _, c := range rules.CallbacksNamed(name) {
			if isCallback && iface.Kind() == reflect.Func && c.Type.AssignableTo(iface) {
				found = append(found, heldType{pair: m.pair(stored, m.compiler.Callback(c)), callback: c})
			}
		}
		return found
	}
	set := m.compiler.Rules
	named := func(name string) []reflect.Type {
		return slices.DeleteFunc(slices.Clone(set.Resolve(name, m.compiler.Met())), func(t reflect.Type) bool {
			return t.Kind() == reflect.Interface || !t.Implements(iface)
		})
	}
	types := named(stored.Name)
	// The old type may live on for the hook to read into, but the name is its own only while the state declares it.
	if now := set.PresentName(stored.Name); now != stored.Name && !slices.ContainsFunc(types, set.IsDeclared) {
		types = named(now)
	}
	for _, t := range types {
		found = append(found, heldType{pair: m.pair(stored, m.compiler.InInterface(t))})
	}
	return found
}
