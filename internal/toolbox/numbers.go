package toolbox

// Field is one number that can be read from a state.
type Field struct {
	Path   string
	Class  string // the path without its indexes and keys
	Holder string // the path of the struct or list that it is in
	// Label is set if it stands for a text, a type or a long list, so that only equality means anything.
	Label bool
	Float bool
	// Summed is set if it adds up the elements of a list that are too far down to have fields of their own.
	Summed bool
}

// NumberReader reads the states of one game as numbers. A field keeps its index, and reads as 0 while it does not exist.
type NumberReader interface {
	// Read returns the numbers of the state that was walked last, which are valid until the next Read. Unless all is set, ignored ones may be 0.
	Read(all bool) []float64
	// Changed lists the fields whose numbers may have changed since its last call. The list is valid until the next Read.
	Changed() []int32
	// Effort returns about how many numbers the last Read looked at.
	Effort() int
	// Fields describes the numbers that have been met so far.
	Fields() []Field
	// Ignore says which fields Read may pass over.
	Ignore(ignored []bool)
}

// NewNumberReader is set by package state. One reader can take in the states of several schemas of one game.
var NewNumberReader func() NumberReader
