// Package tally is what the code of an explored game calls. It counts the blocks that one tick runs, and notes how near each
// comparison comes to its other result. It takes no locks, because the process runs on one core.
package tally

// Limit is how many blocks, and how many comparisons, can be told apart.
const Limit = 1 << 18

// LongRun is how often a block runs in one tick before each call of the long function.
const LongRun = 1 << 16

var (
	hits    [Limit]uint32
	alerted [Limit]bool
	ran     list

	alert, long = func(int) {}, func(int) {}
)

// list is safe to add to even if a goroutine is interrupted while it does.
type list struct {
	items [Limit]int32
	count int
}

func (l *list) add(item int) {
	l.items[l.count%Limit] = int32(item)
	l.count++
}

func (l *list) all() []int32 { return l.items[:min(l.count, Limit)] }

// Hit notes that a block is about to run.
func Hit(block int) {
	if hits[block]++; hits[block]%LongRun == 1 {
		rarely(block)
	}
}

//go:noinline
func rarely(block int) {
	if hits[block] > 1 {
		long(block)
	} else if ran.add(block); alerted[block] {
		alert(block)
	}
}

// Tally is the harness's view of this package, which it cannot import.
type Tally struct{}

// Listen has onAlert called when a tick first runs a block that is set in the result, and onLong when it runs one very often.
func (Tally) Listen(onAlert, onLong func(block int)) []bool {
	alert, long = onAlert, onLong
	return alerted[:]
}

// Reset forgets all that has run.
func (Tally) Reset() {
	for _, block := range ran.all() {
		hits[block] = 0
	}
	for _, site := range compared.all() {
		notes[site], done[site] = 0, false
	}
	ran.count, compared.count = 0, 0
}

// Blocks returns the blocks that have run, and the count of every block.
func (Tally) Blocks() ([]int32, []uint32) { return ran.all(), hits[:] }

// Comparisons returns the comparisons that have been made, and the record of every one.
func (Tally) Comparisons() ([]int32, []Comparison) { return compared.all(), comparisons[:] }
