package rewrite

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/lockstep/lockstep/internal/hazard"
)

// outsideCall makes a site of a call whose arguments and results can all be seen, and reports whether it is one.
func (f *file) outsideCall(call *ast.CallExpr) bool {
	statement, isStatement := f.ancestors[len(f.ancestors)-1].(*ast.ExprStmt)
	isVoid := f.Types[call].IsVoid()
	if _, isListed := f.owners[statement]; isVoid && (!isStatement || !isListed || !isInList(f.ancestors[len(f.ancestors)-2])) || !isVoid && !f.canWrap(call) {
		return false
	}
	starts, ok := f.argumentsOf(call)
	if !ok {
		return false
	}
	traits := Traits(0)
	if _, branches := f.role(call); branches {
		traits = Branches
	}
	callee := call.Fun
	if generic, ok := callee.(*ast.IndexExpr); ok {
		callee = generic.X
	}
	site := f.addValue(call, call.Lparen, Site{Kind: Call, Callee: f.standardName(callee)}, traits)
	for e, prefix := range starts {
		f.values.arguments[e] = fmt.Sprintf("%s%d, %s", f.spy("Argument"), site, prefix)
	}
	if isVoid {
		f.Close(call.End(), fmt.Sprintf("; %s%d)", f.spy("Returned"), site))
	} else {
		f.wrapValue(call, site, true)
	}
	return true
}

func isInList(parent ast.Node) bool {
	switch parent.(type) {
	case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause:
		return true
	}
	return false
}

// argumentsOf returns the operands of a call that can differ, each with what must come before it.
func (f *file) argumentsOf(call *ast.CallExpr) (prefixes map[ast.Expr]string, ok bool) {
	prefixes = map[ast.Expr]string{}
	if method, isSelector := ast.Unparen(call.Fun).(*ast.SelectorExpr); isSelector && f.Selections[method] != nil {
		name := f.standardName(method)
		row, _ := hazard.Lookup(name)
		switch selection := f.Selections[method]; {
		case selection.Kind() != types.MethodVal, len(selection.Index()) > 1, row.Pin.How == hazard.Received, name == "reflect.MapIter.Next", name == "sync.Pool.Put":
			return nil, false
		case f.takesAddress(method):
			prefixes[method.X] = "&"
		case f.canWrap(method.X):
			prefixes[method.X] = ""
		case f.Types[method.X].Value == nil:
			return nil, false
		}
	}
	for _, e := range call.Args {
		_, isFunction := f.TypeOf(e).Underlying().(*types.Signature)
		_, isTuple := f.TypeOf(e).(*types.Tuple)
		switch {
		case f.Types[e].Value != nil || f.Types[e].IsNil() || isFunction:
		case isTuple || !f.canWrap(e) || f.kind(e) == types.Uintptr || f.readsSharedMemory(e) && f.changesAfter(e, call):
			return nil, false
		default:
			prefixes[e] = ""
		}
	}
	return prefixes, true
}
