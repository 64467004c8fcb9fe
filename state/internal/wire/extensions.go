package wire

import (
	"encoding/base64"
	"fmt"
	"strings"
)

// Extensions are the parts of a save that the first release did not have. Each is stored as a label of block 0,
// which every reader of version 1 accepts, and ignores if it does not know the label's name.
type Extensions struct {
	Capacities *Capacities
	Untyped    []Untyped
	Version    string // of the game; only WithVersion writes it
}

// Capacities describes the arrays behind the slices that have room to grow. Every other slice is full.
type Capacities struct {
	Buffers []Buffer
	Blocks  []BufferedBlock
	Slices  []BufferedSlice
}

// Buffer is one such array. Its type is that of the blocks and slices in it.
type Buffer struct {
	Len     int
	Records []byte // of all its elements, if an unsafe.Pointer can read the spare ones
}

// BufferedBlock says that a block starts at an index in a buffer.
type BufferedBlock struct{ Block, Buffer, Index int }

// BufferedSlice says that the slice whose record is At starts at an index in a buffer.
type BufferedSlice struct{ At, Buffer, Index, Cap int }

// Untyped says where the unsafe.Pointer whose record is At leads.
type Untyped struct {
	At     int
	Target Target
	Number int   // of the block or buffer
	Path   []int // the index of an element there, and then those of fields and elements inside it
}

// Target is a kind of memory that an unsafe.Pointer can lead to.
type Target int

// The targets.
const (
	ToNothing Target = iota // a value of size zero
	ToBlock
	ToBuffer
	ToTable
	ToType // the block is the form of a reflect.Type
	targets
)

const (
	capacitiesName = "capacities/1"
	untypedName    = "pointers/1"
	versionName    = "version/1"
)

func appendInts(b []byte, numbers ...int) []byte {
	for _, n := range numbers {
		b = appendInt(b, n)
	}
	return b
}

func (e *Extensions) extensionLabels() []Label {
	var labels []Label
	add := func(name string, data []byte) {
		labels = append(labels, Label{Path: name + " " + base64.RawStdEncoding.EncodeToString(data)})
	}
	if e.Capacities != nil {
		add(capacitiesName, e.Capacities.append(nil))
	}
	if len(e.Untyped) > 0 {
		b := appendInt(nil, len(e.Untyped))
		for _, p := range e.Untyped {
			b = appendInts(appendInts(b, p.At, int(p.Target), p.Number, len(p.Path)), p.Path...)
		}
		add(untypedName, b)
	}
	return labels
}

func (c *Capacities) append(b []byte) []byte {
	b = appendInt(b, len(c.Buffers))
	for _, buffer := range c.Buffers {
		b = append(appendInts(b, buffer.Len, len(buffer.Records)), buffer.Records...)
	}
	b = appendInt(b, len(c.Blocks))
	for _, block := range c.Blocks {
		b = appendInts(b, block.Block, block.Buffer, block.Index)
	}
	b = appendInt(b, len(c.Slices))
	for _, s := range c.Slices {
		b = appendInts(b, s.At, s.Buffer, s.Index, s.Cap)
	}
	return b
}

func (e *Extensions) readExtension(label string) error {
	name, text, _ := strings.Cut(label, " ")
	if name != capacitiesName && name != untypedName && name != versionName {
		return nil
	}
	data, err := base64.RawStdEncoding.DecodeString(text)
	r := newReader(data)
	r.require(err == nil, "it is not base64")
	switch name {
	case capacitiesName:
		e.Capacities = readCapacities(r)
	case untypedName:
		e.Untyped = readUntyped(r)
	default:
		e.Version = string(r.Bytes(r.int()))
	}
	r.require(r.Len() == 0, "bytes follow its end")
	if r.Err() != nil {
		return fmt.Errorf("%s: %w", name, r.Err())
	}
	return nil
}

func readCapacities(r *reader) *Capacities {
	c := new(Capacities)
	for range r.count(2) {
		c.Buffers = append(c.Buffers, Buffer{r.int(), r.Bytes(r.int())})
	}
	for range r.count(3) {
		b := BufferedBlock{r.int(), r.int(), r.int()}
		r.require(b.Buffer < len(c.Buffers), "it names an impossible buffer")
		c.Blocks = append(c.Blocks, b)
	}
	for range r.count(4) {
		s := BufferedSlice{r.int(), r.int(), r.int(), r.int()}
		r.require(s.Buffer < len(c.Buffers), "it names an impossible buffer")
		c.Slices = append(c.Slices, s)
	}
	return c
}

func readUntyped(r *reader) []Untyped {
	var list []Untyped
	for range r.count(4) {
		p := Untyped{At: r.int(), Target: Target(r.int()), Number: r.int()}
		r.require(p.Target < targets, "its target is unknown")
		for range r.count(1) {
			p.Path = append(p.Path, r.int())
		}
		list = append(list, p)
	}
	return list
}
