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

	mu           sync.Mutex
	variables    = map[string][]Variable{}    // by the name of the state's type
	initializers = map[string][]Initializer{} // likewise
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
	IsTable bool // it is read-only, and all Sims share it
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
	return slices.Clone(variables[nameOf(state)])
}

// Initializer gives a variable its first value in a match.
type Initializer struct {
	Name string
	Set  func()
}

// AddInitializer keeps the order of their names, since that of the packages' start depends on the whole program.
func AddInitializer(state string, i Initializer) {
	mu.Lock()
	defer mu.Unlock()
	list := append(slices.Clone(initializers[state]), i)
	slices.SortStableFunc(list, func(a, b Initializer) int { return strings.Compare(a.Name, b.Name) })
	initializers[state] = list
}

// Initializers returns those of the games with this state type.
func Initializers(state reflect.Type) []Initializer {
	mu.Lock()
	defer mu.Unlock()
	return initializers[nameOf(state)]
}

func nameOf(state reflect.Type) string {
	name, _, _ := strings.Cut(state.Name(), "[")
	switch {
	case state.PkgPath() == "":
		return ""
	case strings.HasPrefix(state.String(), "main."): // a test build gives package main another path
		return "main." + name
	}
	return state.PkgPath() + "." + name
}
