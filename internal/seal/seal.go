// Package seal is what a sealed program knows of itself: its packages, callbacks and variables, and the hook that is running.
// The code that the lockstep command generates fills it in, through package sealed. In a plain build it stays empty.
package seal

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Revision changes whenever sealing the same source gives other results or other saves. docs/sealed-format.md specifies it.
const Revision = 1

var (
	on       atomic.Bool
	packages sync.Map // the set of import paths

	mu        sync.Mutex
	variables = map[string][]Variable{} // by the name of the state's type
)

// On reports whether this program is sealed.
func On() bool { return on.Load() }

// AddPackage notes that a package was rewritten.
func AddPackage(path string) {
	packages.Store(path, nil)
	on.Store(true)
}

// Declares reports whether a rewritten package declares the type.
func Declares(t reflect.Type) bool {
	_, found := packages.Load(t.PkgPath())
	return found || t.PkgPath() == "main" && On()
}

// Variable is a package variable that belongs to the Sim.
type Variable struct {
	Name    string
	Pointer reflect.Value
}

// AddVariable gives a variable to the Sims of the games with some state type, which is written as "import/path.Name".
func AddVariable(state string, v Variable) {
	mu.Lock()
	defer mu.Unlock()
	variables[state] = append(variables[state], v)
}

// Variables returns those of the games with this state type.
func Variables(state reflect.Type) []Variable {
	mu.Lock()
	defer mu.Unlock()
	name, _, _ := strings.Cut(state.Name(), "[")
	switch {
	case state.PkgPath() == "":
		name = ""
	case strings.HasPrefix(state.String(), "main."): // a test build gives package main another path
		name = "main." + name
	default:
		name = state.PkgPath() + "." + name
	}
	return slices.Clone(variables[name])
}
