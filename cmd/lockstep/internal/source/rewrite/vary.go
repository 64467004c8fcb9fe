package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/edit"
)

// Span is an expression in a file.
type Span struct {
	File                 string
	Line, Column, Length int
}

// Varied makes a site of each of some expressions, whose value can then be changed. It adds their numbers to sites.
func Varied(spans []Span, sites map[Span]int) Pass {
	return func(f *file, n ast.Node) bool {
		if found, isConstant := n.(constantExpr); isConstant {
			n = found.Node
		}
		e, ok := n.(ast.Expr)
		if !ok {
			return true
		}
		at := edit.Position(f.pkg.Fset, e.Pos())
		span := Span{at.Filename, at.Line, at.Column, int(e.End() - e.Pos())}
		if _, done := sites[span]; done || !slices.Contains(spans, span) {
			return true
		}
		stand, operand := f.variedPart(e)
		if operand != nil {
			sites[span] = f.add(e.Pos(), Site{Kind: Unpinnable, Subject: f.excerpt(e)})
			f.wrap(operand, fmt.Sprintf("%s%d, ", f.spy(stand), sites[span]))
		}
		return true
	}
}

// variedPart returns what to wrap in order to vary an expression, and with what. That is nil where a call cannot stand.
func (f *file) variedPart(e ast.Expr) (stand string, operand ast.Expr) {
	if call, ok := e.(*ast.CallExpr); ok && !f.Types[call.Fun].IsType() && !f.Types[call.Fun].IsBuiltin() {
		e = call.Fun
	}
	_, isFunction := core(f.TypeOf(e)).(*types.Signature)
	_, isTuple := f.TypeOf(e).(*types.Tuple)
	switch index, _ := e.(*ast.IndexExpr); {
	case f.isGeneric(e), f.Types[e].Value != nil && f.needsConstant(e), f.isAssignedOrAddressed(e):
		return "", nil
	case isFunction && f.TypeOf(e) == f.TypeOf(e).Underlying() && f.isFuncOrMethod(e):
		return "VariedCall", e
	case isTuple && index != nil: // with its ok
		return "Varied", index.X
	case isTuple, f.Types[e].IsVoid():
		return "", nil
	}
	return "Varied", e
}

func (f *file) isFuncOrMethod(e ast.Expr) bool {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		e = selector.Sel
	}
	id, ok := e.(*ast.Ident)
	return ok && f.isFunc(id)
}

func (f *file) isAssignedOrAddressed(e ast.Expr) bool {
	switch parent := f.parent().(type) {
	case *ast.IncDecStmt:
		return true
	case *ast.SelectorExpr: // whose method may need the address
		_, isPointer := core(f.TypeOf(e)).(*types.Pointer)
		selection := f.Selections[parent]
		if selection == nil || selection.Kind() != types.MethodVal || isPointer {
			return false
		}
		_, wantsPointer := selection.Obj().(*types.Func).Signature().Recv().Type().(*types.Pointer)
		return wantsPointer
	case *ast.UnaryExpr:
		return parent.Op == token.AND
	}
	return f.isWrittenTo(e)
}
