package rewrite

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/internal/hazard"
)

// Constants makes a site of each constant whose value differs between the loads of a package for several CPUs.
// Pinned, it has the value nearest to zero, which every one of them can hold.
func Constants(loads []*packages.Package) Pass {
	type span struct{ start, end token.Position }
	spanOf := func(pkg *packages.Package, n ast.Node) span {
		return span{pkg.Fset.PositionFor(n.Pos(), false), pkg.Fset.PositionFor(n.End(), false)}
	}
	common, varies := map[span]constant.Value{}, map[span]bool{}
	for _, pkg := range loads {
		for e, typed := range pkg.TypesInfo.Types {
			if _, isLiteral := e.(*ast.BasicLit); isLiteral || typed.Value == nil {
				continue
			}
			at := spanOf(pkg, e)
			if known := common[at]; known == nil {
				common[at] = typed.Value
			} else if text, other := typed.Value.ExactString(), known.ExactString(); text != other {
				if varies[at] = true; len(text) < len(other) || len(text) == len(other) && text < other {
					common[at] = typed.Value
				}
			}
		}
	}
	return func(f *file, n ast.Node) bool {
		found, isConstant := n.(constantExpr)
		if !isConstant || !varies[spanOf(f.pkg, n)] || f.needsConstant(n) {
			return true
		}
		e := found.Node.(ast.Expr)
		t, isBasic := types.Default(f.TypeOf(e)).(*types.Basic)
		if !isBasic || t.Info()&(types.IsInteger|types.IsBoolean|types.IsString) == 0 {
			return true
		}
		site := Site{Kind: Drastic, Cause: hazard.IntWidth, Subject: f.excerpt(e), Callee: ConstantCallee}
		if t.Info()&types.IsString != 0 || slices.ContainsFunc(slices.Collect(ast.Preorder(e)), f.isText) {
			site.Cause = hazard.Environment
		}
		f.Open(e.Pos(), fmt.Sprintf("%s%d, ", f.spy("Constant["+t.Name()+"]"), f.add(e.Pos(), site)))
		f.Close(e.End(), ", "+common[spanOf(f.pkg, n)].ExactString()+")")
		return true
	}
}

// ConstantCallee is the Callee of a site that Constants has made.
const ConstantCallee = "a constant"

func (f *file) isText(n ast.Node) bool {
	e, ok := n.(ast.Expr)
	return ok && f.Types[e].Value != nil && f.Types[e].Value.Kind() == constant.String
}

// needsConstant reports whether an expression may be where the language allows nothing else.
func (f *file) needsConstant(e ast.Node) bool {
	if pair, ok := f.parent().(*ast.KeyValueExpr); ok && e.End() <= pair.Colon {
		return true
	}
	return slices.ContainsFunc(f.ancestors, func(n ast.Node) bool {
		decl, isDecl := n.(*ast.GenDecl)
		_, isLength := n.(*ast.ArrayType)
		return isLength || isDecl && decl.Tok == token.CONST
	})
}
