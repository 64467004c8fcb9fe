// Package forms gives types a logical form, so that their private layout never becomes a stored format.
package forms

import (
	"fmt"
	"reflect"

	"github.com/lockstep/lockstep/state/internal/mem"
)

// Form converts between the values of one type and their logical form.
type Form struct {
	Name string // with the version, as in "big.Int/1"
	Type reflect.Type
	// Get returns the form of the value at p, which it does not change.
	Get func(p mem.Ptr) mem.Ptr
	// Load replaces the value at p.
	Load func(p, form mem.Ptr) error
}

type former interface {
	StateForm() (name string, form any)
	LoadStateForm(form any) error
}

func typed[T, F any](name string, get func(*T) F, load func(*T, F) error) *Form {
	return &Form{
		Name: name,
		Type: reflect.TypeFor[F](),
		Get: func(p mem.Ptr) mem.Ptr {
			form := get(mem.As[T](p))
			return mem.Of(&form)
		},
		Load: func(p, form mem.Ptr) error { return load(mem.As[T](p), *mem.As[F](form)) },
	}
}

// For returns the form of type t, or nil if it has none.
func For(t reflect.Type) (*Form, error) {
	if form := standard[t]; form != nil {
		return form, nil
	}
	name, formType, err := declared(t)
	if formType == nil || isPromoted(t, name, formType) {
		return nil, err
	}
	if holds(formType.Elem(), t) {
		return nil, fmt.Errorf("the StateForm of %s holds a %[1]s, so it never ends; return another type", t)
	}
	receiver := func(p mem.Ptr) former { return reflect.NewAt(t, p).Interface().(former) }
	return &Form{
		Name: name,
		Type: formType.Elem(),
		Get: func(p mem.Ptr) mem.Ptr {
			_, form := receiver(p).StateForm()
			if v := reflect.ValueOf(form); v.IsValid() && v.Type() == formType && !v.IsNil() {
				return v.UnsafePointer()
			}
			panic(fmt.Sprintf("state: StateForm of %s returned a %T; it must always return a non-nil %s", t, form, formType))
		},
		Load: func(p, form mem.Ptr) error {
			return receiver(p).LoadStateForm(reflect.NewAt(formType.Elem(), form).Interface())
		},
	}, nil
}

// declared asks a zero t for its form.
func declared(t reflect.Type) (name string, formType reflect.Type, err error) {
	if !reflect.PointerTo(t).Implements(reflect.TypeFor[former]()) {
		return "", nil, nil
	}
	defer func() {
		// Through a nil embedded pointer or interface the method is promoted, and the panic is expected.
		if r := recover(); r != nil && !embedsFormer(t) {
			err = fmt.Errorf("StateForm of a zero %s panics (%v); it must work on the zero value", t, r)
		}
	}()
	name, form := reflect.New(t).Interface().(former).StateForm()
	if formType = reflect.TypeOf(form); name == "" || formType == nil || formType.Kind() != reflect.Pointer {
		return "", nil, fmt.Errorf("StateForm of %s must return a name and a pointer, not %q and %T", t, name, form)
	}
	return name, formType, nil
}

// A struct that embeds a type with a form inherits its methods, but that form would hide the other fields.
func isPromoted(t reflect.Type, name string, formType reflect.Type) bool {
	for _, inner := range embedded(t) {
		if innerName, innerForm, _ := declared(inner); innerName == name && innerForm == formType {
			return true
		}
	}
	return false
}

func embedsFormer(t reflect.Type) bool {
	for _, inner := range embedded(t) {
		if inner.Implements(reflect.TypeFor[former]()) || reflect.PointerTo(inner).Implements(reflect.TypeFor[former]()) {
			return true
		}
	}
	return false
}

func embedded(t reflect.Type) []reflect.Type {
	var types []reflect.Type
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if f.Anonymous && f.Type.Kind() == reflect.Pointer {
				types = append(types, f.Type.Elem())
			} else if f.Anonymous {
				types = append(types, f.Type)
			}
		}
	}
	return types
}

func holds(outer, inner reflect.Type) bool {
	switch {
	case outer == inner:
		return true
	case outer.Kind() == reflect.Array:
		return outer.Len() > 0 && holds(outer.Elem(), inner)
	case outer.Kind() == reflect.Struct:
		for f := range outer.Fields() {
			if holds(f.Type, inner) {
				return true
			}
		}
	}
	return false
}
