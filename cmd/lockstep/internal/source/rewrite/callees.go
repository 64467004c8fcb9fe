package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/lockstep/lockstep/internal/harness/report"
)

// callee is what a call runs.
type callee uint8

const (
	conversion callee = iota
	builtin
	rewritten
	dynamic // a function value, or a method of one of the game's interfaces
	library // Lockstep's own code, which gives the same for the same
	outside // the standard library, assembly or cgo
)

// bodies knows which functions are rewritten.
type bodies struct {
	packages  map[string]bool
	functions map[string]bool
}

func bodiesIn(pkgs []*packages.Package) bodies {
	b := bodies{map[string]bool{}, map[string]bool{}}
	for _, pkg := range pkgs {
		b.packages[pkg.PkgPath] = true
		for _, syntax := range pkg.Syntax {
			if !slices.Contains(pkg.GoFiles, pkg.Fset.File(syntax.FileStart).Name()) {
				continue
			}
			for _, decl := range syntax.Decls {
				if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil && !isLowLevel(decl) {
					b.functions[pkg.TypesInfo.Defs[decl.Name].(*types.Func).FullName()] = true
				}
			}
		}
	}
	return b
}

func (f *file) calleeOf(call *ast.CallExpr) callee {
	function, isFunction := typeutil.Callee(f.Info, call).(*types.Func)
	switch typed := f.Types[call.Fun]; {
	case typed.IsType():
		return conversion
	case typed.IsBuiltin():
		return builtin
	case !isFunction || function.Pkg() == nil:
		return dynamic
	case f.values.functions[function.Origin().FullName()]:
		return rewritten
	}
	path, receiver := function.Pkg().Path(), function.Signature().Recv()
	switch {
	case f.values.packages[path] && receiver != nil && types.IsInterface(receiver.Type()):
		return dynamic
	case !f.values.packages[path] && (path == report.Module || strings.HasPrefix(path, report.Module+"/")):
		return library
	}
	return outside
}

// takesAddress reports whether calling a method takes the address of its operand.
func (f *file) takesAddress(method *ast.SelectorExpr) bool {
	function, ok := f.Selections[method].Obj().(*types.Func)
	if !ok || f.Selections[method].Kind() != types.MethodVal {
		return false
	}
	_, wantsPointer := function.Signature().Recv().Type().(*types.Pointer)
	_, hasPointer := f.TypeOf(method.X).Underlying().(*types.Pointer)
	return wantsPointer && !hasPointer
}

// mayChange reports whether a node is a call or a receive that could change what an earlier operand reads.
func (f *file) mayChange(n ast.Node) bool {
	if receive, ok := n.(*ast.UnaryExpr); ok {
		return receive.Op == token.ARROW
	}
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return false
	}
	switch f.calleeOf(call) {
	case conversion:
		return false
	case builtin:
		return slices.Contains([]string{"append", "copy"}, f.Text(call.Fun))
	case library, outside:
		method, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
		return f.Selections[method] != nil && (f.takesAddress(method) || holdsReference(f.TypeOf(method.X))) ||
			slices.ContainsFunc(call.Args, func(e ast.Expr) bool { return holdsReference(f.TypeOf(e)) })
	}
	return true
}

// keepsOrder reports whether an expression can become a call's argument and still read what it did.
// The compiler makes a statement's calls first and its reads afterwards, and programs rely on that.
func (f *file) keepsOrder(e ast.Expr) bool {
	if !f.readsSharedMemory(e) {
		return true
	}
	for _, n := range slices.Backward(f.ancestors) {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			if n.Op == token.LAND || n.Op == token.LOR {
				continue // its right side is evaluated after all of its left
			}
		case *ast.ValueSpec, *ast.AssignStmt, *ast.ReturnStmt, *ast.SendStmt:
			return !f.changesAfter(e, n)
		case ast.Stmt:
			return true
		}
		if f.changesAfter(e, n) {
			return false
		}
		if call, ok := n.(*ast.CallExpr); ok && f.calleeOf(call) > builtin {
			return true
		}
	}
	return true
}

// changesAfter looks at the children of n that come after e.
func (f *file) changesAfter(e ast.Expr, n ast.Node) (found bool) {
	ast.Inspect(n, func(child ast.Node) bool {
		if child == nil || child == n {
			return true
		}
		_, isLiteral := child.(*ast.FuncLit)
		if found || isLiteral || child.Pos() < e.End() {
			return false
		}
		found = f.mayChange(child)
		return true
	})
	return found
}

// readsSharedMemory reports whether an expression, outside its own calls, reads what a call could write.
func (f *file) readsSharedMemory(e ast.Expr) (found bool) {
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.CallExpr:
			return f.calleeOf(n) <= builtin
		case *ast.IndexExpr, *ast.StarExpr:
			found = true
		case *ast.Ident:
			v, ok := f.Uses[n].(*types.Var)
			found = found || ok && (v.IsField() || v.Kind() == types.PackageVar || f.values.captured[v] || f.values.addressed[v])
		}
		return !found
	})
	return found
}
