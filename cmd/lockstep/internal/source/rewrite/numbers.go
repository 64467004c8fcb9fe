package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/lockstep/lockstep/internal/hazard"
)

// Conversions makes a site of each conversion between floats and integers that CPUs can disagree on.
func Conversions(f *file, n ast.Node) bool {
	call, operand := f.conversion(n)
	if call == nil || f.Types[operand].Value != nil || f.takesTypeFromContext(operand) {
		return true
	}
	switch {
	case f.mayBe(operand, isFloat) && f.mayBe(call, isInteger) && f.Line(call.Pos()) == f.Line(call.Lparen):
		site := f.add(call.Pos(), Site{Kind: Arithmetic, Cause: hazard.FloatToInt, Subject: f.excerpt(operand), Callee: f.excerpt(call.Fun)})
		f.wrap(operand, fmt.Sprintf("%s%d, ", f.spy("InRange["+f.Text(call.Fun)+"]"), site))
	case f.kind(call) == types.Float32 && f.mayBe(operand, is64Bits) && !f.mayBe(operand, isFloat):
		f.wrap(operand, fmt.Sprintf("%s%d, ", f.spy("Exact"), f.add(call.Pos(), Site{Kind: Arithmetic, Cause: hazard.IntToFloat, Subject: f.excerpt(operand)})))
	}
	return true
}

// mayBe reports whether an expression is a real number, and of some sort in at least one instance.
func (f *file) mayBe(e ast.Expr, sort func(*types.Basic) bool) bool {
	list := f.basics(e)
	return slices.ContainsFunc(list, sort) && !slices.ContainsFunc(list, func(b *types.Basic) bool { return !isFloat(b) && !isInteger(b) })
}

func isFloat(b *types.Basic) bool   { return b.Info()&types.IsFloat != 0 }
func isInteger(b *types.Basic) bool { return b.Info()&types.IsInteger != 0 }
func is64Bits(b *types.Basic) bool  { return b.Kind() == types.Int64 || b.Kind() == types.Uint64 }
func isWord(b *types.Basic) bool    { return b.Kind() == types.Int || b.Kind() == types.Uint }

func isWide(b *types.Basic) bool {
	return isInteger(b) && !slices.Contains([]types.BasicKind{types.Int8, types.Int16, types.Uint8, types.Uint16}, b.Kind())
}

// IntWidths makes a site of each result that can overflow an int or a uint of 32 bits.
func IntWidths(f *file, n ast.Node) bool {
	narrow := func(e ast.Node) string {
		return fmt.Sprintf("%s%d, ", f.spy("Narrow"), f.add(e.Pos(), Site{Kind: Arithmetic, Cause: hazard.IntWidth, Subject: f.excerpt(e)}))
	}
	update := func(s ast.Stmt, target ast.Expr) {
		if f.hasWordWidth(target) && f.inList(s) && f.isPlainPlace(target) {
			f.Close(s.End(), fmt.Sprintf("; %s = %s%[1]s)", f.Text(target), narrow(s)))
		}
	}
	switch n := n.(type) {
	case *ast.AssignStmt:
		if n.Tok == token.ADD_ASSIGN || n.Tok == token.SUB_ASSIGN || n.Tok == token.MUL_ASSIGN || n.Tok == token.SHL_ASSIGN {
			if f.hasNoCalls(n.Rhs[0]) || isName(n.Lhs[0]) || f.isField(n.Lhs[0]) {
				update(n, n.Lhs[0])
			}
		}
	case *ast.IncDecStmt:
		update(n, n.X)
	case ast.Expr:
		if call, ok := n.(*ast.CallExpr); ok && f.Types[call.Fun].IsBuiltin() && f.Text(call.Fun) == "cap" {
			if _, isSlice := core(f.TypeOf(call.Args[0])).(*types.Slice); isSlice {
				site := f.add(n.Pos(), Site{Kind: Drastic, Cause: hazard.IntWidth, Subject: f.excerpt(n), Callee: "cap"})
				f.wrap(call.Args[0], fmt.Sprintf("%s%d, ", f.spy("Clipped"), site))
			}
		}
		// Wrapping commutes with these operations, so only the last of a chain needs it.
		outer, _ := f.parent().(ast.Expr)
		if f.canOverflow(n) && !f.canOverflow(outer) && !f.takesTypeFromContext(n) {
			f.wrap(n, narrow(n))
		}
	}
	return true
}

func (f *file) hasWordWidth(e ast.Expr) bool {
	return f.mayBe(e, isWord)
}

func (f *file) canOverflow(e ast.Expr) bool {
	if call, operand := f.conversion(e); call != nil {
		return f.hasWordWidth(call) && f.mayBe(operand, isWide)
	}
	binary, ok := e.(*ast.BinaryExpr)
	return ok && f.hasWordWidth(e) && (binary.Op == token.ADD || binary.Op == token.SUB || binary.Op == token.MUL || binary.Op == token.SHL)
}

// takesTypeFromContext reports whether an expression such as 1<<n would become an int if it were an argument.
func (f *file) takesTypeFromContext(e ast.Expr) bool {
	if types.Identical(f.TypeOf(e), types.Typ[types.Int]) {
		return false
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		return f.takesTypeFromContext(e.X) && (e.Op == token.SHL || e.Op == token.SHR || f.takesTypeFromContext(e.Y))
	case *ast.UnaryExpr:
		return f.takesTypeFromContext(e.X)
	}
	return f.Types[e].Value != nil
}

func isName(e ast.Expr) bool {
	_, ok := e.(*ast.Ident)
	return ok
}

func (f *file) isField(e ast.Expr) bool {
	selector, ok := e.(*ast.SelectorExpr)
	return ok && (isName(selector.X) || f.isField(selector.X))
}

// isPlainPlace reports whether an expression can be written again on the same line, and mean the same place.
func (f *file) isPlainPlace(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		// The statement may have changed an index that is read from the same memory, as in a[a[0]]++.
		if index, ok := n.(*ast.IndexExpr); ok && !isName(index.Index) && !f.isField(index.Index) && f.Types[index.Index].Value == nil {
			return false
		}
	}
	return f.hasNoCalls(e) && f.Line(e.Pos()) == f.Line(e.End())
}

func (f *file) hasNoCalls(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if call, ok := n.(*ast.CallExpr); ok && !f.Types[call.Fun].IsType() {
			return false
		}
		if unary, ok := n.(*ast.UnaryExpr); ok && unary.Op == token.ARROW {
			return false
		}
	}
	return true
}
