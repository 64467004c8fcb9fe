package toolbox

// History is a row of moments of one state, kept as one copy and the changes between them.
// Each moment is what a state.Snapshot would hold. A History is not safe for concurrent use.
type History[T any] interface {
	// Len returns the number of moments.
	Len() int
	// Insert saves v as moment i, from 0 to Len. The moments from i on move up. Saving at the end is quickest.
	Insert(i int, v *T)
	// InsertAndChecksum is Insert and the schema's Checksum, with each Pointees rule run once for both.
	InsertAndChecksum(i int, v *T) uint64
	// Restore writes moment i back in place.
	Restore(i int)
	// Delete drops the moments from i up to but not including j. That is quickest at either end.
	Delete(i, j int)
	// Size returns about how many bytes the copy takes, and the changes.
	Size() (copied, changes int)
	// Trim gives back the spare room that makes saving free of allocation.
	Trim()
}
