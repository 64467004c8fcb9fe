// Package hazard is the one table of names, in the standard library and in Ebitengine,
// whose results a game's inputs do not decide. vet reports them, and why pins them.
package hazard

import (
	"iter"
	"maps"
)

// Row is what is known of one name.
type Row struct {
	Fault
	When Condition
	Acts bool // it does harm even if its result is dropped, by way of its arguments
	// Shipped is set for what reads files, which may well be the same on every machine.
	Shipped bool
	// Varied is set for what the process check already changes.
	Varied bool
	// InDmath is set if package dmath has a function of the same name to use instead.
	InDmath bool
	// Sealed names the function that a sealed build calls instead, as "import/path.Name". It takes a receiver first.
	Sealed string

	// A row has either a Pin, or the reason why it has none.
	Pin      Pin
	Declined string
}

// Condition says which uses of a name are hazards.
type Condition uint8

// The conditions.
const (
	Always         Condition = iota
	OrderUsed                // it returns a map's entries, and their order matters
	OrderVisited             // it calls back for a map's entries until told to stop, and their order matters
	OrderFiltered            // it calls back for all of a map's entries, and their order matters
	Ties                     // it sorts elements that can be equal
	PointerPrinted           // it is given a pointer to print
	ZoneRead                 // the time that it returns is read in the machine's zone
	MapEncoded               // it is given a map to encode
	Stored                   // its result outlives the tick
	Reused                   // what it returns is read before it is cleared
)

// Pin is how rewritten code makes a name give one answer.
type Pin struct {
	How  Method
	With string // a function of package spy
	// Instance holds type arguments that make a generic name a value.
	Instance string
	Reach    Reach
}

// Method is where a pin's function goes in the source.
type Method uint8

// The methods.
const (
	Answered Method = iota + 1 // the function is wrapped, and With answers for it
	Replaced                   // With is called instead
	Filtered                   // the function or the variable's value is passed through With
	Received                   // the method's receiver is passed through With
	Twinned                    // the function is wrapped, and its twin in dmath answers for it
)

// Reach is what a pin makes the same.
type Reach uint8

// The reaches.
const (
	EveryRun   Reach = iota
	EveryBuild       // every CPU and Go version
	Drastic          // every run, in a way that may break a game which is not at fault
)

// Lookup returns the row of a name such as "time.Now" or "sync.Map.Range".
func Lookup(name string) (Row, bool) {
	row, listed := table[name]
	return row, listed
}

// Is reports whether a name is listed with a condition other than Always.
func Is(name string, when Condition) bool { return table[name].When == when }

// All returns every row by its name, in no order.
func All() iter.Seq2[string, Row] { return maps.All(table) }
