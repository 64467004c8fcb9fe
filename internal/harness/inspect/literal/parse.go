package literal

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// ErrUnknownType is for a name that is not among the Types.
var ErrUnknownType = errors.New("no input of this match has the type")

// Field returns a field of an addressable struct so that it can be set, exported or not.
func Field(v reflect.Value, name string) (reflect.Value, error) {
	var names []string
	for _, field := range Fields(v.Type()) {
		if field.Name == name {
			return reflect.NewAt(field.Type, v.FieldByIndex(field.Index).Addr().UnsafePointer()).Elem(), nil
		}
		names = append(names, field.Name)
	}
	return v, fmt.Errorf("%s has no field %s; it has %s", v.Type(), name, strings.Join(names, ", "))
}

// Set replaces v with the value of a text such as Format writes.
func (types Types) Set(v reflect.Value, text string) error {
	if len(text) > MaxSize {
		return fmt.Errorf("the text has %d bytes, and the most is %d", len(text), MaxSize)
	}
	// Inside another literal, braces need no type.
	r := reader{types, "T{" + text + "}"}
	parsed, err := parser.ParseExpr(r.source)
	outer, ok := parsed.(*ast.CompositeLit)
	if err != nil || !ok || len(outer.Elts) != 1 {
		return fmt.Errorf("%q is not one value; write it as Go would, such as 5, true, \"text\" or {X: 1, Y: 2}", text)
	}
	return r.value(v, outer.Elts[0], 0)
}

type reader struct {
	types  Types
	source string
}

func (r reader) text(e ast.Expr) string { return r.source[e.Pos()-1 : e.End()-1] }

func (r reader) value(v reflect.Value, e ast.Expr, depth int) error {
	v.SetZero()
	text := r.text(e)
	braces, isComposite := e.(*ast.CompositeLit)
	switch kind := v.Kind(); {
	case depth > maxDepth:
		return fmt.Errorf("the value is nested more than %d deep", maxDepth)
	case kind <= reflect.Complex128 || kind == reflect.String:
		if setScalar(v, text) == nil {
			return nil
		}
	case text == "nil" && kind != reflect.Struct && kind != reflect.Array:
		return nil
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return r.value(v.Elem(), e, depth+1)
	case kind == reflect.Interface:
		return r.held(v, e, depth+1)
	case isComposite && (kind == reflect.Struct || kind == reflect.Map):
		return r.keyed(v, braces.Elts, depth+1)
	case isComposite && (kind == reflect.Slice || kind == reflect.Array && len(braces.Elts) <= v.Len()):
		return r.elements(v, braces.Elts, depth+1)
	}
	return fmt.Errorf("%s does not fit the type %s", text, v.Type())
}

func setScalar(v reflect.Value, text string) error {
	switch {
	case v.CanInt():
		n, err := strconv.ParseInt(text, 0, v.Type().Bits())
		v.SetInt(n)
		return err
	case v.CanUint():
		n, err := strconv.ParseUint(text, 0, v.Type().Bits())
		v.SetUint(n)
		return err
	case v.CanFloat():
		n, err := strconv.ParseFloat(text, v.Type().Bits())
		v.SetFloat(n)
		return err
	case v.CanComplex():
		n, err := strconv.ParseComplex(text, v.Type().Bits())
		v.SetComplex(n)
		return err
	case v.Kind() == reflect.String:
		s, err := strconv.Unquote(text)
		v.SetString(s)
		return err
	}
	b, err := strconv.ParseBool(text)
	v.SetBool(b)
	return err
}

func (r reader) elements(v reflect.Value, list []ast.Expr, depth int) error {
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), len(list), len(list)))
	}
	for i, e := range list {
		if err := r.value(v.Index(i), e, depth); err != nil {
			return err
		}
	}
	return nil
}

func (r reader) keyed(v reflect.Value, list []ast.Expr, depth int) (err error) {
	if v.Kind() == reflect.Map {
		v.Set(reflect.MakeMap(v.Type()))
	}
	for _, e := range list {
		pair, ok := e.(*ast.KeyValueExpr)
		switch {
		case !ok:
			err = fmt.Errorf("%s needs a name or a key before it, as in {X: 1}", r.text(e))
		case v.Kind() == reflect.Map:
			err = r.entry(v, pair, depth)
		default:
			var field reflect.Value
			if field, err = Field(v, r.text(pair.Key)); err == nil {
				err = r.value(field, pair.Value, depth)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r reader) entry(v reflect.Value, pair *ast.KeyValueExpr, depth int) error {
	key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	if err := errors.Join(r.value(key, pair.Key, depth), r.value(value, pair.Value, depth)); err != nil {
		return err
	}
	if !key.Comparable() {
		return fmt.Errorf("%s cannot be a key", r.text(pair.Key))
	}
	v.SetMapIndex(key, value)
	return nil
}

func (r reader) held(v reflect.Value, e ast.Expr, depth int) error {
	address, isPointer := e.(*ast.UnaryExpr)
	if isPointer = isPointer && address.Op == token.AND; isPointer {
		e = address.X
	}
	var name ast.Expr
	if call, ok := e.(*ast.CallExpr); ok && len(call.Args) == 1 {
		name, e = call.Fun, call.Args[0]
	} else if braces, ok := e.(*ast.CompositeLit); ok && braces.Type != nil {
		name = braces.Type
	} else {
		return fmt.Errorf("%s needs its type, as in move{X: 1} or int(5)", r.text(e))
	}
	t := r.types[r.text(name)]
	if t == nil {
		return fmt.Errorf("%w %s; they have %q", ErrUnknownType, r.text(name), slices.Sorted(maps.Keys(r.types)))
	}
	held := reflect.New(t)
	if err := r.value(held.Elem(), e, depth); err != nil {
		return err
	}
	if !isPointer {
		held = held.Elem()
	}
	if !held.Type().AssignableTo(v.Type()) {
		return fmt.Errorf("a %s is not a %s", held.Type(), v.Type())
	}
	v.Set(held)
	return nil
}
