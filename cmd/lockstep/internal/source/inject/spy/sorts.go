package spy

import (
	"iter"
	"os"
	"reflect"
	"slices"
	"sort"
)

// ReverseVariable is the environment variable that makes a process reverse the ties of every unstable sort
// that is not pinned. A new release of Go is free to do the same.
const ReverseVariable = "LOCKSTEP_SPY_REVERSE"

var reversing = os.Getenv(ReverseVariable) != ""

func unstable(site, n int, asWritten, stable func(), less func(i, j int) bool, swap func(i, j int)) {
	if hit(site) {
		stable()
		return
	}
	asWritten()
	for start, end := 0, 0; reversing && !presenting.Load() && start < n; start = end {
		for end = start + 1; end < n && !less(start, end); {
			end++
		}
		for i, j := start, end-1; i < j; i, j = i+1, j-1 {
			swap(i, j)
		}
	}
}

// Sort stands for sort.Sort.
func Sort(site int, data sort.Interface) {
	unstable(site, data.Len(), func() { sort.Sort(data) }, func() { sort.Stable(data) }, data.Less, data.Swap)
}

// Slice stands for sort.Slice.
func Slice(site int, x any, less func(i, j int) bool) {
	unstable(site, reflect.ValueOf(x).Len(), func() { sort.Slice(x, less) }, func() { sort.SliceStable(x, less) }, less, reflect.Swapper(x))
}

// SortFunc stands for slices.SortFunc.
func SortFunc[S ~[]E, E any](site int, s S, order func(a, b E) int) {
	unstable(site, len(s), func() { slices.SortFunc(s, order) }, func() { slices.SortStableFunc(s, order) },
		func(i, j int) bool { return order(s[i], s[j]) < 0 }, func(i, j int) { s[i], s[j] = s[j], s[i] })
}

// SortedFunc stands for slices.SortedFunc.
func SortedFunc[E any](site int, values iter.Seq[E], order func(a, b E) int) []E {
	s := slices.Collect(values)
	SortFunc(site, s, order)
	return s
}
