package sealer

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/lockstep/lockstep/internal/hazard"
)

// isAll reports whether an expression's type has a property in every instance.
func (f *file) isAll(e ast.Expr, property types.BasicInfo) bool {
	terms := termsOf(f.Info.TypeOf(e))
	return len(terms) > 0 && !slices.ContainsFunc(terms, func(t types.Type) bool {
		basic, ok := t.(*types.Basic)
		return !ok || basic.Info()&property == 0
	})
}

// mayBe reports whether an expression's type is of one of some kinds in any instance.
func (f *file) mayBe(e ast.Expr, kinds ...types.BasicKind) bool {
	return slices.ContainsFunc(termsOf(f.Info.TypeOf(e)), func(t types.Type) bool {
		basic, ok := t.(*types.Basic)
		return ok && slices.Contains(kinds, basic.Kind())
	})
}

// defineConversion rewrites a conversion whose result the language leaves to the CPU.
func (f *file) defineConversion(c inspector.Cursor) {
	call := c.Node().(*ast.CallExpr)
	if len(call.Args) != 1 || !f.Info.Types[call.Fun].IsType() || f.Info.Types[call.Args[0]].Value != nil {
		return
	}
	const number = types.IsInteger | types.IsFloat
	operand := call.Args[0]
	toInteger := f.mayBe(operand, types.Float32, types.Float64) && !f.isAll(call, types.IsFloat)
	toFloat32 := f.mayBe(operand, types.Int64, types.Uint64) && f.mayBe(call, types.Float32)
	function, cause, says := "Convert", hazard.FloatToInt, "this conversion gives the same on every CPU"
	switch {
	case !f.isAll(operand, number) || !f.isAll(call, number) || !toInteger && !toFloat32 || types.Identical(f.Info.TypeOf(operand), f.Info.TypeOf(call)):
		f.numberAddress(c)
		return
	case f.isAll(operand, types.IsFloat) && f.isAll(call, types.IsUnsigned):
		function = "Uint"
	case f.isAll(operand, types.IsFloat) && f.isAll(call, types.IsInteger) && !f.mayBe(call, types.Uint, types.Uint8, types.Uint16, types.Uint32, types.Uint64, types.Uintptr):
		function = "Int"
	case f.isAll(operand, types.IsInteger):
		if cause = hazard.IntToFloat; f.isAll(call, types.IsFloat) && !f.mayBe(call, types.Float64) {
			function = "Float32"
		}
	}
	f.Open(call.Pos(), f.sealed(function)+"[")
	f.Close(call.Fun.End(), "]")
	f.note(call.Pos(), cause, "%s", says)
}

// numberAddress gives an object's number for its address, where that reaches the state and is only a name for the object.
func (f *file) numberAddress(c inspector.Cursor) {
	call := c.Node().(*ast.CallExpr)
	inner, _ := ast.Unparen(call.Args[0]).(*ast.CallExpr)
	if !f.matters(call.Pos(), hazard.Address) || inner == nil || !f.Info.Types[inner.Fun].IsType() || !isPointer(f.Info.TypeOf(inner.Args[0])) {
		return
	}
	if sum, isOperand := c.Parent().Node().(*ast.BinaryExpr); isOperand && (sum.Op == token.ADD || sum.Op == token.SUB) {
		return
	}
	for function := range c.Enclosing((*ast.FuncDecl)(nil)) {
		for other := range function.Preorder((*ast.CallExpr)(nil)) {
			if back := other.Node().(*ast.CallExpr); f.Info.Types[back.Fun].IsType() && f.mayBe(back, types.UnsafePointer) && f.mayBe(back.Args[0], types.Uintptr) {
				return
			}
		}
	}
	if address, isTaken := ast.Unparen(inner.Args[0]).(*ast.UnaryExpr); !isTaken || address.Op != token.AND { // the place of an element is more than a name
		f.replace(inner.Fun, f.sealed("Address"))
		f.note(call.Pos(), hazard.Address, "inside the hooks this is the object's number in the match, and not its address")
	}
}
