// Package summary is what the checker remembers of a package once its syntax is gone.
//
// Whether a hazard matters depends on the game that imports it, which go/analysis visits later. So each package
// lists its hazards and how its functions move values, and the package that declares a game links those lists.
package summary

import (
	"cmp"

	"github.com/lockstep/lockstep/internal/hazard"
)

// Symbol names a function, variable, field, type or value, uniquely in a program.
type Symbol string

// Package is the summary of one package.
type Package struct {
	Path, Module string
	Imports      []string
	Nodes        map[Symbol]*Node
	Code         map[Symbol]*Code
	Methods      map[Symbol]map[Symbol]Symbol // by type and name. Each takes a pointer to the type
	Generic      map[Symbol]bool              // types that have parameters
	Fields       map[Symbol]Field
	Variables    map[Symbol]Variable

	Starts      []Symbol // init functions and the initializers of variables
	Borrows     []string // packages whose Game it uses
	HasEntries  bool     // it sets a game's hooks, or marks a function
	Declares    bool     // it has entries, or a package variable that is a Game
	Declared    []Symbol // package variables that a rule covers
	Globals     []Symbol // those of them that are state
	Exempt      []Symbol // types and fields that a Skip or Unhashed rule covers
	HasPointees bool     // a rule makes state of what untyped pointers lead to
	Allowed     []Allowance
	Mistakes    []Site // malformed directives
}

// Node is what a function's syntax shows.
type Node struct {
	Sites     []Site
	Builds    bool // it returns only what it has made
	Commutes  bool // it is a callback whose calls for a map's entries may come in any order
	Fusion    Fusion
	Accesses  []Access
	Unordered []Site // why its result is in map order, which a caller may yet mend
}

// Field is a field of a struct.
type Field struct {
	Exempt bool // by its tag
	Type   Type
	At     Position
}

// Variable is a package variable.
type Variable struct {
	Name string
	At   Position
	// Setting is set for an exported number, text or truth with no first value, which is of use only if somebody sets it.
	Setting  bool
	IsGame   bool
	IsDevice bool // it leads to the outside
}

// Allowance is a cause that a directive silences on a line.
type Allowance struct {
	File  string
	Line  int
	Cause hazard.Cause
}

// Position is a place in a source file.
type Position struct {
	File         string
	Line, Column int
}

// Compare orders positions as they come in the files.
func (p Position) Compare(q Position) int {
	return cmp.Or(cmp.Compare(p.File, q.File), p.Line-q.Line, p.Column-q.Column)
}

// Site is a hazard, and becomes a finding if a simulation reaches it.
type Site struct {
	At         Position
	Package    string
	Function   string
	Cause      hazard.Cause
	Message    string
	Advice     string
	Strict     bool
	Length     int    // in bytes
	Value      Symbol // the Mark that stands for it
	Variable   Symbol // if set, a rule for this package variable mends it
	When       Condition
	Name       string // in the table of hazards, if it is there
	Fix        Fix
	OnlySealed bool // it stops a sealed build, and is otherwise left to lockstep check
	Sortable   bool // it visits a map whose keys a sealed build can put in order
}

// Condition says when a site is a finding.
type Condition uint8

// The conditions.
const (
	IfItMatters  Condition = iota // its value can influence the state
	IfSimulated                   // that, or a game's hooks run it
	IfStepped                     // Step runs it
	IfDisordered                  // it matters, and calls a function whose calls do not commute
	IfKept                        // its result outlives the tick, and matters
	IfGivenMap                    // its value matters, and its argument holds a map
)

// Fix mends a site. All its edits are in the site's file.
type Fix struct {
	Edits    []Edit
	Imports  []Import // that the new text needs
	Obstacle string   // why there are no edits
	Drops    string   // a path whose import may no longer be needed
}

// Import is a package, with the name to give it if its own is taken.
type Import struct{ Name, Path string }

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
