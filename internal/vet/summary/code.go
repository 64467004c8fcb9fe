package summary

import "strings"

// Code is a function reduced to how it moves values about. The order of its operations is that of the source.
type Code struct {
	Name string // for call chains; empty for code that only forwards a call
	File string
	At   Span

	Values          int32 // how many it uses
	Params, Results []Value
	Types           []Type  // of the parameters, and then of the results
	Free            []Value // the variables that it captures, in the order of a Closure's Args
	Globals         map[Value]Symbol
	Names           map[Value]string // of its variables that literals capture
	Ops             []Op

	Plain    bool // no parameter or result holds a pointer
	Declared bool // it is a function or method, and not a literal or an initializer
	Entry    bool // a directive marks it
}

// Value is a variable or an intermediate result of one function. Zero stands for a constant.
type Value int32

// Op is one operation.
type Op struct {
	Kind     Kind
	To, From Value
	Index    Value // what chooses the element; for a call, what the parameters past Args get; for a Branch, where its test begins in Ops
	Guard    Value // the condition that it runs under, within its function

	// A place is Path within what a pointer leads to or, if Direct, within the value itself.
	Path   []Symbol
	Direct bool
	Scalar bool // the value holds no pointer
	Drains bool // the Store only clears or shortens what is there
	Manner Manner

	Name          Symbol
	Args, Results []Value
	Types         []Type
	At            Span
}

// Kind is what an operation does.
type Kind uint8

// The kinds of operation.
const (
	Copy      Kind = iota // To = From
	Mix                   // To is computed from all that From holds and, unless Direct, leads to
	Load                  // To = the place at From
	Store                 // the place at To = From
	Address               // To = a pointer to the place at From
	Reset                 // the place at To loses all that it held
	Change                // a library writes From through To; unless Scalar, it puts new objects there
	Alloc                 // To = a pointer to a new object; Name is AMap for a map
	Opaque                // To = a value of Types[0] that code which is not read has made
	Box                   // To = From, of Types[0], in an interface or an unsafe.Pointer
	Assert                // To = what From holds, if that is of Types[0]
	Closure               // To = the function Name, with Args captured, or with Types as its type arguments
	Call                  // Results = Name(Args), with Types as its type arguments
	CallValue             // Results = From(Args)
	Invoke                // Results = From.Name(Args), through an interface with the methods in Path
	Branch                // To = a guard that depends on From. Args are the keys that From looks up
	Mark                  // To stands for the site Name, whose expression has the value From
	Hook                  // From is the hook Name of a game whose state has the pointer type Types[0]
)

// Manner refines an operation.
type Manner uint8

// The manners.
const (
	Plainly  Manner = iota
	Building        // the object is new, so nothing is overwritten; or a library calls the method, if there is one
	Removing        // it only deletes; of a Reset, the memory is used again
	Growing         // the Branch compares a length with what is needed
	Once            // the call is sync.Once's
	Foreign         // the interface is a library's
	Mutating        // it is a library's, and the method may change its receiver; or the Change rearranges what is there
)

// The steps of a path that are not fields.
const (
	Element  Symbol = "[]"
	Key      Symbol = "[key]"
	Kept     Symbol = "[kept]"  // what a library's container holds
	OnceFlag Symbol = "[done]"  // of a sync.Once
	Wrapped  Symbol = "[inner]" // what a library's object writes to
)

// OfSession is the Name of a Mark on what a network session says, such as which slots are this machine's.
const OfSession Symbol = "session"

// ADraw is the Name of a Change to a random generator.
const ADraw Symbol = "draw"

// Untyped is the Name of an Assert that converts an unsafe.Pointer.
const Untyped Symbol = "untyped"

// AMap is the Name of an Alloc or a Box that an encoder would find a map in, and AnOutlet that of an Opaque file or connection that is written to.
const (
	AMap     Symbol = "map"
	AnOutlet Symbol = "outlet"
)

// Span is a stretch of a Code's file.
type Span struct{ Line, Column, Length int32 }

// Type is as much of a type as it takes to find its methods, and to tell it from another.
type Type struct {
	Name      Symbol // of a named type, or a word for its shape
	Args      []Type
	Param     int // if it is a type parameter, its number from 1
	Interface bool
}

// The Names of a pointer type, and of any field that holds no pointer.
const (
	Pointer Symbol = "*"
	Scalar  Symbol = "scalar"
)

// With returns the type with its parameters replaced.
func (t Type) With(arguments []Type) Type {
	if t.Param > 0 && t.Param <= len(arguments) {
		return arguments[t.Param-1]
	}
	t.Args = Substitute(t.Args, arguments)
	return t
}

// Substitute applies [Type.With] to a list.
func Substitute(list, arguments []Type) []Type {
	if len(arguments) == 0 || len(list) == 0 {
		return list
	}
	replaced := make([]Type, len(list))
	for i, t := range list {
		replaced[i] = t.With(arguments)
	}
	return replaced
}

// Spell returns a text that is equal for equal lists of types.
func Spell(list ...Type) string {
	var text strings.Builder
	for _, t := range list {
		text.WriteString(string(t.Name) + "(" + Spell(t.Args...) + ")")
	}
	return text.String()
}
