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

	"github.com/lockstep/lockstep/internal/hazard"
)

var typeArguments = regexp.MustCompile(`\[.*\]`)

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
		return strings.NewReplacer("(", "", ")", "", "*", "").Replace(typeArguments.ReplaceAllString(function.FullName(), ""))
	}
	if object.Parent() != object.Pkg().Scope() {
		return ""
	}
	return object.Pkg().Path() + "." + object.Name()
}

var kindOfReach = map[hazard.Reach]Kind{hazard.EveryRun: Hazard, hazard.EveryBuild: Arithmetic, hazard.Drastic: Drastic}

// standardUse pins a name from the table of hazards, in the way that its row says.
func (f *file) standardUse(e ast.Expr) {
	name := f.standardName(e)
	row, listed := hazard.Lookup(name)
	call := f.callOf(e)
	if !listed || row.When == hazard.PointerPrinted && !f.printsAddress(call) || f.isWrittenTo(e) {
		return
	}
	site := Site{Kind: kindOfReach[row.Pin.Reach], Cause: row.Cause, Subject: f.excerpt(e), Callee: name}
	short := name[strings.LastIndex(name, ".")+1:]
	switch with := row.Pin.With; row.Pin.How {
	case hazard.Filtered:
		f.wrap(e, fmt.Sprintf("%s%d, ", f.spy(with), f.add(e.Pos(), site)))
	case hazard.Answered:
		f.wrap(e, fmt.Sprintf("%s%d, %s.%s, %q, ", f.spy("Func"), f.add(e.Pos(), site), spyName, with, short))
	case hazard.Twinned:
		f.usesDmath = true
		f.wrap(e, fmt.Sprintf("%s%d, %s.%s, ", f.spy("Twin"), f.add(e.Pos(), site), dmathName, short))
	case hazard.Replaced:
		if call == nil || f.spreadsResults(call) {
			return
		}
		if row.When != hazard.Always {
			site.Subject = f.excerpt(call.Args[0])
		}
		f.Replace(e.Pos(), e.End(), strings.TrimSuffix(f.spy(with), "("))
		f.Close(call.Lparen+1, fmt.Sprintf("%d, ", f.add(e.Pos(), site)))
		f.Append(fmt.Sprintf("var _ = %s%s", f.Text(e), row.Pin.Instance)) // the import may have no other use
	case hazard.Received:
		f.pinReceiver(e, with, site)
	default:
		// A generic function is no value until it is instantiated, and a site for a goroutine is its statement.
		if row.Cause != hazard.Goroutine && !f.isGeneric(e) {
			site.Kind = Unpinnable
			f.wrap(e, fmt.Sprintf("%s%d, ", f.spy("Noted"), f.add(e.Pos(), site)))
		}
	}
}

func (f *file) isGeneric(e ast.Expr) bool {
	id, _ := e.(*ast.Ident)
	if selector, ok := e.(*ast.SelectorExpr); ok {
		id = selector.Sel
	}
	return f.Instances[id].Type != nil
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

// addressPrefix returns what makes a pointer of a method's receiver. ok is false for a method of an embedded field.
func (f *file) addressPrefix(e ast.Expr) (method *ast.SelectorExpr, prefix string, ok bool) {
	if method, ok = e.(*ast.SelectorExpr); !ok || f.Selections[method] == nil || len(f.Selections[method].Index()) > 1 {
		return nil, "", false
	}
	if _, isPointer := f.TypeOf(method.X).Underlying().(*types.Pointer); isPointer {
		return method, "", true
	}
	return method, "&", true
}

func (f *file) pinReceiver(e ast.Expr, with string, site Site) {
	method, prefix, ok := f.addressPrefix(e)
	if !ok {
		return
	}
	if names := namesOnTheWay(method.X); len(names) > 0 && !isPackageVariable(f.Uses[names[len(names)-1]]) && !isPackageVariable(f.Uses[names[0]]) {
		site.Cause = hazard.UnsavedState
	}
	f.wrap(method.X, fmt.Sprintf("%s%d, %s", f.spy(with), f.add(e.Pos(), site), prefix))
}

// mapIteration advances an iterator in the order that a pinned reflect.Value.MapRange has chosen.
func (f *file) mapIteration(call *ast.CallExpr) {
	if method, prefix, ok := f.addressPrefix(call.Fun); ok && f.standardName(method) == "reflect.MapIter.Next" {
		f.Open(method.Pos(), f.spy("Advance")+prefix)
		f.Replace(method.X.End(), call.Rparen, "")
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

// poolPut makes a site of a call of a pool's Put, to tell which one comes too early.
func (f *file) poolPut(call *ast.CallExpr) {
	if method, prefix, ok := f.addressPrefix(call.Fun); ok && f.standardName(method) == "sync.Pool.Put" {
		site := f.add(call.Pos(), Site{Kind: Put, Subject: f.excerpt(method.X), Callee: "sync.Pool.Put"})
		f.wrap(method.X, fmt.Sprintf("%s%d, %s", f.spy("Discarding"), site, prefix))
	}
}
