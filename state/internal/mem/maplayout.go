package mem

import (
	"iter"
	"math/bits"
	"reflect"
)

// The runtime keeps a map's entries in groups of eight slots. A small map is one group. A larger one has a directory
// of tables, and each table an array of groups. Reading that memory tells what has changed, which a range loop cannot.

// MapHeader has the layout of what a map value points to.
type MapHeader struct {
	_         uint64
	_         uintptr
	Directory Ptr // the one group, if Len is 0
	Len       int
	_         [4]uint8
	_         uint64
}

// MapTable has the layout of one table of a map.
type MapTable struct {
	_      [3]uint16
	_      uint8
	_      int
	Groups Ptr
	last   uint64
}

// Len returns the number of groups.
func (t *MapTable) Len() int { return int(t.last) + 1 }

// GroupSlots is the number of slots in a group.
const GroupSlots = 8

// MapLayout says where one type of map keeps keys and values in a group.
type MapLayout struct {
	Group      reflect.Type
	GroupSize  int
	Key, Value MapColumn
}

// MapColumn is the keys of a group, or its values.
type MapColumn struct {
	Type           reflect.Type // a pointer, where the runtime finds the real type too large for a slot
	Offset, Stride int
	Indirect       bool
}

// LayoutOf returns the layout of the map type t, or nil if this release of Go is not known to have one.
func LayoutOf(t reflect.Type) *MapLayout {
	if !mapsAreKnown {
		return nil
	}
	// A map's descriptor is the one that all types have, and then those of its key, its value and its group.
	described := As[[3]Ptr](Add(Descriptor(t), int(reflect.TypeOf(t).Elem().Size())))
	if typeAt(described[0]) != t.Key() || typeAt(described[1]) != t.Elem() {
		return nil
	}
	group := typeAt(described[2])
	l, first := &MapLayout{Group: group, GroupSize: int(group.Size())}, group.Field(1)
	if group.NumField() == 2 { // keys and values take turns
		slot := first.Type.Elem()
		l.Key = MapColumn{Type: slot.Field(0).Type, Offset: int(first.Offset), Stride: int(slot.Size())}
		l.Value = MapColumn{Type: slot.Field(1).Type, Offset: int(first.Offset + slot.Field(1).Offset), Stride: int(slot.Size())}
	} else {
		l.Key, l.Value = columnOf(first), columnOf(group.Field(2))
	}
	l.Key.Indirect, l.Value.Indirect = l.Key.Type.Size() != t.Key().Size(), l.Value.Type.Size() != t.Elem().Size()
	return l
}

func columnOf(array reflect.StructField) MapColumn {
	return MapColumn{Type: array.Type.Elem(), Offset: int(array.Offset), Stride: int(array.Type.Elem().Size())}
}

// In returns the address of the key or value in a full slot of a group.
func (c *MapColumn) In(group Ptr, slot int) Ptr {
	at := Add(group, c.Offset+slot*c.Stride)
	if c.Indirect {
		return *As[Ptr](at)
	}
	return at
}

// Groups is an array of groups. It has at most MaxSlots slots.
type Groups struct {
	At  Ptr
	Len int
}

// MaxSlots is the size at which the runtime splits a table.
const MaxSlots = 1024

// AppendGroups appends all the groups of the map m.
func AppendGroups(list []Groups, m Ptr) []Groups {
	header := As[MapHeader](m)
	if header.Len == 0 && header.Directory != nil {
		return append(list, Groups{header.Directory, 1})
	}
	var last *MapTable
	for i := range header.Len {
		// A table fills several neighbouring places until it is split.
		if table := *As[*MapTable](Add(header.Directory, i*WordSize)); table != last {
			list, last = append(list, Groups{table.Groups, table.Len()}), table
		}
	}
	return list
}

// IsFull reports whether a slot of a group holds an entry. Each slot has a byte, whose top bit is set if it does not.
func IsFull(group Ptr, slot int) bool { return *As[uint64](group)>>(8*slot&63)&0x80 == 0 }

// FullSlots lists the slots of a group that hold an entry.
func FullSlots(group Ptr) iter.Seq[int] {
	return func(yield func(int) bool) {
		for full := ^*As[uint64](group) & 0x8080808080808080; full != 0 && yield(bits.TrailingZeros64(full)/8); {
			full &= full - 1
		}
	}
}
