package rewrite

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/report"
)

// standardName returns a name such as "time.Now" or "sync.Map.Range" for a reference to a function or variable.
func (f *file) standardName(e ast.Expr) string {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		if selection := f.Selections[selector]; selection != nil && selection.Kind() != types.MethodVal {
			return ""
		}
		e = selector.Sel
	}
	id, _ := e.(*ast.Ident)
	object := f.Uses[id]
	if object == nil || object.Pkg() == nil {
		return ""
	}
	if function, ok := object.(*types.Func); ok {
		return strings.NewReplacer("(", "", ")", "", "*", "").Replace(function.FullName())
	}
	if object.Parent() != object.Pkg().Scope() {
		return ""
	}
	return object.Pkg().Path() + "." + object.Name()
}

func (f *file) standardUse(e ast.Expr) {
	name := f.standardName(e)
	known, listed := standard[name]
	call := f.callOf(e)
	if !listed || strings.HasPrefix(name, "fmt.") && !f.printsAddress(call) {
		return
	}
	site := Site{Kind: known.kind, Cause: known.cause, Subject: f.excerpt(e), Callee: name}
	switch {
	case variableStandIns[name] != "":
		if !f.isWrittenTo(e) {
			f.wrap(e, fmt.Sprintf("%s%d, ", f.spy(variableStandIns[name]), f.add(e.Pos(), site)))
		}
	case known.standIn == "":
		f.wrap(e, fmt.Sprintf("%s%d, %q, ", f.spy("Func"), f.add(e.Pos(), site), name))
	case call != nil && !f.spreadsResults(call):
		if known.cause != report.GlobalRand {
			site.Subject = f.excerpt(call.Args[0])
		}
		f.Replace(e.Pos(), e.End(), strings.TrimSuffix(f.spy(known.standIn), "("))
		f.Close(call.Lparen+1, fmt.Sprintf("%d, ", f.add(e.Pos(), site)))
		f.Append(fmt.Sprintf("var _ = %s%s", f.Text(e), known.instance)) // the import may have no other use
	}
}

// callOf returns the call of the present expression, with or without type arguments.
func (f *file) callOf(e ast.Expr) *ast.CallExpr {
	for _, n := range slices.Backward(f.ancestors) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if e.End() <= n.Lparen {
				return n
			}
		case *ast.ParenExpr, *ast.IndexExpr, *ast.IndexListExpr:
			continue
		}
		break
	}
	return nil
}

// methodCall is for the standard methods that are pinned by way of their receivers.
func (f *file) methodCall(call *ast.CallExpr) {
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || f.Selections[method] == nil || len(f.Selections[method].Index()) > 1 {
		return
	}
	address := "&"
	if _, isPointer := f.TypeOf(method.X).Underlying().(*types.Pointer); isPointer {
		address = ""
	}
	switch name := f.standardName(method); name {
	case "reflect.MapIter.Next":
		f.Open(method.Pos(), f.spy("Advance")+address)
		f.Replace(method.X.End(), call.Rparen, "")
	case "sync.Pool.Get":
		site := Site{Cause: report.GlobalVar, Subject: f.excerpt(method), Callee: name}
		if names := namesOnTheWay(method.X); len(names) > 0 && !isPackageVariable(f.Uses[names[len(names)-1]]) && !isPackageVariable(f.Uses[names[0]]) {
			site.Cause = report.UnsavedState
		}
		f.wrap(method.X, fmt.Sprintf("%s%d, %s", f.spy("Emptied"), f.add(call.Pos(), site), address))
	}
}

func isPackageVariable(object types.Object) bool {
	v, ok := object.(*types.Var)
	return ok && v.Kind() == types.PackageVar
}

func (f *file) spreadsResults(call *ast.CallExpr) bool {
	_, isTuple := f.TypeOf(call.Args[0]).(*types.Tuple)
	return isTuple
}

func (f *file) printsAddress(call *ast.CallExpr) bool {
	if call == nil || len(call.Args) == 0 {
		return false
	}
	return slices.ContainsFunc(call.Args, func(argument ast.Expr) bool {
		if f.isText(argument) {
			return pointerVerb.MatchString(constant.StringVal(f.Types[argument].Value))
		}
		return holdsPointer(f.TypeOf(argument), 0)
	})
}

var pointerVerb = regexp.MustCompile(`%[-+# 0-9]*p`)

func holdsPointer(t types.Type, depth int) bool {
	switch t := t.Underlying().(type) {
	case *types.Pointer, *types.Chan:
		return true
	case interface{ Elem() types.Type }:
		return depth < 4 && holdsPointer(t.Elem(), depth+1)
	case *types.Struct:
		return depth < 4 && slices.ContainsFunc(slices.Collect(t.Fields()), func(v *types.Var) bool { return holdsPointer(v.Type(), depth+1) })
	}
	return false
}

func (f *file) isWrittenTo(e ast.Expr) bool {
	switch parent := f.parent().(type) {
	case *ast.AssignStmt:
		return slices.Contains(parent.Lhs, e)
	case *ast.UnaryExpr:
		return parent.Op == token.AND
	}
	return false
}
