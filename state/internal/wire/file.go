package wire

import (
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"
)

const (
	magic   = "LSST"
	version = 1

	// MaxSize is the most bytes that the records, or the text, of one file may take.
	MaxSize = 1<<31 - 1
	// MaxNesting is how deeply a type may hold structs and arrays by value.
	MaxNesting = 100
)

// Purpose says which values a file holds.
type Purpose uint8

// The purposes.
const (
	ForLoading   Purpose = 'L' // all that is saved
	ForComparing Purpose = 'C' // all that is hashed
)

// Root is the state itself, which has no name, or a package variable that belongs to it.
type Root struct {
	Name string
	Type *Type
}

// Alias says that a block is the same memory as part of another, starting Offset record bytes into Host.
// It may run past the host's end, where slices overlap.
type Alias struct {
	Block, Host, Offset int
}

// Spare says that the slice whose record is At has room for Cap elements, which are other state:
// it starts Offset record bytes into Host.
type Spare struct {
	At, Host, Offset, Cap int
}

// Label is the path of a block inside a shared table.
type Label struct {
	Block int
	Path  string
}

// File is the parts of a stored state.
type File struct {
	Purpose      Purpose
	Roots        []Root
	Dynamic      []*Type // the types found inside interfaces
	SharedNames  string
	SharedDigest uint64
	Records      []byte
	Text         []byte
	Aliases      []Alias
	Spares       []Spare
	Labels       []Label
	Extensions
}

// Encode returns the file's bytes.
func (f *File) Encode() []byte {
	table, index := f.Table()
	b := append(make([]byte, 0, 1024), magic...)
	b = appendInt(append(b, version, byte(f.Purpose)), len(table))
	for _, t := range table {
		b = t.append(b, index)
	}
	b = appendInt(b, len(f.Roots))
	for _, r := range f.Roots {
		b = appendInt(appendString(b, r.Name), index[r.Type])
	}
	b = appendInt(b, len(f.Dynamic))
	for _, t := range f.Dynamic {
		b = appendInt(b, index[t])
	}
	b = binary.LittleEndian.AppendUint64(appendString(b, f.SharedNames), f.SharedDigest)
	b = appendInt(appendInt(b, len(f.Records)), len(f.Text))

	notes := appendInt(AppendAliases(nil, f.Aliases), len(f.Spares))
	for _, s := range f.Spares {
		notes = appendInt(appendInt(appendInt(appendInt(notes, s.At), s.Host), s.Offset), s.Cap)
	}
	labels := slices.Concat(f.Labels, f.extensionLabels())
	notes = appendInt(notes, len(labels))
	for _, l := range labels {
		notes = appendString(appendInt(notes, l.Block), l.Path)
	}

	b = slices.Concat(b, f.Records, f.Text, notes, make([]byte, 8))
	body := b[:len(b)-8]
	binary.LittleEndian.PutUint64(b[len(body):], xxh3.Hash(body))
	return b
}

// AppendAliases appends the list as a file and a checksum hold it.
func AppendAliases(b []byte, aliases []Alias) []byte {
	b = appendInt(b, len(aliases))
	for _, a := range aliases {
		b = appendInt(appendInt(appendInt(b, a.Block), a.Host), a.Offset)
	}
	return b
}
