package spy

import (
	"reflect"
	"unsafe"

	"github.com/lockstep/lockstep/state"
)

// pointees is a field that state.Pointees adds to a struct.
type pointees struct {
	owner reflect.Type
	name  string
	typ   reflect.Type
	get   func(owner unsafe.Pointer) unsafe.Pointer
}

var pointeeRules []pointees

// NoteRules lets a watched path go through the game's Pointees and Global rules.
// It reads them by reflection, because the game may require a release of the library that has none.
func NoteRules(list []state.Rule) {
	for i := range list {
		rule := reflect.ValueOf(&list[i]).Elem().Field(0)
		if at := rule.FieldByName("Variable"); at.Kind() == reflect.UnsafePointer && !at.IsNil() {
			variables[rule.FieldByName("Name").String()] = reflect.NewAt(privateField[reflect.Type](rule, "Type"), at.UnsafePointer())
		}
		view := rule.FieldByName("View")
		if view.IsValid() && !view.IsZero() {
			pointeeRules = append(pointeeRules, pointees{
				privateField[reflect.Type](view, "Owner"), privateField[string](view, "Name"), privateField[reflect.Type](view, "Type"),
				privateField[func(unsafe.Pointer) unsafe.Pointer](view, "Get"),
			})
		}
	}
}

func privateField[T any](v reflect.Value, name string) T {
	return *(*T)(v.FieldByName(name).Addr().UnsafePointer())
}

// listPointees calls the rules that the path goes through, and reports whether there are any.
// They are the game's own code, so they can run only between hooks, and while mu is free.
func (p path) listPointees(v reflect.Value) (found bool) {
	for i := range p {
		p[i].listed = reflect.Value{}
	}
	for i := 0; i < len(p) && len(pointeeRules) > 0; i++ {
		if v = indirect(v); !v.IsValid() {
			break
		}
		for _, rule := range pointeeRules {
			if rule.owner == v.Type() && rule.name == p[i].field && v.CanAddr() {
				p[i].listed, found = reflect.NewAt(rule.typ, rule.get(v.Addr().UnsafePointer())).Elem(), true
			}
		}
		v, _ = p[i].take(v)
	}
	return found
}
