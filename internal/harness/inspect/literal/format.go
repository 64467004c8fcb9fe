// Package literal writes inputs and effects as Go would, and reads inputs back, so that a person can change one.
package literal

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Limits on a text. What lies past them is written as "…", which cannot be read back.
const (
	MaxSize  = 16 << 10
	maxDepth = 32
)

// Types remembers those that were seen in interfaces, since a name is all that a text has of them.
type Types map[string]reflect.Type

// Fields returns the fields of a struct that belong to an input.
func Fields(t reflect.Type) (fields []reflect.StructField) {
	for field := range t.Fields() {
		if field.Name != "_" && field.Tag.Get("lockstep") != "-" {
			fields = append(fields, field)
		}
	}
	return fields
}

// Format writes a value. A pointer is written as what it leads to, and a type is named only in an interface.
func (types Types) Format(v reflect.Value) string {
	f := formatter{types: types}
	f.value(v, 0)
	return f.String()
}

type formatter struct {
	strings.Builder
	types Types
}

func (f *formatter) value(v reflect.Value, depth int) {
	switch kind := v.Kind(); {
	case depth > maxDepth || f.Len() > MaxSize:
		f.WriteString("…")
	case kind == reflect.String:
		f.WriteString(strconv.Quote(v.String()[:min(v.Len(), MaxSize)]))
		if v.Len() > MaxSize {
			f.WriteString("…")
		}
	case kind <= reflect.Complex128:
		f.WriteString(number(v))
	case kind == reflect.Struct:
		fields := Fields(v.Type())
		f.list(len(fields), func(i int) {
			f.WriteString(fields[i].Name + ": ")
			f.value(v.FieldByIndex(fields[i].Index), depth+1)
		})
	case kind != reflect.Array && v.IsNil():
		f.WriteString("nil")
	case kind == reflect.Array || kind == reflect.Slice:
		f.list(v.Len(), func(i int) { f.value(v.Index(i), depth+1) })
	case kind == reflect.Map:
		f.entries(v, depth+1)
	case kind == reflect.Pointer:
		f.value(v.Elem(), depth+1)
	case kind == reflect.Interface:
		f.held(v.Elem(), depth+1)
	default:
		f.WriteString("…")
	}
}

// number leaves String methods alone: they are the game's code, and what they write cannot be read back.
func number(v reflect.Value) string {
	switch {
	case v.CanInt():
		return fmt.Sprint(v.Int())
	case v.CanUint():
		return fmt.Sprint(v.Uint())
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case v.CanComplex():
		return strconv.FormatComplex(v.Complex(), 'g', -1, v.Type().Bits())
	}
	return fmt.Sprint(v.Bool())
}

func (f *formatter) list(n int, item func(int)) {
	f.WriteString("{")
	for i := range n {
		if i > 0 {
			f.WriteString(", ")
		}
		if f.Len() > MaxSize {
			f.WriteString("…")
			break
		}
		item(i)
	}
	f.WriteString("}")
}

func (f *formatter) entries(v reflect.Value, depth int) {
	var entries []string
	left := MaxSize - f.Len()
	for key, value := range v.Seq2() {
		entry := formatter{types: f.types}
		entry.value(key, depth)
		entry.WriteString(": ")
		entry.value(value, depth)
		entries = append(entries, entry.String())
		if left -= entry.Len(); left < 0 {
			entries = append(entries, "…")
			break
		}
	}
	slices.Sort(entries)
	f.list(len(entries), func(i int) { f.WriteString(entries[i]) })
}

func (f *formatter) held(v reflect.Value, depth int) {
	if v.Kind() == reflect.Pointer && !v.IsNil() {
		f.WriteString("&")
		v = v.Elem()
	}
	name := v.Type().String()
	if v.Type().Name() != "" && !strings.Contains(name, "[") {
		if other, taken := f.types[v.Type().Name()]; !taken || other == v.Type() {
			name = v.Type().Name()
		}
	}
	f.types[name] = v.Type()
	f.WriteString(name)
	switch v.Kind() {
	case reflect.Struct, reflect.Array:
		f.value(v, depth)
	default:
		f.WriteString("(")
		if kind := v.Kind(); (kind == reflect.Slice || kind == reflect.Map) && !v.IsNil() {
			f.WriteString(name) // braces need a type before them here
		}
		f.value(v, depth)
		f.WriteString(")")
	}
}
