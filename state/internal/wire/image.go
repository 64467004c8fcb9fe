package wire

import (
	"encoding/binary"
	"iter"
)

// Role is what a block holds.
type Role uint8

// The roles.
const (
	AsRoot    Role = iota
	AsData         // what a pointer or a slice leads to
	AsMap          // a map, with the entries that could be ordered at once
	AsBox          // the value in an interface
	AsForm         // a value's logical form
	AsEntries      // more entries of the map Parent
	AsTies         // the digests of entries of the map Parent that nothing tells apart
)

// TieWidth is the size of one digest in a block of ties.
const TieWidth = 8

// Block is a run of records of one type. In a map they are a key and a value in turn.
type Block struct {
	Role  Role
	Type  *Type // of each record, or of the map
	Count int
	Start int // in Records

	Parent int // the block that first refers to this one
	Slot   int // where in Records it does so
	More   int // the next block of the same map

	// Host is the block that this one starts Offset record bytes into, if any.
	// In a Shared block, which has no records, Host counts the blocks of the shared tables instead.
	Host, Offset int
	Shared       bool
}

// handleMark in the Host of a Shared block says that it and Offset are the halves of a handle's ID.
const handleMark = 1 << 30

// HandleWords returns what the header of a handle's block has in place of a host and an offset.
func HandleWords(id uint64) (host, offset uint32) {
	return handleMark | uint32(id>>31), uint32(id) &^ Flag
}

// Handle returns the ID of the handle that the block stands for, if it does.
func (b *Block) Handle() (id uint64, ok bool) {
	return uint64(b.Host&^handleMark)<<31 | uint64(b.Offset), b.Shared && b.Host&handleMark != 0
}

// HoldsEntries reports whether the block's records are keys and values.
func (b *Block) HoldsEntries() bool { return b.Role == AsMap || b.Role == AsEntries }

// Stride returns the width of one element or entry.
func (b *Block) Stride() int {
	switch {
	case b.Role == AsTies:
		return TieWidth
	case b.HoldsEntries():
		return b.Type.Key.Width + b.Type.Elem.Width
	}
	return b.Type.Width
}

// Size returns the width of all the block's records.
func (b *Block) Size() int {
	if b.Shared {
		return 0
	}
	return b.Count * b.Stride()
}

// Image is a checked file.
type Image struct {
	File
	Types  []*Type
	Blocks []Block // by number; Blocks[0] is unused

	dynamic  map[uint64]*Type
	labels   map[int]string
	complete bool // every block has been checked
}

// Value is one record of an Image.
type Value struct {
	Type *Type
	At   int
}

// Field returns field i of a struct.
func (v Value) Field(i int) Value { return Value{v.Type.Fields[i].Type, v.At + v.Type.Fields[i].At} }

// Index returns element i of an array.
func (v Value) Index(i int) Value { return Value{v.Type.Elem, v.At + i*v.Type.Elem.Width} }

// Elem returns element i of a block that holds no entries.
func (b *Block) Elem(i int) Value { return Value{b.Type, b.Start + i*b.Type.Width} }

// Entry returns entry i of a block that holds entries.
func (b *Block) Entry(i int) (key, value Value) {
	at := b.Start + i*b.Stride()
	return Value{b.Type.Key, at}, Value{b.Type.Elem, at + b.Type.Key.Width}
}

// Bytes returns the record of v.
func (im *Image) Bytes(v Value) []byte { return im.Records[v.At : v.At+v.Type.Width] }

// Uint32 returns the four bytes at an offset in the records.
func (im *Image) Uint32(at int) uint32 { return binary.LittleEndian.Uint32(im.Records[at:]) }

// Bits returns a record of up to eight bytes, sign-extended if it is a signed integer.
func (im *Image) Bits(v Value) uint64 {
	var word [8]byte
	copy(word[:], im.Bytes(v))
	bits := binary.LittleEndian.Uint64(word[:])
	if unused := 64 - 8*v.Type.Width; v.Type.Kind.IsSigned() {
		return uint64(int64(bits<<unused) >> unused)
	}
	return bits
}

// Span returns where in Text the string v lies.
func (im *Image) Span(v Value) (start, end int) {
	start = int(im.Uint32(v.At))
	return start, start + int(im.Uint32(v.At+4))
}

// String returns the bytes of the string v.
func (im *Image) String(v Value) []byte {
	start, end := im.Span(v)
	return im.Text[start:end]
}

// Block returns the number of the block that the reference v leads to, or 0 if it is nil or empty.
func (im *Image) Block(v Value) int {
	if n := im.Uint32(v.At); n != EmptySlice {
		return int(n)
	}
	return 0
}

// HeldType returns the type of the value in the interface v, or nil.
func (im *Image) HeldType(v Value) *Type {
	return im.dynamic[binary.LittleEndian.Uint64(im.Records[v.At:])]
}

// Held returns the value in the non-nil interface v, and the number of its box if it has one.
func (im *Image) Held(v Value) (held Value, box int) {
	t := im.HeldType(v)
	if t.Kind.IsRef() {
		return Value{t, v.At + 8}, 0
	}
	box = int(im.Uint32(v.At + 8))
	return im.Blocks[box].Elem(0), box
}

// Parts yields the blocks of the map whose first block is n.
func (im *Image) Parts(n int) iter.Seq2[int, *Block] {
	return func(yield func(int, *Block) bool) {
		for n != 0 && yield(n, &im.Blocks[n]) {
			n = im.Blocks[n].More
		}
	}
}

// Leaves calls visit for every record in the block that is not a struct or an array, until it returns false.
// It passes over records whose type is not wanted.
func (b *Block) Leaves(wanted func(*Type) bool, visit func(Value) bool) bool {
	if b.Size() == 0 || b.Role == AsTies || !b.HoldsEntries() && !wanted(b.Type) {
		return true
	}
	for i := range b.Count {
		if b.HoldsEntries() {
			if key, value := b.Entry(i); !key.Leaves(wanted, visit) || !value.Leaves(wanted, visit) {
				return false
			}
		} else if !b.Elem(i).Leaves(wanted, visit) {
			return false
		}
	}
	return true
}

// Leaves is Block.Leaves for one value.
func (v Value) Leaves(wanted func(*Type) bool, visit func(Value) bool) bool {
	if v.Type.Width == 0 || !wanted(v.Type) {
		return true
	}
	switch v.Type.Kind {
	case Struct:
		for i := range v.Type.Fields {
			if !v.Field(i).Leaves(wanted, visit) {
				return false
			}
		}
	case Array:
		for i := range v.Type.Len {
			if !v.Index(i).Leaves(wanted, visit) {
				return false
			}
		}
	default:
		return visit(v)
	}
	return true
}

// IsIndirect is the choice of types that finds every string and reference.
func IsIndirect(t *Type) bool { return t.Indirect }
