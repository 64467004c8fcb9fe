package rules

import (
	"fmt"
	"reflect"

	"github.com/lockstep/lockstep/state/internal/mem"
)

// View is a field that a Pointees rule adds to a struct.
type View struct {
	Owner reflect.Type
	Name  string
	Type  reflect.Type
	// Get returns the address of a new value of Type, made from the owner at an address.
	Get func(owner mem.Ptr) mem.Ptr
}

func (s *Set) addView(v View) error {
	if v.Get == nil || v.Owner.Kind() != reflect.Struct || !IsIdentifier(v.Name) {
		return fmt.Errorf("Pointees needs a name such as %q, and a function whose argument points to a struct", "components") //nolint:staticcheck // a function's name
	}
	if _, hasForm := reflect.PointerTo(v.Owner).MethodByName("StateForm"); hasForm {
		return fmt.Errorf("%s has a StateForm, which hides its fields; put the typed pointers in that form", v.Owner)
	}
	_, taken := v.Owner.FieldByName(v.Name)
	for _, other := range s.Views(v.Owner) {
		taken = taken || other.Name == v.Name
	}
	if taken {
		return fmt.Errorf("%s already has a field or a rule named %q; choose another name", v.Owner, v.Name)
	}
	s.views = append(s.views, &v)
	return nil
}

// Views returns the fields that rules add to the struct type t.
func (s *Set) Views(t reflect.Type) []*View {
	var list []*View
	for _, v := range s.views {
		if v.Owner == t {
			list = append(list, v)
		}
	}
	return list
}

// Listings keeps what Pointees rules have returned, so that a save and a checksum of one moment run each only once.
// A nil Listings keeps nothing.
type Listings map[listing]mem.Ptr

type listing struct {
	view  *View
	owner mem.Ptr
}

// Get is v.Get.
func (l Listings) Get(v *View, owner mem.Ptr) mem.Ptr {
	list := l[listing{v, owner}]
	if list == nil {
		list = v.Get(owner)
	}
	if l != nil {
		l[listing{v, owner}] = list
	}
	return list
}
