// Package wire is the stored form of a state: docs/state-format.md specifies it.
// A file describes its own types, so it can be checked, compared and printed without the game's code.
package wire

import (
	"encoding/binary"
	"sort"
	"strings"

	"github.com/lockstep/lockstep/internal/seal"

	"github.com/zeebo/xxh3"
)

// Kind is a stored kind of type. The numbers are part of the format.
type Kind uint8

// The kinds.
const (
	Void Kind = iota // left out by a rule
	Bool
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	Float32
	Float64
	Complex64
	Complex128
	String
	Opaque // a func, channel, unsafe pointer or foreign handle: only whether it is set
	Pointer
	Slice
	Map
	Form
	Interface
	Array
	Struct
	kinds
)

var widths = [kinds]int{
	Bool: 1, Int8: 1, Int16: 2, Int32: 4, Int64: 8, Uint8: 1, Uint16: 2, Uint32: 4, Uint64: 8,
	Float32: 4, Float64: 8, Complex64: 8, Complex128: 16, String: 8, Opaque: 1,
	Pointer: 4, Slice: 4, Map: 4, Form: 4, Interface: 12,
}

var kindNames = [kinds]string{
	"skipped", "bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
	"float32", "float64", "complex64", "complex128", "string", "opaque",
	"pointer", "slice", "map", "form", "interface", "array", "struct",
}

func (k Kind) String() string { return kindNames[k] }

// Width returns the size of a record of this kind, except for arrays and structs.
func (k Kind) Width() int { return widths[k] }

// IsRef reports whether a record of this kind is the number of a block.
func (k Kind) IsRef() bool { return k >= Pointer && k <= Form }

// IsSigned reports whether k is a signed integer.
func (k Kind) IsSigned() bool { return k >= Int8 && k <= Int64 }

// IsInteger reports whether k is an integer.
func (k Kind) IsInteger() bool { return k >= Int8 && k <= Uint64 }

// Special values in records and block headers.
const (
	Nil        = 0          // a nil pointer, slice or map; blocks count from 1
	EmptySlice = 0xffffffff // not nil, but with nothing to refer to
	Flag       = 1 << 31    // in a block's count: it lies in a shared table, or holds tied keys
	NaN32      = 0x7fc00000
	NaN64      = 0x7ff8000000000000
)

// Type is the layout of one Go type. All of its records have the same width.
type Type struct {
	Kind   Kind
	Name   string
	Width  int
	Fields []Field // only those that have a width
	Key    *Type
	Elem   *Type
	Len    int
	Form   string // a form's name and version

	Indirect bool // a record holds more than its own bytes: a string, or a reference
}

// Field is a struct field whose record starts At bytes into the struct's.
type Field struct {
	Name string
	At   int
	Type *Type
}

// Target returns what a reference of this type leads to, and how many of them if the type says so.
// A pointer to an array leads to its elements, because a slice of them is the same memory.
func (t *Type) Target() (elem *Type, count int) {
	if t.Kind == Pointer && t.Elem.Kind == Array {
		return t.Elem.Elem, t.Elem.Len
	}
	return t.Elem, 1
}

// FieldAt returns the index of the field whose record covers the offset.
func (t *Type) FieldAt(offset int) int {
	return sort.Search(len(t.Fields), func(i int) bool { return t.Fields[i].At > offset }) - 1
}

// NameHash identifies the type of the value in an interface. It is never zero, which means nil.
// namesakes counts the types of the same name that the file lists before it.
func NameHash(name string, namesakes int) uint64 {
	if strings.HasPrefix(name, CallbackPrefix) {
		if stem, isSole := seal.Stem(name); isSole { // to tidy a callback's code changes no checksum
			name = stem
		}
	}
	return xxh3.HashString(name) | 1 + 2*uint64(namesakes)
}

func (t *Type) append(b []byte, index map[*Type]int) []byte {
	b = appendString(append(b, byte(t.Kind)), t.Name)
	switch t.Kind {
	case Struct:
		b = appendInt(b, len(t.Fields))
		for _, f := range t.Fields {
			b = appendInt(appendString(b, f.Name), index[f.Type])
		}
	case Array:
		b = appendInt(b, t.Len)
	case Map:
		b = appendInt(b, index[t.Key])
	case Form:
		b = appendString(b, t.Form)
	}
	if t.Kind == Array || t.Kind.IsRef() {
		b = appendInt(b, index[t.Elem])
	}
	return b
}

// Table lists the file's types and all that they lead to. A type comes after those that it holds by value,
// so that a reader can work out widths in one pass and no stored type can hold itself.
func (f *File) Table() ([]*Type, map[*Type]int) {
	var table []*Type
	index := map[*Type]int{}
	var queue []*Type
	for _, r := range f.Roots {
		queue = append(queue, r.Type)
	}
	queue = append(queue, f.Dynamic...)
	var add func(t *Type)
	add = func(t *Type) {
		if _, listed := index[t]; listed {
			return
		}
		for _, f := range t.Fields {
			add(f.Type)
		}
		switch {
		case t.Kind == Array:
			add(t.Elem)
		case t.Kind == Map:
			queue = append(queue, t.Key, t.Elem)
		case t.Kind.IsRef():
			queue = append(queue, t.Elem)
		}
		index[t] = len(table)
		table = append(table, t)
	}
	for i := 0; i < len(queue); i++ {
		add(queue[i])
	}
	return table, index
}

func appendInt(b []byte, n int) []byte { return binary.AppendUvarint(b, uint64(n)) }

func appendString(b []byte, s string) []byte { return append(appendInt(b, len(s)), s...) }
