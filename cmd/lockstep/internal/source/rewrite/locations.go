package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Location is a variable, a field of every struct of some type, or every element of some type.
type Location struct {
	Name  string
	Scope Scope
	// Alias is what else stands for it, because its address is taken somewhere; or else itself.
	Alias int32
}

// Scope is where a location is.
type Scope uint8

// The scopes.
const (
	Local Scope = iota
	Captured
	Global
	Field
	Element
)

// locationKey is the same in every load of a package.
type locationKey struct {
	declared token.Position
	name     string
}

func (r *Result) locate(key locationKey, scope Scope) int32 {
	index, known := r.locations[key]
	if !known {
		index = int32(len(r.Locations))
		r.locations[key], r.Locations = index, append(r.Locations, Location{key.name, scope, index})
	}
	return index
}

func (f *file) variableLocation(v *types.Var) int32 {
	key, scope := locationKey{f.pkg.Fset.PositionFor(v.Origin().Pos(), false), v.Name()}, Local
	// What another package's export data gives as a position has only a line.
	key.declared.Offset, key.declared.Column = 0, 0
	switch {
	case v.IsField():
		scope = Field
	case v.Kind() == types.PackageVar:
		scope = Global
	case f.values.captured[v]:
		scope = Captured
	}
	return f.result.locate(key, scope)
}

func (f *file) elementLocation(prefix string, t types.Type) int32 {
	return f.result.locate(locationKey{name: prefix + types.TypeString(t, (*types.Package).Name)}, Element)
}

// locationOf returns what the last step of an expression such as a.b[i] reads or writes.
func (f *file) locationOf(e ast.Expr) (location int32, ok bool) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v, ok := f.ObjectOf(e).(*types.Var); ok {
			return f.variableLocation(v), true
		}
	case *ast.SelectorExpr:
		return f.locationOf(e.Sel)
	case *ast.IndexExpr:
		if element := elementOf(f.TypeOf(e.X)); element != nil {
			return f.elementLocation("[]", element), true
		}
	case *ast.StarExpr:
		if f.Types[e].IsValue() {
			return f.elementLocation("*", f.TypeOf(e)), true
		}
	}
	return 0, false
}

func elementOf(t types.Type) types.Type {
	switch t := core(t).(type) {
	case *types.Pointer:
		if array, ok := core(t.Elem()).(*types.Array); ok {
			return array.Elem()
		}
	case interface{ Elem() types.Type }:
		return t.Elem()
	}
	return nil
}

const maxParts = 32

// partsOf returns the locations that are copied along with a value of some type.
func (f *file) partsOf(t types.Type, parts []int32) []int32 {
	switch t := core(t).(type) {
	case *types.Struct:
		for field := range t.Fields() {
			if len(parts) < maxParts {
				parts = f.partsOf(field.Type(), append(parts, f.variableLocation(field)))
			}
		}
	case *types.Array:
		parts = f.partsOf(t.Elem(), append(parts, f.elementLocation("[]", t.Elem())))
	}
	return parts
}

// reachedFrom returns what a function that is not rewritten may read and write through an argument.
func (f *file) reachedFrom(argument ast.Expr) (locations []int32) {
	if element := elementOf(f.TypeOf(argument)); element != nil {
		locations = f.partsOf(element, []int32{f.elementLocation("[]", element)})
	}
	ast.Inspect(argument, func(n ast.Node) bool {
		switch e := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
			location, ok := f.locationOf(e.(ast.Expr))
			if ok && (n == argument || f.isAddressed(n, argument) || holdsReference(f.TypeOf(e.(ast.Expr)))) {
				locations = append(locations, location)
			}
			return !ok
		}
		return true
	})
	return locations
}

func (f *file) isAddressed(n ast.Node, argument ast.Expr) bool {
	address, ok := argument.(*ast.UnaryExpr)
	return ok && address.X == n
}

func holdsReference(t types.Type) bool {
	switch t := core(t).(type) {
	case *types.Basic:
		return t.Kind() == types.UnsafePointer
	case *types.Array:
		return holdsReference(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(v *types.Var) bool { return holdsReference(v.Type()) })
	case *types.Tuple:
		return slices.ContainsFunc(slices.Collect(t.Variables()), func(v *types.Var) bool { return holdsReference(v.Type()) })
	}
	return true
}
