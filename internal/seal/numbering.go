package seal

import (
	"cmp"
	"errors"
	"maps"
	"reflect"
	"slices"
	"unsafe"
	"weak"
)

// numbering holds the objects whose addresses the simulation has asked for. It keeps none of them alive.
// Which dead ones it still lists depends on the collector, so it is not compared.
type numbering struct {
	entries map[uintptr]numbered
	limit   int                        // the length at which the dead are dropped
	shown   func(address uintptr) bool `lockstep:"-"`
}

// HasNumbers reports whether any object has one.
func (m *Match) HasNumbers() bool { return len(m.numbered.entries) > 0 }

// ShowNumbers chooses the objects whose numbers are saved. With nil it is all that are alive.
func (m *Match) ShowNumbers(shown func(address uintptr) bool) { m.numbered.shown = shown }

type numbered struct {
	object weak.Pointer[byte]
	typ    reflect.Type
	number uint32
}

// Number returns the number of the object that a pointer leads to, counting from 1 in the order of asking.
func (m *Match) Number(pointer any) uint32 {
	v := reflect.ValueOf(pointer)
	at := v.UnsafePointer()
	if e, listed := m.numbered.entries[uintptr(at)]; at == nil || listed && unsafe.Pointer(e.object.Value()) == at {
		return e.number
	}
	m.addresses++
	m.numbered.add(v, m.addresses)
	return m.addresses
}

func (n *numbering) add(pointer reflect.Value, number uint32) {
	if n.entries == nil {
		n.entries = map[uintptr]numbered{}
	}
	if len(n.entries) >= n.limit {
		maps.DeleteFunc(n.entries, func(_ uintptr, e numbered) bool { return e.object.Value() == nil })
		n.limit = 2*len(n.entries) + 64
	}
	n.entries[pointer.Pointer()] = numbered{weak.Make((*byte)(pointer.UnsafePointer())), pointer.Type().Elem(), number}
}

type numberedForm struct {
	Object any
	Number uint32
}

// StateForm lists the objects that are alive.
func (n *numbering) StateForm() (name string, form any) {
	var list []numberedForm
	for _, e := range n.entries {
		if at := e.object.Value(); at != nil && (n.shown == nil || n.shown(uintptr(unsafe.Pointer(at)))) {
			list = append(list, numberedForm{reflect.NewAt(e.typ, unsafe.Pointer(at)).Interface(), e.number})
		}
	}
	slices.SortFunc(list, func(a, b numberedForm) int { return cmp.Compare(a.Number, b.Number) })
	return "sealed.addresses/1", &list
}

// LoadStateForm gives the loaded objects the numbers of the saved ones.
func (n *numbering) LoadStateForm(form any) error {
	*n = numbering{}
	for _, e := range *form.(*[]numberedForm) {
		v := reflect.ValueOf(e.Object)
		if v.Kind() != reflect.Pointer || v.IsNil() {
			return errors.New("it numbers something that is no object; the data is damaged")
		}
		n.add(v, e.Number)
	}
	return nil
}
