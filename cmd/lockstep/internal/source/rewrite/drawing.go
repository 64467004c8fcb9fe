package rewrite

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/hazard"
)

// DrawWrites makes a site of each write, by the presentation, to something that the simulation uses.
func DrawWrites(simulation, presentation *Uses) Pass {
	return func(f *file, n ast.Node) bool {
		isShared := func(e ast.Expr) bool {
			return slices.ContainsFunc(namesOnTheWay(e), func(id *ast.Ident) bool {
				if f.Uses[id] == nil {
					return false
				}
				_, weight := simulation.of(f, f.Uses[id])
				return weight > 0
			})
		}
		site := func(target ast.Expr) int {
			return f.add(n.Pos(), Site{Kind: DrawWrite, Cause: hazard.Presentation, Subject: f.excerpt(target)})
		}
		var targets []ast.Expr
		switch n := n.(type) {
		case *ast.CallExpr:
			if generator := f.generatorOf(n); generator != nil && presentation.nodes[n] && isShared(generator) {
				f.wrap(generator, fmt.Sprintf("%s%d, ", f.spy("Spare"), site(generator)))
			}
		case *ast.ExprStmt:
			if call, ok := n.X.(*ast.CallExpr); ok && presentation.nodes[call] && f.inList(n) {
				targets = f.changedBy(call)
			}
		case ast.Stmt:
			if presentation.nodes[n] && f.inList(n) {
				targets = targetsOf(n)
			}
		}
		if i := slices.IndexFunc(targets, isShared); i >= 0 {
			f.Open(n.Pos(), fmt.Sprintf("if !%s%d, %t) { ", f.spy("MutedWrite"), site(targets[i]), f.isInPackageVariable(targets[i])))
			f.Close(n.End(), " }")
		}
		return true
	}
}

func (f *file) isInPackageVariable(target ast.Expr) bool {
	return slices.ContainsFunc(namesOnTheWay(target), func(id *ast.Ident) bool {
		v, ok := f.Uses[id].(*types.Var)
		return ok && v.Kind() == types.PackageVar
	})
}

// generatorOf returns the *rand.Rand whose method a call is to, if it is to one.
func (f *file) generatorOf(call *ast.CallExpr) ast.Expr {
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && f.Selections[method] != nil {
		if name := types.TypeString(f.TypeOf(method.X), nil); name == "*math/rand.Rand" || name == "*math/rand/v2.Rand" {
			return method.X
		}
	}
	return nil
}

// changedBy returns what a call writes to, for the built-in and standard functions that are called for that alone.
func (f *file) changedBy(call *ast.CallExpr) []ast.Expr {
	name := f.standardName(call.Fun)
	if id, ok := call.Fun.(*ast.Ident); ok && f.Types[id].IsBuiltin() {
		name = id.Name
	}
	hasPrefix := func(prefixes string) bool {
		return slices.ContainsFunc(strings.Fields(prefixes), func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
	method, _ := call.Fun.(*ast.SelectorExpr)
	switch {
	case f.Selections[method] != nil && hasPrefix("container/ sync/atomic. sync.Map."):
		return []ast.Expr{method.X}
	case name == "clear" || name == "delete" || name == "copy" || hasPrefix("sort. slices. maps. container/heap."):
		return call.Args[:min(1, len(call.Args))]
	}
	return nil
}
