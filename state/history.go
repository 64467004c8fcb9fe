package state

import (
	"fmt"
	"slices"

	"github.com/lockstep/lockstep/state/internal/rules"
	"github.com/lockstep/lockstep/state/internal/snap"
)

// History is a row of moments of one state, kept as one copy and the changes between them.
// Each moment is what a [Snapshot] would hold. A History is not safe for concurrent use.
type History[T any] struct {
	schema   *Schema[T]
	roots    []snap.Root
	moments  *snap.History
	listings rules.Listings
}

// NewHistory returns a History with no moments.
func (s *Schema[T]) NewHistory() *History[T] {
	return &History[T]{s, slices.Clone(s.memory.roots), snap.NewHistory(s.memory.compiler), rules.Listings{}}
}

// Len returns the number of moments.
func (h *History[T]) Len() int { return h.moments.Len() }

// Insert saves v as moment i, from 0 to Len. The moments from i on move up. Saving at the end is quickest.
func (h *History[T]) Insert(i int, v *T) { h.insert(i, v, nil) }

// InsertAndChecksum is Insert and [Schema.Checksum], with each [Pointees] rule run once for both.
func (h *History[T]) InsertAndChecksum(i int, v *T) uint64 {
	defer clear(h.listings)
	h.insert(i, v, h.listings)
	return h.schema.checksum(v, h.listings)
}

func (h *History[T]) insert(i int, v *T, listings rules.Listings) {
	h.check(i, i)
	h.roots[0].At = address(v)
	h.moments.Insert(i, h.roots, h.schema.inShared(), listings)
}

// Restore writes moment i back in place, as [Snapshot.Restore] does.
func (h *History[T]) Restore(i int) {
	h.check(i, i+1)
	h.moments.Restore(i)
}

// Delete drops the moments from i up to but not including j. That is quickest at either end.
func (h *History[T]) Delete(i, j int) {
	h.check(i, j)
	h.moments.Delete(i, j)
}

// Size returns about how many bytes the copy takes, and the changes.
func (h *History[T]) Size() (copied, changes int) { return h.moments.Size() }

func (h *History[T]) check(i, j int) {
	if i < 0 || j < i || j > h.Len() {
		panic(fmt.Sprintf("state: the history has %d moments, and so none from %d to %d", h.Len(), i, j))
	}
}

// Trim gives back the spare room that makes saving free of allocation, after which Size tells just what has changed.
// It suits a History that keeps moments for long.
func (h *History[T]) Trim() { h.moments.Trim() }
