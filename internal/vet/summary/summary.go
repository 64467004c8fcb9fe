// Package summary is what the checker remembers of a package once its syntax is gone.
//
// Whether a hazard matters depends on the game that imports it, which go/analysis visits later. So each package
// lists its hazards, references and data flow, and the package that declares a game links those lists.
package summary

import "github.com/lockstep/lockstep/internal/hazard"

// Symbol names a function, variable, field, type or value, uniquely in a program.
type Symbol string

// State is where a flow ends when the value is, or may become, part of the game's state.
const State Symbol = "state"

// Result names what a function returns.
func (s Symbol) Result() Symbol { return s + "#result" }

// Package is the summary of one package.
type Package struct {
	Path   string
	Nodes  map[Symbol]*Node
	Types  map[Symbol]*Type
	Fields map[Symbol]Field

	Entries  []Ref    // hooks and marked functions
	Starts   []Symbol // main, init functions and the initializers of variables
	Borrows  []string // packages whose Game it uses
	Declares bool     // it has entries, or a package variable that is a Game
	States   []Symbol // the types that its games hold, or State where that is not known
	Declared []Symbol // package variables that a Global or Shared rule covers
	Globals  []Symbol // those of them that are state
	Exempt   []Symbol // types and fields that a Skip or Unhashed rule covers
	Mistakes []Site   // malformed directives
}

// Node is a function, or a variable or field that can hold functions and interface values.
type Node struct {
	Name    string // for call chains; empty unless it is a function
	Refs    []Ref
	Startup []Ref // code that gives a package variable its first value
	Invokes []Invoke
	Sites   []Site
	Flows   []Flow

	Formula   bool  // it only computes a result from numbers and strings
	Builds    bool  // it returns only what it has made
	Remembers *Site // where the callback that it returns changes one of its variables
	Fusion    Fusion
	Accesses  []Access
	Unordered []Site // why its result is in map order, which a caller may yet mend
}

// Ref says that whatever reaches one node reaches another.
type Ref struct {
	To   Symbol
	At   Position
	Call bool   // a plain call, whose result the caller's summary accounts for
	By   Symbol // for what a holder holds: the function that must run to put it there
}

// Invoke is a call through an interface.
type Invoke struct {
	Method    string
	Interface []string // the names of all its methods
	At        Position
}

// Flow says that one value can influence another.
type Flow struct{ From, To Symbol }

// Type is a named type.
type Type struct {
	Methods map[string]Symbol
	Holds   []Symbol // its fields, or the named types that it is made of
}

// Field is a field of a named struct.
type Field struct {
	Exempt bool     // by its tag
	Holds  []Symbol // the named types in it
}

// Position is a place in a source file.
type Position struct {
	File         string
	Line, Column int
}

// Site is a hazard, and becomes a finding if a simulation reaches it.
type Site struct {
	At       Position
	Package  string
	Function string
	Cause    hazard.Cause
	Message  string
	Advice   string
	Strict   bool
	Allowed  bool
	Value    Symbol // if set, it matters only if this flows to the state
	Variable Symbol // the package variable that it writes
	Fix      Fix
}

// Fix mends a site. All its edits are in the site's file.
type Fix struct {
	Edits   []Edit
	Imports []string // paths that the new text needs
	Drops   string   // a path whose import may no longer be needed
}

// Edit replaces a stretch of bytes.
type Edit struct {
	Start, End int
	Text       string
}

// Fusion tells how unrounded products pass through a function that is inlined.
type Fusion struct {
	Sums    []Term   // parts of its parameters that it adds
	Results []Term   // paths start with the result's number
	Stores  [][]Term // by parameter, what it leaves behind a pointer
}

// Term says that a part of a value is an unrounded product, or is a part of a parameter.
type Term struct {
	Path    string
	Product *Site
	Param   int
	From    string // the path within the parameter
}

// Access is a read or write that a function's caller can observe.
type Access struct {
	Param  int    // where the path starts, counting a receiver as the first, unless Global is set
	Global Symbol // the package variable where the path starts
	Path   []string
	Op     string
}
