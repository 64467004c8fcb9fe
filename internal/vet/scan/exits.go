package scan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
)

// judgeExits accepts leaving a loop early if it makes no difference which entry causes it.
func (f *function) judgeExits(l loop, keys map[*types.Var]string, writes []access) string {
	c := &collector{scanner: f.scanner, scope: l.body, keys: keys}
	_, isCallback := l.cursor.Node().(*ast.FuncLit)
	outcomes := map[string]bool{}
	var exits []inspector.Cursor
	for exit := range l.cursor.Preorder((*ast.ReturnStmt)(nil), (*ast.BranchStmt)(nil)) {
		if !f.leaves(exit, l) {
			continue
		}
		outcome := ""
		if ret, ok := exit.Node().(*ast.ReturnStmt); ok {
			if f.returnsError(ret) || isCallback && len(ret.Results) == 1 && types.ExprString(ret.Results[0]) == "true" {
				continue
			}
			for _, result := range ret.Results {
				if !c.isInvariant(result) && !c.matchesKey(exit, l) {
					return "it returns the first entry that matches"
				}
				outcome += types.ExprString(result) + ","
			}
		}
		outcomes[outcome], exits = true, append(exits, exit)
	}
	if len(outcomes) > 1 {
		return "the first entry that matches decides how it ends"
	}
	for _, w := range writes {
		if len(exits) == 1 && c.matchesKey(exits[0], l) && within(w.at.Pos(), exits[0].Parent().Node()) {
			continue
		}
		// A flag that is set on the way out is an any test.
		besideExit := func(exit inspector.Cursor) bool { return within(w.at.Pos(), exit.Parent().Node()) }
		isFlag := strings.HasPrefix(w.op, "=") && !l.owns(w) && !slices.Contains(w.path, element) &&
			!slices.ContainsFunc(exits, func(exit inspector.Cursor) bool { return !besideExit(exit) && !f.sets(exit.Parent().Node(), w, writes) })
		if len(exits) > 0 && !isFlag {
			return "it stops early, so only some entries change " + f.describe(w)
		}
	}
	return ""
}

func (f *function) sets(block ast.Node, like access, writes []access) bool {
	return slices.ContainsFunc(writes, func(w access) bool {
		return within(w.at.Pos(), block) && w.op == like.op && overlap(w.place, like.place)
	})
}

// leaves reports whether a return or branch statement ends the loop.
func (f *function) leaves(exit inspector.Cursor, l loop) bool {
	branch, _ := exit.Node().(*ast.BranchStmt)
	for c := range exit.Enclosing() {
		if c == l.cursor {
			break
		}
		switch c.Node().(type) {
		case *ast.FuncLit:
			return false
		case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			if branch != nil && branch.Label == nil {
				return false
			}
		}
	}
	if branch == nil || branch.Label == nil {
		return branch == nil || branch.Tok == token.BREAK
	}
	label := f.info.Uses[branch.Label].Pos()
	own, ok := l.cursor.Parent().Node().(*ast.LabeledStmt)
	continues := ok && own.Pos() == label && branch.Tok == token.CONTINUE
	return !within(label, l.body) && !continues
}

// returnsError reports whether a statement gives up, so that only the wording can depend on order.
func (s *scanner) returnsError(ret *ast.ReturnStmt) bool {
	return len(ret.Results) > 0 && isError(s.info.TypeOf(ret.Results[len(ret.Results)-1]))
}

// matchesKey reports whether a statement runs for one entry at most, being under a test like "key == wanted".
func (c *collector) matchesKey(at inspector.Cursor, l loop) bool {
	var matches func(ast.Expr) bool
	matches = func(e ast.Expr) bool {
		test, ok := ast.Unparen(e).(*ast.BinaryExpr)
		if ok && test.Op == token.LAND {
			return matches(test.X) || matches(test.Y)
		}
		isKey := func(key, other ast.Expr) bool { return c.indexStep(c.keys, key) == loopKey && c.isInvariant(other) }
		return ok && test.Op == token.EQL && (isKey(test.X, test.Y) || isKey(test.Y, test.X))
	}
	for test := range at.Enclosing((*ast.IfStmt)(nil)) {
		if n := test.Node().(*ast.IfStmt); within(n.Pos(), l.body) && within(at.Node().Pos(), n.Body) && matches(n.Cond) {
			return true
		}
	}
	return false
}
