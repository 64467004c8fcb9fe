package scan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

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

// ordersFully reports whether a sort evidently leaves no ties. One that compares a single field leaves them,
// unless that field is an id or is among unique. One that compares several is taken to have been written with care.
func (f *function) ordersFully(sort *ast.CallExpr, unique []string) bool {
	if oneOf(f.calleeName(sort), "slices.Sort slices.Sorted sort.Ints sort.Strings sort.Float64s") {
		return true
	}
	body := f.comparator(sort.Args[len(sort.Args)-1])
	if body == nil {
		return true
	}
	compared := map[string]bool{}
	note := func(e ast.Expr) {
		e = f.onlyValue(e)
		if call, ok := e.(*ast.CallExpr); ok && f.isConversion(call) {
			e = call.Args[0]
		}
		switch e := e.(type) {
		case *ast.SelectorExpr:
			compared[e.Sel.Name] = true
		case *ast.IndexExpr:
			if is[*types.Map](f.info.TypeOf(e.X)) {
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
			if (isOrdering(n.Op) || n.Op == token.SUB) && !f.isConstant(n.Y) {
				note(n.X)
			}
		case *ast.CallExpr:
			if name := nameIn(n.Fun); name != nil && oneOf(name.Name, "Compare Less") && len(n.Args) == 2 {
				note(n.Args[0])
			}
		}
	}
	for name := range compared {
		if isIdentity(name) || slices.Contains(unique, name) {
			return true
		}
	}
	return len(compared) != 1
}

// comparator finds the body of a comparison function, or of a type's Less, if it is in this package.
func (f *function) comparator(e ast.Expr) ast.Node {
	if literal, ok := f.onlyValue(e).(*ast.FuncLit); ok {
		return literal.Body
	}
	object := f.objectOf(e)
	if !is[*types.Signature](f.info.TypeOf(e)) {
		object, _, _ = types.LookupFieldOrMethod(f.info.TypeOf(e), true, f.pkg, "Less")
	}
	if named, ok := object.(*types.Func); ok && f.functions[named.Origin()] != nil {
		return f.functions[named.Origin()].body
	}
	return nil
}
