package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/seal"
	"github.com/lockstep/lockstep/internal/vet"

	"github.com/lockstep/lockstep/internal/hazard"
)

// Variables makes a site of each package variable that the simulation uses.
func Variables(simulation *Uses) Pass {
	return func(f *file, n ast.Node) bool {
		spec, ok := n.(*ast.ValueSpec)
		for i := 0; ok && i < len(spec.Names); i++ {
			v, isVariable := f.Defs[spec.Names[i]].(*types.Var)
			if !isVariable || v.Kind() != types.PackageVar || v.Name() == "_" || vet.IsGame(v.Type()) {
				continue
			}
			if site, weight := simulation.of(f, v); weight > 0 {
				site.Kind, site.Cause, site.Subject = Variable, hazard.GlobalVar, v.Name()
				site.Package, site.ReadOnly = f.pkg.PkgPath, weight&weightOfUse != 0
				f.Append(fmt.Sprintf("func init() { %s%d, %q, &%[3]s) }", f.spy("Global"), f.add(token.NoPos, site), v.Name()))
			}
		}
		return true
	}
}

// Closures makes a site of each closure and method value that may outlive the call which makes it.
func Closures(f *file, n ast.Node) bool {
	e, _ := n.(ast.Expr)
	if call, ok := f.parent().(*ast.CallExpr); e == nil || ok && (ast.Unparen(call.Fun) == e || isShortLived(f.standardName(call.Fun))) {
		return true
	}
	if _, isReturned := f.parent().(*ast.ReturnStmt); isReturned && f.function() == seal.BindMethod { // its captures are state, and its layout is fixed
		return true
	}
	var names []string
	site := Site{Kind: Closure, Cause: hazard.UnsavedState}
	at := n.Pos()
	switch n := n.(type) {
	case *ast.FuncLit:
		var culprit *ast.Ident
		if names, culprit = f.captured(n); culprit != nil {
			site.Subject, at = culprit.Name, culprit.Pos()
		}
	case *ast.SelectorExpr:
		if selection := f.Selections[n]; selection == nil || selection.Kind() != types.MethodVal {
			break
		}
		if site.Subject = f.excerpt(n.X); isName(n.X) {
			names = []string{f.Text(n.X)}
		} else if _, isPointer := f.TypeOf(n.X).Underlying().(*types.Pointer); isPointer {
			f.wrap(n.X, fmt.Sprintf("%s%d, ", f.spy("Receiver"), f.add(at, site)))
		}
	}
	if len(names) > 0 {
		f.Open(n.Pos(), fmt.Sprintf("%s%d, ", f.spy("Capture"), f.add(at, site)))
		f.Close(n.End(), ", &"+strings.Join(names, ", &")+")")
	}
	return true
}

func isShortLived(callee string) bool {
	return strings.HasPrefix(callee, "sort.") || strings.HasPrefix(callee, "slices.") || strings.HasPrefix(callee, "sync.")
}

// captured returns the variables that a closure captures, and the first write to one, or else the first use.
func (f *file) captured(closure *ast.FuncLit) (names []string, culprit *ast.Ident) {
	isCaptured := func(id *ast.Ident) bool {
		v, ok := f.Uses[id].(*types.Var)
		return ok && !v.IsField() && v.Kind() != types.PackageVar && (v.Pos() < closure.Pos() || v.Pos() >= closure.End())
	}
	best := -1
	consider := func(id *ast.Ident, score int) {
		if isCaptured(id) && score > best {
			culprit, best = id, score
		}
	}
	for n := range ast.Preorder(closure.Body) {
		for _, target := range targetsOf(n) {
			// A write through a captured pointer may well be a write to the state.
			if way := namesOnTheWay(target); isName(target) {
				consider(way[0], 3)
			} else if len(way) > 0 {
				consider(way[len(way)-1], 1)
			}
		}
		if id, ok := n.(*ast.Ident); ok && isCaptured(id) && !slices.Contains(names, id.Name) {
			names = append(names, id.Name)
			consider(id, 0)
		}
	}
	return names, culprit
}

// Queues makes a site of each send to, and receive from, a channel in a field.
func Queues(f *file, n ast.Node) bool {
	var channel ast.Expr
	switch n := n.(type) {
	case *ast.SendStmt:
		channel = n.Chan
	case *ast.UnaryExpr:
		if n.Op == token.ARROW {
			channel = n.X
		}
	}
	if field, ok := channel.(*ast.SelectorExpr); ok && f.Selections[field] != nil {
		if t, ok := core(f.TypeOf(field)).(*types.Chan); ok && t.Dir() == types.SendRecv {
			f.wrap(field, fmt.Sprintf("%s%d, ", f.spy("Queue"), f.add(n.Pos(), Site{Kind: Queue, Cause: hazard.UnsavedState, Subject: f.excerpt(field)})))
		}
	}
	return true
}
