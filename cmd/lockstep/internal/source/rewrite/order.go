package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// mayChange reports whether a node is a call or a receive that could change what an earlier operand reads.
func (f *file) mayChange(n ast.Node) bool {
	if receive, ok := n.(*ast.UnaryExpr); ok {
		return receive.Op == token.ARROW
	}
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return false
	}
	switch f.calleeOf(call) {
	case conversion:
		return false
	case builtin:
		return slices.Contains([]string{"append", "copy"}, f.Text(call.Fun))
	case library, outside:
		method, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
		return f.Selections[method] != nil && (f.takesAddress(method) || holdsReference(f.TypeOf(method.X))) ||
			slices.ContainsFunc(call.Args, func(e ast.Expr) bool { return holdsReference(f.TypeOf(e)) })
	}
	return true
}

// keepsOrder reports whether an expression can become a call's argument and still read what it did.
// The compiler makes a statement's calls first and its reads afterwards, and programs rely on that.
func (f *file) keepsOrder(e ast.Expr) bool {
	if !f.readsSharedMemory(e) {
		return true
	}
	for _, n := range slices.Backward(f.ancestors) {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			if n.Op == token.LAND || n.Op == token.LOR {
				continue // its right side is evaluated after all of its left
			}
		case *ast.ValueSpec, *ast.AssignStmt, *ast.ReturnStmt, *ast.SendStmt:
			return !f.changesAfter(e, n)
		case ast.Stmt:
			return true
		}
		if f.changesAfter(e, n) {
			return false
		}
		if call, ok := n.(*ast.CallExpr); ok && f.calleeOf(call) > builtin {
			return true
		}
	}
	return true
}

// changesAfter looks at the children of n that come after e.
func (f *file) changesAfter(e ast.Expr, n ast.Node) (found bool) {
	ast.Inspect(n, func(child ast.Node) bool {
		if child == nil || child == n {
			return true
		}
		_, isLiteral := child.(*ast.FuncLit)
		if found || isLiteral || child.Pos() < e.End() {
			return false
		}
		found = f.mayChange(child)
		return true
	})
	return found
}

// readsSharedMemory reports whether an expression, outside its own calls, reads what a call could write.
func (f *file) readsSharedMemory(e ast.Expr) (found bool) {
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.CallExpr:
			return f.calleeOf(n) <= builtin
		case *ast.IndexExpr, *ast.StarExpr:
			found = true
		case *ast.Ident:
			v, ok := f.Uses[n].(*types.Var)
			found = found || ok && (v.IsField() || v.Kind() == types.PackageVar || f.values.captured[v] || f.values.addressed[v])
		}
		return !found
	})
	return found
}

func (f *file) findSharedLocals() {
	ast.PreorderStack(f.syntax, nil, func(n ast.Node, ancestors []ast.Node) bool {
		var addressed ast.Expr
		switch n := n.(type) {
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				addressed = n.X
			}
		case *ast.SelectorExpr:
			if f.Selections[n] != nil && f.takesAddress(n) {
				addressed = n.X
			}
		case *ast.Ident:
			if v, ok := f.Uses[n].(*types.Var); ok && !v.IsField() && v.Kind() != types.PackageVar {
				f.values.captured[v] = f.values.captured[v] || slices.ContainsFunc(ancestors, func(outer ast.Node) bool {
					_, isLiteral := outer.(*ast.FuncLit)
					return isLiteral && v.Pos() < outer.Pos()
				})
			}
		}
		if way := namesOnTheWay(addressed); len(way) > 0 {
			if v, ok := f.Uses[way[len(way)-1]].(*types.Var); ok {
				f.values.addressed[v] = true
			}
		}
		return true
	})
}
