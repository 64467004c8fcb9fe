// Package plan compiles a Go type, once, into the steps that turn its values into records.
package plan

import (
	"reflect"

	"github.com/lockstep/lockstep/state/internal/bulk"
	"github.com/lockstep/lockstep/state/internal/forms"
	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/rules"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// Plan ties a Go type to its stored layout. It does not change once a Compiler has returned it.
type Plan struct {
	Go    reflect.Type
	Size  int // in memory
	Wire  *wire.Type
	Kind  wire.Kind
	Width int // of a record

	Fields []Field // as in Wire.Fields
	Added  []Added
	Key    *Plan
	Elem   *Plan
	Form   *forms.Form
	View   *rules.View // if the form is that of a Pointees rule
	Map    *mem.MapType

	// Paged is set for a paged array, which has the pointer to its log at LogOffset.
	Paged     bool
	LogOffset int

	// Target and TargetCount are what a reference leads to, as in wire.Type.Target.
	// For a map, Target is the plan that all map types with this key and value have in common.
	Target      *Plan
	TargetCount int

	NameHash uint64
	Inline   bool // an interface keeps the value in its data word
	Nesting  int  // of structs and arrays by value
	Handle   bool // it is a pointer that must be in a table of handles
	Refs     bool // a value can refer to a block

	Parts  []Part
	Flat   bool // Parts is one part with no Slots, Added or Array
	Direct bool // it is Flat, and a record is the value's memory, apart from NaNs
	Plain  bool // it is Direct, and has no floats
	Kernel *bulk.Kernel
}

// Field is a struct field that has a record.
type Field struct {
	Offset int
	Plan   *Plan
}

// Added is a field that has no record because the first release lacks it. A save would lose its value.
type Added struct {
	Offset int
	Owner  reflect.Type
	Name   string
	Type   reflect.Type
}

// Part makes a stretch of a record in one go. A long array ends it, so that the array can go in bulk.
type Part struct {
	Width    int
	Runs     []Run // bytes to copy as they are
	Converts []Run // numbers to widen or to put in little-endian order
	Floats32 []int // where in the record NaNs are to be made alike
	Floats64 []int
	Bools    []int
	Slots    []Slot // strings, references and opaque values

	Added []Added

	// Interned is set if the part holds a unique.Handle, whose address a load cannot bring back.
	Interned bool

	Array       *Plan
	ArrayOffset int
}

// Run is Len bytes at Offset in the value, which go to At in the record.
type Run struct {
	Offset, At, Len int
	Width           int // in the record, for a conversion
	Signed          bool
}

// Slot is a value at Offset whose record, at At, the walker must work out.
type Slot struct {
	Offset, At int
	Kind       wire.Kind
	Plan       *Plan
}

// Place is where a run of values lies inside another value.
type Place struct {
	Offset int // in memory
	At     int // in the records
	Room   int // how many such values lie side by side from there on
}

// Result is the outcome of a search for a Place.
type Result uint8

// The results.
const (
	Found    Result = iota
	Hidden          // the place is in a part that has no record
	Mismatch        // something of another type is there
)

// LocateMemory finds the value of plan want that starts offset bytes into a run of count values of p.
func (p *Plan) LocateMemory(count, offset int, want *Plan) (Place, Result) {
	return p.locate(count, offset, want, false)
}

// LocateRecord is LocateMemory for an offset into the records.
func (p *Plan) LocateRecord(count, at int, want *Plan) (Place, Result) {
	return p.locate(count, at, want, true)
}

func (p *Plan) locate(count, rest int, want *Plan, inRecords bool) (Place, Result) {
	var place Place
	for p.Width > 0 {
		stride := p.Size
		if inRecords {
			stride = p.Width
		}
		i := rest / stride
		if i >= count {
			break
		}
		place.Offset, place.At, rest = place.Offset+i*p.Size, place.At+i*p.Width, rest-i*stride
		if rest == 0 && p.sameMemory(want) {
			place.Room = count - i
			return place, Found
		}
		switch p.Kind {
		case wire.Array:
			p, count = p.Elem, p.Wire.Len
		case wire.Struct:
			f := p.fieldAt(rest, inRecords)
			if f < 0 {
				return place, Hidden
			}
			offset, at := p.Fields[f].Offset, p.Wire.Fields[f].At
			place.Offset, place.At = place.Offset+offset, place.At+at
			if p, count = p.Fields[f].Plan, 1; inRecords {
				offset = at
			}
			rest -= offset
		case wire.Form, wire.Opaque:
			return place, Hidden
		default:
			return place, Mismatch
		}
	}
	return place, Hidden
}

func (p *Plan) fieldAt(offset int, inRecords bool) int {
	if inRecords {
		return p.Wire.FieldAt(offset)
	}
	for i, f := range p.Fields {
		if offset >= f.Offset && offset < f.Offset+f.Plan.Size {
			return i
		}
	}
	return -1
}

// sameMemory allows for a pointer converted to another type with the same underlying type.
func (p *Plan) sameMemory(other *Plan) bool {
	return p == other || p.Kind == other.Kind && p.Size == other.Size && p.Width == other.Width &&
		reflect.PointerTo(p.Go).ConvertibleTo(reflect.PointerTo(other.Go))
}

// SlotAt returns the plan and the memory offset of the innermost value whose record covers the offset.
func (p *Plan) SlotAt(at int) (slot *Plan, offset int) {
	for {
		switch p.Kind {
		case wire.Array:
			i := at / p.Elem.Width
			p, offset, at = p.Elem, offset+i*p.Elem.Size, at-i*p.Elem.Width
		case wire.Struct:
			f := p.Wire.FieldAt(at)
			p, offset, at = p.Fields[f].Plan, offset+p.Fields[f].Offset, at-p.Wire.Fields[f].At
		default:
			return p, offset
		}
	}
}
