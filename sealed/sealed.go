// Package sealed is what the code of a sealed build calls. See docs/sealed.md.
//
// It is public only because that code, which the lockstep command generates, lies in other modules. Do not import it.
package sealed

import (
	"fmt"
	"reflect"

	"github.com/lockstep/lockstep/internal/seal"
)

// Registered is the result of the calls that initialize a package.
type Registered struct{}

// Package marks the program as sealed.
func Package(revision int, path string) Registered {
	if revision != seal.Revision {
		panic(fmt.Sprintf("lockstep: the command that built this program seals at revision %d, and the library at %d; build it with go tool lockstep", revision, seal.Revision))
	}
	seal.AddPackage(path)
	return Registered{}
}

// Variable gives a package variable to the Sims of the games with these state types.
func Variable[T any](name string, variable *T, states ...string) Registered {
	for _, state := range states {
		seal.AddVariable(state, seal.Variable{Name: name, Pointer: reflect.ValueOf(variable)})
	}
	return Registered{}
}

// Table makes a package variable a read-only table of the games with these state types, as a state.Shared rule does.
func Table[T any](name string, variable *T, states ...string) Registered {
	for _, state := range states {
		seal.AddVariable(state, seal.Variable{Name: name, Pointer: reflect.ValueOf(variable), IsTable: true})
	}
	return Registered{}
}

// Initializer has a function run before the New of the games with these state types. It sets the variable with a name.
func Initializer(name string, set func(), states ...string) Registered {
	for _, state := range states {
		seal.AddInitializer(state, seal.Initializer{Name: name, Set: set})
	}
	return Registered{}
}

// Func lets a state hold a function that captures nothing.
func Func(name string, function any) Registered {
	seal.AddFunc(name, function)
	return Registered{}
}

// Closure lets a state hold the function literal whose captures are of this type.
func Closure(captures seal.Captures) Registered {
	seal.AddClosure(reflect.TypeOf(captures))
	return Registered{}
}

// Var is a captured variable that can change. A path shows it without a star.
type Var[T any] *T

// Instance tells the type of the captures of a literal in generic code.
type Instance = seal.Instance

// Receiver panics for a nil interface, as taking a method value from one does.
func Receiver[I any](receiver I) I {
	if any(receiver) == nil {
		_ = any(receiver).(I)
	}
	return receiver
}

// Name is the type of a stored name, for packages that declare a string of their own.
type Name = string

// Tick stands for a captured pointer to a lockstep.Tick. A Sim has only one, so no save needs to hold it.
func Tick[T any](captured *T) *T {
	if running, ok := seal.Tick().(*T); ok {
		return running
	}
	return captured
}
