package spy

import (
	"math"
	"reflect"
)

// overwrite makes a value like the one that a tree was made of, as far as it can, and touches only what differs.
// In place, it writes through the value's references, as a call does to its arguments. Otherwise it makes new ones.
func (t *tree) overwrite(v reflect.Value, inPlace bool) {
	if now := new(copier).copy(v, 0); now.hash() == t.hash() {
		return
	}
	switch v = settable(v); {
	case v.CanInt():
		v.SetInt(int64(t.Bits))
	case v.CanUint():
		v.SetUint(t.Bits)
	case v.CanFloat():
		v.SetFloat(math.Float64frombits(t.Bits))
	case v.CanComplex() && len(t.Parts) == 2:
		v.SetComplex(complex(math.Float64frombits(t.Parts[0].Bits), math.Float64frombits(t.Parts[1].Bits)))
	case v.Kind() == reflect.Bool:
		v.SetBool(t.Bits != 0)
	case v.Kind() == reflect.String:
		v.SetString(string(t.Bytes))
	case v.Kind() == reflect.Struct:
		for i := range min(len(t.Parts), v.NumField()) {
			t.Parts[i].overwrite(v.Field(i), inPlace)
		}
	case v.Kind() == reflect.Array:
		t.overwriteElements(v, inPlace)
	case t.Bits == 0:
		v.SetZero()
	default:
		t.overwriteReferent(v, inPlace)
	}
}

func (t *tree) overwriteElements(v reflect.Value, inPlace bool) {
	for i := range min(len(t.Parts), v.Len()) {
		t.Parts[i].overwrite(v.Index(i), inPlace)
	}
}

func (t *tree) overwriteReferent(v reflect.Value, inPlace bool) {
	switch v.Kind() {
	case reflect.Slice:
		if n := len(t.Parts) + len(t.Bytes); !inPlace || v.IsNil() || v.Len() != n {
			made := reflect.MakeSlice(v.Type(), n, n)
			reflect.Copy(made, v)
			v.Set(made)
		}
		if t.overwriteElements(v, inPlace); t.Bytes != nil {
			copy(v.Bytes(), t.Bytes)
		}
	case reflect.Interface:
		if !v.IsNil() && v.Elem().Type().String() == string(t.Bytes) {
			held := settable(v.Elem())
			t.Parts[0].overwrite(held, inPlace)
			v.Set(held)
		}
	case reflect.Pointer:
		if v.IsNil() || !inPlace && len(t.Parts) > 0 && !isSealed(v.Type().Elem()) {
			made := reflect.New(v.Type().Elem())
			if !v.IsNil() {
				made.Elem().Set(v.Elem())
			}
			v.Set(made.Convert(v.Type()))
		}
		if len(t.Parts) > 0 {
			t.Parts[0].overwrite(v.Elem(), inPlace)
		}
	case reflect.Map:
		if key := v.Type().Key().Kind(); key == reflect.Pointer || key == reflect.Interface {
			return // a copy of such a key is another key
		}
		if v.IsNil() || !inPlace {
			v.Set(reflect.MakeMap(v.Type()))
		}
		v.Clear()
		for i := 0; i+1 < len(t.Parts); i += 2 {
			key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			t.Parts[i].overwrite(key, false)
			t.Parts[i+1].overwrite(value, false)
			v.SetMapIndex(key, value)
		}
	}
}
