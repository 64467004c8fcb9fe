// Package mem reads and writes Go values by address. It is the only part of state that imports unsafe.
package mem

import (
	"reflect"
	"unsafe"
)

// Ptr is the address of a value whose type the caller knows.
type Ptr = unsafe.Pointer

// WordSize is the size of a pointer in bytes.
const WordSize = int(unsafe.Sizeof(uintptr(0)))

// Slice has the layout of every Go slice.
type Slice struct {
	Data     Ptr
	Len, Cap int
}

// Interface has the layout of every Go interface value. Tab is nil in a nil interface.
type Interface struct {
	Tab, Data Ptr
}

// Of returns the address that p holds.
func Of[T any](p *T) Ptr { return Ptr(p) }

// As returns p as a pointer to a T.
func As[T any](p Ptr) *T { return (*T)(p) }

// Add returns the address n bytes after p, which must lie inside the same object.
func Add(p Ptr, n int) Ptr { return unsafe.Add(p, n) }

// Bytes returns the n bytes at p without copying them.
func Bytes(p Ptr, n int) []byte { return unsafe.Slice((*byte)(p), n) }

// Value returns the value of type t at p. It can be set, even if it is an unexported field.
func Value(t reflect.Type, p Ptr) reflect.Value { return reflect.NewAt(t, p).Elem() }

// New allocates a zero value of type t.
func New(t reflect.Type) Ptr { return reflect.New(t).UnsafePointer() }

// NewArray allocates n zero values of type t, side by side.
func NewArray(t reflect.Type, n int) Ptr {
	if n == 1 {
		return New(t)
	}
	return reflect.MakeSlice(reflect.SliceOf(t), n, n).UnsafePointer()
}

// StoredInline reports whether an interface keeps a t in its data word, and not in a box behind it.
// The compiler's rule has changed between releases, so this looks at what it does.
func StoredInline(t reflect.Type) bool {
	if int(t.Size()) != WordSize {
		return false
	}
	zero := reflect.Zero(t).Interface()
	return As[Interface](Of(&zero)).Data == nil
}

// Held returns the address of the value inside the non-nil interface at p. A box must never be written to:
// the compiler shares boxes and keeps some in read-only memory.
func Held(p Ptr, inline bool) Ptr {
	if inline {
		return Of(&As[Interface](p).Data)
	}
	return As[Interface](p).Data
}

// Unrestricted returns v without the marks that reflect puts on values read from unexported fields.
func Unrestricted(v reflect.Value) reflect.Value {
	As[reflectValue](Of(&v)).flag &^= readOnlyFlags
	return v
}

type reflectValue struct {
	_, _ Ptr
	flag uintptr
}

// readOnlyFlags is found by comparing fields that differ only in being exported.
var readOnlyFlags = func() uintptr {
	type embedded struct{}
	v := reflect.ValueOf(struct {
		Open, closed embedded
		embedded
	}{closed: embedded{}})
	flag := func(field int) uintptr {
		f := v.Field(field)
		return As[reflectValue](Of(&f)).flag
	}
	return (flag(1) | flag(2)) &^ flag(0)
}()

// Empty is the address that the runtime gives every allocation of size zero.
var Empty = New(reflect.TypeFor[struct{}]())

// Spread hashes an address to a number below 65,536, for a small cache.
func Spread(p Ptr) int { return int(uint32(uintptr(p)) * 0x9e3779b1 >> 16) }
