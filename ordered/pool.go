package ordered

import (
	"iter"
	"math"
	"math/bits"
)

// Handle names one object in a [Pool]. It goes stale when the object is removed, and never names another.
// The zero Handle names nothing. Any value is safe to look up, so a handle can travel in a player's input.
type Handle[T any] struct {
	Index      uint32 // the slot; small and dense, so it can index a side table
	Generation uint32 // which of the slot's tenants, counted from 1
}

// Pool stores objects under handles. Objects never move, so a *T is good until its object is removed.
// The zero Pool is empty and ready to use.
type Pool[T any] struct {
	// One growing slice would be simpler, but whether a *T outlived an Add would then depend on its capacity,
	// which differs between CPUs and after a load.
	pages []*page[T]

	// The rest can be worked out from pages.
	masks     []pageMasks
	firstOpen int // no page before this one has an open slot
	count     int
}

const (
	pageSize = 64 // the bits in a mask
	maxPages = 1 << 24
)

// A page and its slots are part of the stored form.
type page[T any] = [pageSize]slot[T]

type slot[T any] struct {
	Generation uint32 // of the present or last tenant
	Status     status
	Value      T
}

type status uint32 // as wide as Generation, which leaves no padding to slow a checksum

const (
	vacant status = iota
	live
	removing // live until the next Flush
)

// pageMasks has one bit a slot.
type pageMasks struct{ open, removing uint64 }

// open reports whether the slot can take an object. A slot that has used up its generations is retired for good,
// since wrapping around would bring stale handles back to life.
func (s *slot[T]) open() bool { return s.Status == vacant && s.Generation < math.MaxUint32 }

// Len returns the number of objects, those that wait for Flush included.
func (p *Pool[T]) Len() int { return p.count }

// Add stores value and returns its handle. It takes the lowest free slot,
// so the order of earlier removals has no effect on the future.
func (p *Pool[T]) Add(value T) Handle[T] {
	for p.firstOpen < len(p.masks) && p.masks[p.firstOpen].open == 0 {
		p.firstOpen++
	}
	if p.firstOpen == len(p.pages) {
		if len(p.pages) == maxPages {
			panic("ordered: the Pool has used all of its 2^30 slots; remove objects, and call Flush after RemoveLater")
		}
		p.pages = append(p.pages, new(page[T]))
		p.masks = append(p.masks, pageMasks{open: math.MaxUint64})
	}
	masks := &p.masks[p.firstOpen]
	i := bits.TrailingZeros64(masks.open)
	masks.open &^= 1 << i
	s := &p.pages[p.firstOpen][i]
	*s = slot[T]{Generation: s.Generation + 1, Status: live, Value: value}
	p.count++
	return Handle[T]{Index: uint32(p.firstOpen*pageSize + i), Generation: s.Generation}
}

// Get returns the object that h names, or nil if there is none.
func (p *Pool[T]) Get(h Handle[T]) *T {
	if s := p.find(h); s != nil {
		return &s.Value
	}
	return nil
}

// Remove removes the object now, and reports whether it was there.
func (p *Pool[T]) Remove(h Handle[T]) bool {
	if p.find(h) == nil {
		return false
	}
	p.vacate(int(h.Index/pageSize), int(h.Index%pageSize))
	return true
}

// RemoveLater marks the object for the next Flush. Until then Get, All and Len still see it.
// It reports false if the object is gone or already marked, so that only one of two killers gets the credit.
func (p *Pool[T]) RemoveLater(h Handle[T]) bool {
	s := p.find(h)
	if s == nil || s.Status == removing {
		return false
	}
	s.Status = removing
	p.masks[h.Index/pageSize].removing |= 1 << (h.Index % pageSize)
	return true
}

// Removing reports whether the object is there and marked for the next Flush.
func (p *Pool[T]) Removing(h Handle[T]) bool {
	s := p.find(h)
	return s != nil && s.Status == removing
}

// Flush removes the objects that RemoveLater marked. Call it at the end of the tick.
func (p *Pool[T]) Flush() {
	for n := range p.masks {
		for p.masks[n].removing != 0 {
			p.vacate(n, bits.TrailingZeros64(p.masks[n].removing))
		}
	}
}

// Clear removes every object. Their handles stay stale, which assigning a zero Pool would not ensure.
func (p *Pool[T]) Clear() {
	for h := range p.All() {
		p.Remove(h)
	}
}

// All yields the objects in the order of their handles' Index. The loop may change the pool: it leaves out
// objects that are removed before their turn, and visits an added one only if its Index is still ahead.
func (p *Pool[T]) All() iter.Seq2[Handle[T], *T] {
	return func(yield func(Handle[T], *T) bool) {
		for n := 0; n < len(p.pages); n++ { // not a range, because the loop may add pages
			slots := p.pages[n]
			for i := range slots {
				s := &slots[i]
				if s.Status != vacant && !yield(Handle[T]{Index: uint32(n*pageSize + i), Generation: s.Generation}, &s.Value) {
					return
				}
			}
		}
	}
}

func (p *Pool[T]) find(h Handle[T]) *slot[T] {
	n := int(h.Index / pageSize)
	if n >= len(p.pages) {
		return nil
	}
	s := &p.pages[n][h.Index%pageSize]
	if s.Status == vacant || s.Generation != h.Generation {
		return nil
	}
	return s
}

func (p *Pool[T]) vacate(n, i int) {
	s := &p.pages[n][i]
	*s = slot[T]{Generation: s.Generation} // the old value must not linger in checksums
	p.masks[n].removing &^= 1 << i
	if s.open() {
		p.masks[n].open |= 1 << i
		p.firstOpen = min(p.firstOpen, n)
	}
	p.count--
}
