package rewrite

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/edit"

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
				if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil && !edit.IsLowLevel(decl) {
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
