package rules

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/lockstep/lockstep/internal/seal"
	"github.com/lockstep/lockstep/state/internal/mem"
)

// MatchType is that of the Global rule with which a Sim of a sealed build declares what sealing adds to its state.
var MatchType = reflect.TypeFor[seal.Match]()

// IsCallback reports whether t is a function type in a build that can see inside one.
func IsCallback(t reflect.Type) bool { return t.Kind() == reflect.Func && seal.On() }

// addSealedVariables adds those that no rule of the game has declared, as a whole or in part.
func (s *Set) addSealedVariables(root reflect.Type) (added []reflect.Type) {
	if !slices.ContainsFunc(s.Globals, func(v Variable) bool { return v.Type == MatchType }) {
		return nil
	}
	declared := slices.Concat(s.Globals, s.Shared, s.tables)
	for _, v := range seal.Variables(root) {
		own := Variable{v.Name, v.Pointer.Type().Elem(), v.Pointer.UnsafePointer()}
		switch {
		case slices.ContainsFunc(declared, func(other Variable) bool { return uintptr(other.At)-uintptr(own.At) < own.Type.Size() }):
			continue
		case v.IsTable:
			s.Shared = append(s.Shared, own)
		default:
			s.Globals = append(s.Globals, own)
		}
		declared, added = append(declared, own), append(added, own.Type)
	}
	return added
}

// sealedTypes holds, by stored name, the types that a sealed build loads with no rule.
var sealedTypes = sync.OnceValue(func() map[string][]reflect.Type {
	index := map[string][]reflect.Type{}
	for _, t := range mem.LinkedTypes() {
		isLiteral := t.Name() == "" && (t.Kind() == reflect.Func || t.Kind() == reflect.Map)
		if !isLiteral && (t.Name() == "" || !seal.Declares(t)) || strings.Contains(t.String(), "go.shape.") {
			continue
		}
		if name := DefaultName(t); !slices.Contains(index[name], t) {
			index[name] = append(index[name], t)
		}
	}
	return index
})

// registerInstances finds the literals in generic code, whose instances only the compiler knows.
var registerInstances = sync.OnceFunc(func() {
	for _, t := range mem.LinkedTypes() {
		if t.Kind() == reflect.Pointer && t.Implements(reflect.TypeFor[seal.Captures]()) && !strings.Contains(t.String(), "go.shape.") {
			seal.AddClosure(t)
		}
	}
})

// FindCallback is [seal.Find], once all callbacks are known.
func FindCallback(function mem.Ptr) (callback *seal.Callback, captures mem.Ptr) {
	registerInstances()
	return seal.Find(function)
}

// CallbackName returns the name that a callback is stored and hashed under, after wire.CallbackPrefix.
func CallbackName(c *seal.Callback) string {
	name, arguments, isGeneric := strings.Cut(c.Name, "[")
	if !isGeneric {
		return name
	}
	return name + "[" + qualifiers.ReplaceAllString(arguments, "")
}

// CallbacksNamed returns the callbacks that a stored name can mean: those with its code or,
// if its stem has never stood for two, the one whose code has been edited since.
func CallbacksNamed(name string) (found []*seal.Callback) {
	registerInstances()
	stem, isSole := seal.Stem(name)
	for _, c := range seal.Named(name) {
		own := CallbackName(c)
		ownStem, isOwnSole := seal.Stem(own)
		if isSole && isOwnSole && stem == ownStem || strings.Replace(own, seal.Twin, seal.Sole, 1) == strings.Replace(name, seal.Twin, seal.Sole, 1) {
			found = append(found, c)
		}
	}
	return found
}
