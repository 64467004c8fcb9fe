package scan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// objectOf returns what a name, a selection or an instance of a generic function refers to.
func (s *scanner) objectOf(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return s.info.ObjectOf(e)
	case *ast.SelectorExpr:
		return s.info.ObjectOf(e.Sel)
	case *ast.IndexListExpr:
		return s.objectOf(e.X)
	case *ast.IndexExpr:
		if f, ok := s.objectOf(e.X).(*types.Func); ok {
			return f
		}
	}
	return nil
}

// variable returns the variable that an expression names, if it is not a field.
func (s *scanner) variable(e ast.Expr) *types.Var {
	if v, ok := s.objectOf(e).(*types.Var); ok && !v.IsField() {
		return v
	}
	return nil
}

func (s *scanner) callee(call *ast.CallExpr) *types.Func {
	f, _ := typeutil.Callee(s.info, call).(*types.Func)
	return f
}

// calleeName is the full name of the function or builtin that an expression calls.
func (s *scanner) calleeName(e ast.Node) string {
	if call, ok := e.(*ast.CallExpr); ok {
		switch object := typeutil.Callee(s.info, call).(type) {
		case *types.Func, *types.Builtin:
			return fullName(object)
		}
	}
	return ""
}

func (s *scanner) isConversion(call *ast.CallExpr) bool { return s.info.Types[call.Fun].IsType() }
func (s *scanner) isBuiltin(call *ast.CallExpr) bool    { return s.info.Types[call.Fun].IsBuiltin() }
func (s *scanner) isConstant(e ast.Expr) bool           { return s.info.Types[e].Value != nil }

// receiver returns the selection of a method that is called on a value.
func (s *scanner) receiver(call *ast.CallExpr) *ast.SelectorExpr {
	e, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	if selection := s.info.Selections[e]; selection != nil && selection.Kind() == types.MethodVal {
		return e
	}
	return nil
}

// arguments lists a call's receiver and arguments, to match [parameters].
func (s *scanner) arguments(call *ast.CallExpr) []ast.Expr {
	if e := s.receiver(call); e != nil {
		return append([]ast.Expr{e.X}, call.Args...)
	}
	return call.Args
}

// uses reports whether any of the variables occurs in a node.
func (s *scanner) uses(n ast.Node, variables ...*types.Var) bool {
	for n := range ast.Preorder(n) {
		if id, ok := n.(*ast.Ident); ok {
			if v := s.variable(id); v != nil && slices.Contains(variables, v) {
				return true
			}
		}
	}
	return false
}

// isRepeatable reports whether evaluating an expression twice is the same as once.
func (s *scanner) isRepeatable(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if call, ok := n.(*ast.CallExpr); ok && !s.isConversion(call) && s.calleeName(call) != "len" {
			return false
		}
		if unary, ok := n.(*ast.UnaryExpr); ok && unary.Op == token.ARROW {
			return false
		}
	}
	return true
}

// parent returns what encloses a node, past any parentheses.
func parent(c inspector.Cursor) inspector.Cursor {
	for c = c.Parent(); ; c = c.Parent() {
		if _, ok := c.Node().(*ast.ParenExpr); !ok {
			return c
		}
	}
}

// callOf returns the call in which a function's name is what is called.
func (s *scanner) callOf(name inspector.Cursor) *ast.CallExpr {
	for c := range name.Enclosing((*ast.CallExpr)(nil)) {
		call := c.Node().(*ast.CallExpr)
		if nameIn(call.Fun) == name.Node() {
			return call
		}
		break
	}
	return nil
}

// nameIn returns the identifier that decides what an expression like pkg.F[T] refers to.
func nameIn(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.IndexExpr:
		return nameIn(e.X)
	case *ast.IndexListExpr:
		return nameIn(e.X)
	}
	return nil
}

func sameText(a, b ast.Expr) bool {
	return types.ExprString(ast.Unparen(a)) == types.ExprString(ast.Unparen(b))
}

func isOrdering(op token.Token) bool {
	return op == token.LSS || op == token.GTR || op == token.LEQ || op == token.GEQ
}

func within(pos token.Pos, n ast.Node) bool { return n.Pos() <= pos && pos < n.End() }

func isAssigned(c inspector.Cursor) bool {
	assign, ok := c.Parent().Node().(*ast.AssignStmt)
	return ok && slices.Contains(assign.Lhs, c.Node().(ast.Expr))
}
