package mem

import (
	"reflect"
	"sync"
	"unsafe"
)

// The runtime keeps this function for libraries, and reflect has no other way from a name to a type.
//
//go:linkname typelinks reflect.typelinks
func typelinks() (sections []unsafe.Pointer, offsets [][]int32)

// LinkedTypes returns the types that this program was built with.
var LinkedTypes = sync.OnceValue(func() []reflect.Type {
	var types []reflect.Type
	sections, offsets := typelinks()
	for i, section := range sections {
		for _, offset := range offsets[i] {
			t := typeAt(Add(section, int(offset)))
			types = append(types, t)
			// The linker lists only unnamed types, but among them is a pointer to every named one.
			if t.Kind() == reflect.Pointer && t.Elem().Name() != "" {
				types = append(types, t.Elem())
			}
		}
	}
	return types
})

func typeAt(descriptor Ptr) reflect.Type {
	t := reflect.TypeFor[int]()
	As[Interface](Of(&t)).Data = descriptor
	return t
}

// Descriptor returns an address that only t has.
func Descriptor(t reflect.Type) Ptr { return As[Interface](Of(&t)).Data }
