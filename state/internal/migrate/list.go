package migrate

import (
	"iter"

	"github.com/lockstep/lockstep/state/internal/wire"
)

// list yields the elements of the container that v is or leads to, and reports whether there is one. A nil pointer has none.
func (l *Loader) list(v wire.Value, m mark, yield func(int, Cursor) bool) bool {
	for range wire.MaxNesting {
		inside, exists := l.enter(v, m)
		switch kind := v.Type.Kind; {
		case kind == wire.Map:
			l.listMap(v, m, yield)
		case kind == wire.Slice || kind == wire.Array:
			for i, element := range l.sequence(v, m) {
				if !yield(i, Cursor{l: l, value: element}) {
					break
				}
			}
		case v.Type.Form == orderedMap && len(inside.Type.Fields) == 1:
			l.listOrdered(inside.Field(0), m, yield)
		case v.Type.Form == orderedPool && len(inside.Type.Fields) == 1:
			l.listPool(inside.Field(0), m, yield)
		case v.Type.Form == pagedGrid && exists:
			if v, exists = field(inside, "cells"); !exists {
				return false
			}
			continue
		case exists:
			v = inside
			continue
		default:
			return kind == wire.Pointer || kind == wire.Interface
		}
		return true
	}
	return false
}

// sequence yields the elements of a slice or an array, if they have records.
func (l *Loader) sequence(v wire.Value, m mark) iter.Seq2[int, wire.Value] {
	return func(yield func(int, wire.Value) bool) {
		count, element := v.Type.Len, v.Index
		if v.Type.Kind == wire.Slice && !l.Blocks[l.Block(v)].Shared {
			n := l.Block(v)
			count, element = l.Blocks[n].Count, func(i int) wire.Value { return l.elem(n, i) }
			if m == used {
				l.noteTaken(v)
			}
			l.note(v.At, v.Type.Width, m)
		}
		for i := 0; i < count && v.Type.Elem.Width > 0; i++ {
			if !yield(i, element(i)) {
				return
			}
		}
	}
}

func (l *Loader) listMap(v wire.Value, m mark, yield func(int, Cursor) bool) {
	if l.Blocks[l.Block(v)].Shared {
		return
	}
	l.note(v.At, v.Type.Width, m)
	index := 0
	for _, b := range l.Parts(l.Block(v)) {
		for i := 0; i < b.Count && b.HoldsEntries() && b.Stride() > 0; i++ {
			key, value := b.Entry(i)
			if !yield(index, Cursor{l: l, value: value, key: key}) {
				return
			}
			index++
		}
	}
}

// nothing stands for a value that has no record, as in a set.
var nothing = &wire.Type{Kind: wire.Struct, Name: "struct {}"}

func (l *Loader) listOrdered(entries wire.Value, m mark, yield func(int, Cursor) bool) {
	for i, entry := range l.sequence(entries, m) {
		key, _ := field(entry, "Key")
		value, exists := field(entry, "Value")
		if !exists {
			value = wire.Value{Type: nothing, At: entry.At}
		}
		if !yield(i, Cursor{l: l, value: value, key: key}) {
			return
		}
	}
}

// listPool yields the objects by the index of their handles. The pool's own numbers count as read.
func (l *Loader) listPool(pages wire.Value, m mark, yield func(int, Cursor) bool) {
	for number, page := range l.sequence(pages, m) {
		slots, _ := l.enter(page, m)
		for i, slot := range l.sequence(slots, m) {
			for j, f := range slot.Type.Fields {
				if f.Name != "Value" {
					l.note(slot.Field(j).At, f.Type.Width, m)
				}
			}
			if value, exists := field(slot, "Value"); exists && !l.isVacant(slot) && !yield(number*slots.Type.Len+i, Cursor{l: l, value: value}) {
				return
			}
		}
	}
}
