package scan

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
)

// ordersFully reports whether a sort evidently leaves no ties. One that compares a single field leaves them,
// unless that field is an id or is among unique. One that compares several is taken to have been written with care.
func (s *scanner) ordersFully(sort *ast.CallExpr, unique []string) bool {
	if oneOf(s.calleeName(sort), "slices.Sort slices.Sorted sort.Ints sort.Strings sort.Float64s") {
		return true
	}
	body := s.comparator(sort.Args[len(sort.Args)-1])
	if body == nil {
		return true
	}
	compared := s.comparedIn(body)
	return len(compared) != 1 || isIdentity(compared[0]) || slices.Contains(unique, compared[0])
}

// comparedIn names the fields that a comparison function orders by. An element itself is "key".
func (s *scanner) comparedIn(body ast.Node) []string {
	compared := map[string]bool{}
	note := func(e ast.Expr) {
		e = s.onlyValue(e)
		if call, ok := e.(*ast.CallExpr); ok && s.isConversion(call) {
			e = call.Args[0]
		}
		switch e := e.(type) {
		case *ast.SelectorExpr:
			compared[e.Sel.Name] = true
		case *ast.IndexExpr:
			if is[*types.Map](s.info.TypeOf(e.X)) {
				compared[types.ExprString(e.X)] = true
			} else {
				compared["key"] = true // the element itself
			}
		case *ast.Ident:
			compared["key"] = true
		case *ast.CallExpr:
			if name := nameIn(e.Fun); name != nil && name.Name != "Compare" {
				compared[name.Name] = true
			}
		}
	}
	for n := range ast.Preorder(body) {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			if (isOrdering(n.Op) || n.Op == token.SUB) && !s.isConstant(n.Y) {
				note(n.X)
			}
		case *ast.CallExpr:
			if name := nameIn(n.Fun); name != nil && oneOf(name.Name, "Compare Less") && len(n.Args) == 2 {
				note(n.Args[0])
			}
		}
	}
	return slices.Sorted(maps.Keys(compared))
}

// comparator finds the body of a comparison function, or of a type's Less, if it is in this package.
func (s *scanner) comparator(e ast.Expr) ast.Node {
	if literal, ok := s.onlyValue(e).(*ast.FuncLit); ok {
		return literal.Body
	}
	object := s.objectOf(e)
	if !is[*types.Signature](s.info.TypeOf(e)) {
		object, _, _ = types.LookupFieldOrMethod(s.info.TypeOf(e), true, s.pkg, "Less")
	}
	if named, ok := object.(*types.Func); ok && s.functions[named.Origin()] != nil {
		return s.functions[named.Origin()].body
	}
	return nil
}
