// Package paged has containers for large arrays and grids. They know which of their pages have been written,
// so a save, a restore and a checksum cost only those.
//
// Cells hold numbers and booleans, in any nesting of structs and arrays. Every write must go through Set, Edit or
// Write, and what the last two return is good only until the tick ends. The check command reports any other write.
//
// Goroutines may use different cells at once, as they may those of a slice.
package paged

import (
	"fmt"
	"math/bits"
	"reflect"
	"slices"

	"github.com/lockstep/lockstep/internal/pagelog"
)

// Array is a fixed number of cells. The zero Array has none. Keep it by pointer, or in one place: it must not be copied.
type Array[T any] struct {
	_     noCopy
	cells []T
	log   *pagelog.Log
}

// noCopy has go vet report a copy.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}

const maxBytes = 1<<31 - 1

// NewArray returns n zero cells. It panics if a T can hold a reference, or if the cells would take 2 GiB or more.
func NewArray[T any](n int) *Array[T] {
	a := new(Array[T])
	a.allocate(int64(n))
	return a
}

func (a *Array[T]) allocate(n int64) {
	shift, err := pageShift(reflect.TypeFor[T](), n)
	if err != nil {
		panic(err.Error())
	}
	a.adopt(make([]T, n), shift)
}

func (a *Array[T]) adopt(cells []T, shift uint) {
	a.cells, a.log = nil, nil
	if len(cells) > 0 {
		a.cells = slices.Clip(cells)
		a.log = pagelog.New(reflect.ValueOf(a.cells), shift)
	}
}

// pageBytes is the most that a page of several cells stores. It is part of the checksum's format.
const pageBytes = 1024

// pageShift checks that n cells of a type make an Array, and sizes its pages alike on every CPU.
func pageShift(cell reflect.Type, n int64) (uint, error) {
	size, reference := storedSize(cell)
	switch {
	case reference != nil:
		return 0, fmt.Errorf("paged: a cell cannot hold a %s, as %s does; store a number that finds it in another slice", reference, cell)
	case size == 0:
		return 0, fmt.Errorf("paged: a cell of type %s holds nothing; use a type that has a field", cell)
	case n < 0 || n > maxBytes/max(size, int64(cell.Size())):
		return 0, fmt.Errorf("paged: there cannot be %d cells of type %s; they must take from 0 bytes to 2 GiB", n, cell)
	}
	return uint(bits.Len64(uint64(max(1, pageBytes/size))) - 1), nil
}

// storedSize leaves out padding and counts an int as 8 bytes. reference is a part of t that is not a number, if there is one.
func storedSize(t reflect.Type) (size int64, reference reflect.Type) {
	switch kind := t.Kind(); {
	case kind == reflect.Int || kind == reflect.Uint || kind == reflect.Uintptr:
		return 8, nil
	case kind <= reflect.Complex128:
		return int64(t.Size()), nil
	case kind == reflect.Array:
		size, reference = storedSize(t.Elem())
		return size * int64(t.Len()), reference
	case kind != reflect.Struct:
		return 0, t
	}
	for f := range t.Fields() {
		inner, reference := storedSize(f.Type)
		if reference != nil {
			return 0, reference
		}
		size += inner
	}
	return size, nil
}

// Len returns the number of cells.
func (a *Array[T]) Len() int { return len(a.cells) }

// At returns cell i.
func (a *Array[T]) At(i int) T { return a.cells[i] }

// Set replaces cell i.
func (a *Array[T]) Set(i int, value T) { *a.Edit(i) = value }

// Edit returns cell i to be changed during this tick.
func (a *Array[T]) Edit(i int) *T {
	cell := &a.cells[i]
	a.log.Write(i >> (a.log.Shift & 63))
	return cell
}

// Read returns the cells from i up to but not including j, without copying them. They must not be changed.
func (a *Array[T]) Read(i, j int) []T { return a.cells[i:j:j] }

// Write returns the cells from i up to but not including j, to be changed during this tick. They all count as written.
func (a *Array[T]) Write(i, j int) []T {
	cells := a.cells[i:j:j]
	if i < j {
		for page := i >> a.log.Shift; page <= (j-1)>>a.log.Shift; page++ {
			a.log.Write(page)
		}
	}
	return cells
}

// StateForm is for package state.
func (a *Array[T]) StateForm() (name string, form any) { return "paged.Array/1", &a.cells }

// LoadStateForm is for package state.
func (a *Array[T]) LoadStateForm(form any) error {
	cells, ok := form.(*[]T)
	if !ok || cells == nil {
		return fmt.Errorf("paged: cannot load a %T from this %T; pass a non-nil form of the type that its StateForm returns", a, form)
	}
	shift, err := pageShift(reflect.TypeFor[T](), int64(len(*cells)))
	if err != nil && len(*cells) > 0 {
		return err
	}
	a.adopt(*cells, shift)
	return nil
}
