package scan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// block visits statements, and reads "if worse { continue }; best = x" as a selection.
func (c *collector) block(n *ast.BlockStmt) {
	for i, statement := range n.List {
		if test, ok := statement.(*ast.IfStmt); ok && test.Else == nil && len(test.Body.List) == 1 {
			skip, ok := test.Body.List[0].(*ast.BranchStmt)
			if ok && skip.Tok == token.CONTINUE && c.selection(&ast.IfStmt{Init: test.Init, Cond: test.Cond, Body: &ast.BlockStmt{List: n.List[i+1:]}}) {
				return
			}
		}
		c.visit(statement)
	}
}

// selection recognises an if statement that keeps the best candidate so far, in a way that leaves no ties:
// it keeps only the value that it compares, or it compares the loop's key as well.
func (c *collector) selection(n *ast.IfStmt) bool {
	var targets, values []ast.Expr
	var conditions []ast.Node
	for branch := ast.Stmt(n); branch != nil; {
		test, ok := branch.(*ast.IfStmt)
		if !ok {
			return false
		}
		for _, statement := range test.Body.List {
			assign, ok := statement.(*ast.AssignStmt)
			if !ok || assign.Tok != token.ASSIGN || len(assign.Lhs) != len(assign.Rhs) {
				return false
			}
			targets, values = append(targets, assign.Lhs...), append(values, assign.Rhs...)
		}
		conditions, branch = append(conditions, test.Init, test.Cond), test.Else
	}
	op := c.keepsBest(conditions, targets, values)
	if op == "" {
		return false
	}
	before := len(c.found)
	for _, to := range targets {
		c.write(to, op)
	}
	writes := slices.Clone(c.found[before:])
	for _, condition := range conditions {
		c.visit(condition)
	}
	for _, value := range values {
		c.visit(value)
	}
	c.found = append(c.found[:before], slices.DeleteFunc(c.found[before:], func(a access) bool {
		return a.op == opRead && slices.ContainsFunc(writes, func(w access) bool { return w.op == op && w.root == a.root && agree(w.path, a.path) })
	})...)
	return true
}

// keepsBest returns the commuting update that the assignments amount to, if any.
func (c *collector) keepsBest(conditions []ast.Node, targets, values []ast.Expr) (op string) {
	holdsBest := func(e ast.Expr) bool {
		for n := range ast.Preorder(e) {
			if part, ok := n.(ast.Expr); ok && slices.ContainsFunc(targets, func(to ast.Expr) bool { return sameText(to, part) }) {
				return true
			}
		}
		return false
	}
	keepsOnly := func(candidate, best ast.Expr) bool {
		kept := false
		for i, to := range targets {
			if sameText(to, best) && sameText(values[i], candidate) {
				kept = true
			} else if !c.isConstant(values[i]) {
				return false
			}
		}
		return kept
	}
	for _, condition := range conditions {
		if condition == nil {
			continue
		}
		for n := range ast.Preorder(condition) {
			if call, ok := n.(*ast.CallExpr); ok && slices.ContainsFunc(c.arguments(call), holdsBest) {
				if body := c.comparator(call.Fun); body != nil && slices.ContainsFunc(c.comparedIn(body), isIdentity) {
					return "best " + types.ExprString(call)
				}
			}
			test, ok := n.(*ast.BinaryExpr)
			if !ok || !isOrdering(test.Op) {
				continue
			}
			candidate, best, less := test.X, test.Y, test.Op == token.LSS || test.Op == token.LEQ
			if holdsBest(candidate) {
				candidate, best, less = best, candidate, !less
			}
			switch {
			case !holdsBest(best) || holdsBest(candidate):
			case keepsOnly(candidate, best) && less:
				op = "min"
			case keepsOnly(candidate, best):
				op = "max"
			case c.isUnique(candidate):
				return "best " + types.ExprString(test)
			}
		}
	}
	return op
}

// isUnique reports whether an expression differs in every iteration, being the key, a part of it, or an id.
func (c *collector) isUnique(e ast.Expr) bool {
	if selector, ok := ast.Unparen(e).(*ast.SelectorExpr); ok && (isIdentity(selector.Sel.Name) || c.keys[c.variable(selector.X)] == loopKey) {
		return true
	}
	return c.indexStep(c.keys, e) == loopKey
}
