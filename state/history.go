package state

import (
	"fmt"
	"slices"

	"github.com/lockstep/lockstep/internal/toolbox"
	"github.com/lockstep/lockstep/state/internal/rules"
	"github.com/lockstep/lockstep/state/internal/snap"
)

// history implements [toolbox.History].
type history[T any] struct {
	schema   *Schema[T]
	roots    []snap.Root
	moments  *snap.History
	listings rules.Listings
}

// NewHistory returns a History with no moments.
func (s *tools[T]) NewHistory() toolbox.History[T] {
	return &history[T]{s.Schema, slices.Clone(s.memory.roots), snap.NewHistory(s.memory.compiler), rules.Listings{}}
}

func (h *history[T]) Len() int { return h.moments.Len() }

func (h *history[T]) Insert(i int, v *T) { h.insert(i, v, nil) }

func (h *history[T]) InsertAndChecksum(i int, v *T) uint64 {
	defer clear(h.listings)
	h.insert(i, v, h.listings)
	return h.schema.checksum(v, h.listings)
}

func (h *history[T]) insert(i int, v *T, listings rules.Listings) {
	h.check(i, i)
	h.roots[0].At = address(v)
	h.moments.Insert(i, h.roots, h.schema.inShared(), listings)
}

func (h *history[T]) Restore(i int) {
	h.check(i, i+1)
	h.moments.Restore(i)
}

func (h *history[T]) Delete(i, j int) {
	h.check(i, j)
	h.moments.Delete(i, j)
}

func (h *history[T]) Size() (copied, changes int) { return h.moments.Size() }

func (h *history[T]) check(i, j int) {
	if i < 0 || j < i || j > h.Len() {
		panic(fmt.Sprintf("state: the history has %d moments, and so none from %d to %d", h.Len(), i, j))
	}
}

func (h *history[T]) Trim() { h.moments.Trim() }
