package cover

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/edit"
)

// The functions of package tally that stand for an operator on numbers.
var numberTests = map[token.Token]string{
	token.EQL: "Equal", token.NEQ: "Equal", token.LSS: "Less", token.LEQ: "AtMost", token.GTR: "Greater", token.GEQ: "AtLeast",
}

const maxParts = 64

// noteComparison has package tally make a comparison, if the node is one that it can measure.
func (t *Tally) noteComparison(file *edit.File, info *types.Info, n ast.Node) bool {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		name, sites := testFor(info, n)
		if name == "" {
			return false
		}
		// A comparison gives an untyped result, which a named type takes. 0 == 0 is true even where that name is another's.
		test := "=="
		if n.Op == token.NEQ {
			test = "!="
		}
		file.Open(n.Pos(), fmt.Sprintf("(%s.%s(%d, ", tallyName, name, t.newSites(sites)))
		file.Replace(n.OpPos, n.OpPos+token.Pos(len(n.Op.String())), ",")
		file.Close(n.End(), ") "+test+" (0 == 0))")
		return true
	case *ast.CallExpr:
		return t.noteCall(file, info, n)
	}
	return false
}

func (t *Tally) newSites(n int) (first int) {
	t.Comparisons += n
	return t.Comparisons - n
}

func testFor(info *types.Info, e *ast.BinaryExpr) (name string, sites int) {
	result, a, b := info.Types[e], info.TypeOf(e.X), info.TypeOf(e.Y)
	if numberTests[e.Op] == "" || result.Value != nil || !types.Identical(a, b) || !isTyped(info, e) {
		return "", 0
	}
	isEquality := e.Op == token.EQL || e.Op == token.NEQ
	if _, isGeneric := types.Unalias(a).(*types.TypeParam); isGeneric {
		return numberTests[e.Op] + "Any", 2
	}
	switch under := a.Underlying().(type) {
	case *types.Basic:
		if under.Info()&(types.IsInteger|types.IsFloat) != 0 {
			return numberTests[e.Op], 1
		} else if under.Info()&types.IsString != 0 && isEquality {
			return "EqualTexts", 2
		}
	case *types.Array:
		if _, isBasic := under.Elem().Underlying().(*types.Basic); isBasic && under.Len() <= maxParts {
			return "EqualArrays", 2
		}
	case *types.Struct:
		for field := range under.Fields() {
			if basic, ok := field.Type().Underlying().(*types.Basic); !ok || basic.Info()&types.IsInteger == 0 || field.Name() == "_" {
				return "", 0
			}
		}
		return "EqualPoints", 1
	}
	return "", 0
}

// isTyped is false where both operands would take their type from the comparison, as in 1<<n == 8.
func isTyped(info *types.Info, e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		return isTyped(info, e.X) || e.Op != token.SHL && e.Op != token.SHR && isTyped(info, e.Y)
	case *ast.UnaryExpr:
		return isTyped(info, e.X)
	}
	return info.Types[e].Value == nil
}

func (t *Tally) noteCall(file *edit.File, info *types.Info, call *ast.CallExpr) bool {
	callee := typeutil.StaticCallee(info, call)
	if callee == nil || len(call.Args) != 2 {
		return false
	}
	switch callee.FullName() {
	case "strings.HasPrefix", "strings.HasSuffix", "strings.Contains", "strings.EqualFold":
		file.Open(call.Pos(), fmt.Sprintf("%s.Texts(%d, ", tallyName, t.newSites(2)))
	case "bytes.Equal", "slices.Equal":
		a, b := info.TypeOf(call.Args[0]), info.TypeOf(call.Args[1])
		if list, ok := a.Underlying().(*types.Slice); !ok || !types.Identical(a, b) || types.IsInterface(list.Elem()) || callee.Pkg().Name() == "bytes" && list != types.Unalias(a) {
			return false
		}
		file.Open(call.Pos(), fmt.Sprintf("%s.Slices(%d, ", tallyName, t.newSites(2)))
	default:
		return false
	}
	file.Replace(call.Lparen, call.Lparen+1, ", ")
	return true
}
