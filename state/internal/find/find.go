// Package find looks for a value of one type in a state, without entering what the rules skip.
package find

import (
	"reflect"
	"unsafe"

	"github.com/lockstep/lockstep/state/internal/rules"
)

// A place is a run of values in memory.
type place struct {
	at    unsafe.Pointer
	of    reflect.Type
	count int
}

type visit struct {
	place
	field string // the last one on the way
}

type finder struct {
	rules  *rules.Set
	wanted reflect.Type
	fields map[reflect.Type][]rules.Field // those that may lead to the wanted type
	leads  map[reflect.Type]bool
	seen   map[place]bool
	queue  []visit
}

// In returns the field that holds a value of the wanted type whose address match accepts.
// It looks through what root points to, and the variables that are state.
func In(set *rules.Set, root any, wanted reflect.Type, match func(any) bool) (field string, found bool) {
	f := finder{rules: set, wanted: wanted, fields: map[reflect.Type][]rules.Field{}, leads: map[reflect.Type]bool{}, seen: map[place]bool{}}
	f.addCopy(reflect.ValueOf(root), "the state itself")
	for _, v := range set.Globals {
		f.add(place{v.At, v.Type, 1}, v.Name)
	}
	for ; len(f.queue) > 0; f.queue = f.queue[1:] {
		next := f.queue[0]
		for i := range next.count {
			pointer := reflect.NewAt(next.of, unsafe.Add(next.at, uintptr(i)*next.of.Size()))
			if next.of == wanted && match(pointer.Interface()) {
				return next.field, true
			}
			f.enter(pointer.Elem(), next.field)
		}
	}
	return "", false
}

func (f *finder) add(p place, field string) {
	if p.at != nil && f.mayLead(p.of) && !f.seen[p] {
		f.seen[p], f.queue = true, append(f.queue, visit{p, field})
	}
}

// addCopy is for a value that has no address, such as one in a map or an interface.
func (f *finder) addCopy(v reflect.Value, field string) {
	if v.IsValid() && f.mayLead(v.Type()) {
		box := reflect.New(v.Type())
		box.Elem().Set(v)
		f.queue = append(f.queue, visit{place{box.UnsafePointer(), v.Type(), 1}, field})
	}
}

func (f *finder) enter(v reflect.Value, field string) {
	switch t, at := v.Type(), v.Addr().UnsafePointer(); t.Kind() {
	case reflect.Struct:
		for _, inner := range f.fields[t] {
			f.add(place{unsafe.Add(at, inner.Offset), inner.Type, 1}, t.String()+"."+inner.Name)
		}
	case reflect.Array:
		f.add(place{at, t.Elem(), t.Len()}, field)
	case reflect.Pointer:
		f.add(place{v.UnsafePointer(), t.Elem(), 1}, field)
	case reflect.Slice:
		f.add(place{v.UnsafePointer(), t.Elem(), v.Len()}, field)
	case reflect.Interface:
		f.addCopy(v.Elem(), field)
	case reflect.Map:
		if p := (place{at: v.UnsafePointer(), of: t}); !f.seen[p] {
			f.seen[p] = true
			for key, value := range v.Seq2() {
				f.addCopy(key, field)
				f.addCopy(value, field)
			}
		}
	case reflect.Func:
		if v.IsNil() {
			return
		}
		if callback, captures := rules.FindCallback(*(*unsafe.Pointer)(at)); callback != nil {
			f.add(place{captures, callback.Captures, 1}, field)
		}
	default:
	}
}

// mayLead spares the search the bulk of a state, such as its arrays of numbers.
func (f *finder) mayLead(t reflect.Type) bool {
	if leads, known := f.leads[t]; known {
		return leads
	}
	f.leads[t] = true // while it is worked out, for a type that leads to itself
	leads := false
	switch kind := t.Kind(); {
	case f.rules.Type(t) == rules.Skipped || f.rules.Handles.Requires(t) || rules.IsOpaque(t) && !rules.IsCallback(t):
	case t == f.wanted || kind == reflect.Interface || kind == reflect.Func:
		leads = true
	case kind == reflect.Struct:
		fields, _ := f.rules.Fields(t) // mistakes are reported with the stored layout
		for _, field := range fields {
			if field.Mode != rules.Skipped && f.mayLead(field.Type) {
				f.fields[t], leads = append(f.fields[t], field), true
			}
		}
	case kind == reflect.Map:
		leads = f.mayLead(t.Key()) || f.mayLead(t.Elem())
	case kind == reflect.Array || kind == reflect.Pointer || kind == reflect.Slice:
		leads = f.mayLead(t.Elem())
	}
	f.leads[t] = leads
	return leads
}
