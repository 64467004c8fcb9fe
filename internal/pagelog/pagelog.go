// Package pagelog records which pages of an array are written. Package paged writes a log, and package state reads it.
package pagelog

import (
	"iter"
	"reflect"
	"sync/atomic"
)

// Log has the time of the last write to each page, so any number of readers can each ask what is new to them.
// It is safe for concurrent use.
type Log struct {
	Cells reflect.Value // the slice, whose elements hold no pointers
	Shift uint          // a page has 1<<Shift cells

	clock  atomic.Uint64
	pages  []atomic.Uint64
	groups []atomic.Uint64 // the latest of each 64 pages, so that a reader passes over quiet stretches
}

const groupShift = 6

// New returns the log of a slice that is not empty.
func New(cells reflect.Value, shift uint) *Log {
	last := (cells.Len() - 1) >> shift
	return &Log{Cells: cells, Shift: shift, pages: make([]atomic.Uint64, last+1), groups: make([]atomic.Uint64, last>>groupShift+1)}
}

// Pages returns how many there are.
func (l *Log) Pages() int { return len(l.pages) }

// Span returns the first cell of a page, and how many it has.
func (l *Log) Span(page int) (first, count int) {
	first = page << l.Shift
	return first, min(1<<l.Shift, l.Cells.Len()-first)
}

// Write notes that a page is written.
func (l *Log) Write(page int) {
	// Loads are much cheaper than stores, above all when several cores write to one page.
	if now := l.clock.Load(); l.pages[page].Load() != now {
		l.pages[page].Store(now)
		l.groups[page>>groupShift].Store(now)
	}
}

// A Mark is a time in a Log. The zero Mark is before its start.
type Mark uint64

// Now returns a Mark that is after all writes so far, and before all that follow.
func (l *Log) Now() Mark { return Mark(l.clock.Add(1)) }

// WrittenSince reports whether a page has been written since a Mark.
func (l *Log) WrittenSince(page int, m Mark) bool { return l.pages[page].Load() >= uint64(m) }

// Since lists the pages that have been written since a Mark, in order.
func (l *Log) Since(m Mark) iter.Seq[int] {
	return func(yield func(int) bool) {
		for group := range l.groups {
			if l.groups[group].Load() < uint64(m) {
				continue
			}
			for page := group << groupShift; page < min((group+1)<<groupShift, len(l.pages)); page++ {
				if l.WrittenSince(page, m) && !yield(page) {
					return
				}
			}
		}
	}
}

// Offset returns where the struct type t keeps its Log, if it is a paged array.
func Offset(t reflect.Type) (offset int, found bool) {
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if f.Type == reflect.TypeFor[*Log]() {
				return int(f.Offset), true
			}
		}
	}
	return 0, false
}
