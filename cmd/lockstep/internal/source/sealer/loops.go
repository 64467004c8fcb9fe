package sealer

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/lockstep/lockstep/internal/hazard"
)

// mapOf returns the map type that t is, or that all of a type parameter's types are.
func mapOf(t types.Type) *types.Map {
	for _, term := range termsOf(t) {
		m, _ := term.(*types.Map)
		return m
	}
	return nil
}

// termsOf returns the underlying type of t, or of each type that a type parameter lists.
func termsOf(t types.Type) (terms []types.Type) {
	switch t := t.Underlying().(type) {
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			if terms = termsOf(embedded); terms != nil {
				break
			}
		}
	case *types.Union:
		for term := range t.Terms() {
			terms = append(terms, termsOf(term.Type())...)
		}
	default:
		terms = []types.Type{t}
	}
	return terms
}

// canOrder reports whether keys of a type can differ in more than an address.
func canOrder(key types.Type) bool {
	switch key := key.Underlying().(type) {
	case *types.Pointer, *types.Chan:
		return false
	case *types.Basic:
		return key.Kind() != types.UnsafePointer
	}
	return true
}

// orderLoop writes a three-clause loop, whose variables are shared or fresh just as the range's were.
func (f *file) orderLoop(c inspector.Cursor) bool {
	loop := c.Node().(*ast.RangeStmt)
	m := mapOf(f.Info.TypeOf(loop.X))
	if m == nil || !canOrder(m.Key()) || f.commutes(loop) && !f.matters(loop.Pos(), hazard.MapOrder) {
		return false
	}
	names, pointers := []string{"_", "_"}, []string{"nil", "nil"}
	var targets, sources []string
	for i, e := range []ast.Expr{loop.Key, loop.Value} {
		if id, isName := e.(*ast.Ident); e == nil || isName && id.Name == "_" {
			continue
		}
		if names[i] = f.Text(e); loop.Tok == token.ASSIGN {
			mark := f.Mark()
			f.visit(c.Child(e))
			names[i] = fmt.Sprintf("lockstepEntry%d_", i)
			targets, sources = append(targets, f.Cut(e, mark)), append(sources, names[i])
		}
		pointers[i] = "&" + names[i]
	}
	f.Replace(loop.For, loop.X.Pos(), fmt.Sprintf("for lockstepLoop_, %s := %s(%s, ", strings.Join(names, ", "), f.sealed("Range"), f.placeOfLoop(loop.Pos())))
	f.Close(loop.X.End(), fmt.Sprintf("); lockstepLoop_.Next(%s);", strings.Join(pointers, ", ")))
	if len(targets) > 0 {
		f.Open(loop.Body.Lbrace+1, strings.Join(targets, ", ")+" = "+strings.Join(sources, ", ")+";")
	}
	f.note(loop.Pos(), hazard.MapOrder, "the loop over %s %s", types.ExprString(loop.X), reasons[hazard.MapOrder])
	f.visit(c.ChildAt(edge.RangeStmt_X, -1))
	f.visit(c.ChildAt(edge.RangeStmt_Body, -1))
	return true
}

// placeOfLoop returns a literal that tells package sealed where a loop is, if its order is known to matter.
func (f *file) placeOfLoop(pos token.Pos) string {
	if !f.matters(pos, hazard.MapOrder) {
		return `""`
	}
	return strconv.Quote(fmt.Sprintf("%s:%d", path.Join(f.Types.Path(), filepath.Base(f.Path)), f.position(pos).Line))
}

// commutes recognises the loops that only clear, copy or count. It is not worth being clever, since a mistake would be a desync.
func (f *file) commutes(loop *ast.RangeStmt) bool {
	if len(loop.Body.List) != 1 || loop.Tok == token.ASSIGN {
		return false
	}
	is := func(e, variable ast.Expr) bool {
		id, _ := e.(*ast.Ident)
		declared, _ := variable.(*ast.Ident)
		return f.Info.Uses[id] != nil && f.Info.Uses[id] == f.Info.Defs[declared]
	}
	isOuterName := func(e ast.Expr) bool {
		id, _ := e.(*ast.Ident)
		return f.Info.Uses[id] != nil && !contains(loop, f.Info.Uses[id].Pos())
	}
	isCount := func(e ast.Expr) bool { return isOuterName(e) && f.isAll(e, types.IsInteger) }
	switch s := loop.Body.List[0].(type) {
	case *ast.ExprStmt:
		call, _ := s.X.(*ast.CallExpr)
		return call != nil && f.Info.Types[call.Fun].IsBuiltin() && lastName(call.Fun) == "delete" && len(call.Args) == 2 && is(call.Args[1], loop.Key) &&
			types.ExprString(call.Args[0]) == types.ExprString(loop.X) && !strings.Contains(types.ExprString(loop.X), "(")
	case *ast.IncDecStmt:
		return isCount(s.X)
	case *ast.AssignStmt:
		if entry, ok := s.Lhs[0].(*ast.IndexExpr); ok && s.Tok == token.ASSIGN && len(s.Lhs) == 1 {
			return isOuterName(entry.X) && is(entry.Index, loop.Key) && is(s.Rhs[0], loop.Value)
		}
		return s.Tok == token.ADD_ASSIGN && isCount(s.Lhs[0]) && is(s.Rhs[0], loop.Value)
	}
	return false
}

// needsOrder is false for a call of package maps whose result is sorted at once, or whose keys have no order.
func (f *file) needsOrder(r reference, call *ast.CallExpr) bool {
	if r.instance.Type == nil || call == nil {
		return true
	}
	if m := mapOf(r.instance.TypeArgs.At(0)); m == nil || !canOrder(m.Key()) {
		return false
	}
	outer, isArgument := r.Parent().Parent().Node().(*ast.CallExpr)
	return !isArgument || r.function.Name() != "Keys" || typeutil.StaticCallee(f.Info, outer) == nil || typeutil.StaticCallee(f.Info, outer).FullName() != "slices.Sorted"
}
