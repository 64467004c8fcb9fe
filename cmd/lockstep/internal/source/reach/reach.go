// Package reach finds the declarations that a game's hooks can run.
package reach

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// Part is a declaration that some hooks can run.
type Part struct {
	Package *packages.Package
	Node    ast.Node
	Name    string

	scope *scope
}

// scope is which fields of a Game are followed.
type scope struct {
	hooks []report.Hook
	rules bool
}

// reach follows references from some of a game's hooks. It errs towards too much:
// a call through an interface reaches every method of that name that takes and returns as many values.
type reach struct {
	declared map[types.Object][]Part // a variable also has the init functions that mention it
	methods  map[string][]types.Object
	seen     map[types.Object]bool
	parts    []Part
	scope
}

// The hooks of a Game, by what they are for.
var (
	Simulation   = []report.Hook{report.New, report.Step, report.Loaded, report.Restored}
	Presentation = []report.Hook{report.Draw, report.Outcome, report.Bot}
)

// calledByStandardLibrary are the methods of sort.Interface and heap.Interface.
var calledByStandardLibrary = []string{"Len", "Less", "Swap", "Push", "Pop"}

// From returns what the hooks lead to, nearest first.
func From(pkgs []*packages.Package, game build.Game, hooks []report.Hook) []Part {
	return from(pkgs, game, scope{hooks, true})
}

// FromHooksAlone leaves out what only the game's Rules lead to, which runs between the hooks.
func FromHooksAlone(pkgs []*packages.Package, game build.Game, hooks []report.Hook) []Part {
	return from(pkgs, game, scope{hooks, false})
}

func from(pkgs []*packages.Package, game build.Game, s scope) []Part {
	r := &reach{declared: map[types.Object][]Part{}, methods: map[string][]types.Object{}, seen: map[types.Object]bool{}, scope: s}
	var variable types.Object
	for _, pkg := range pkgs {
		for _, file := range pkg.Syntax {
			for _, decl := range file.Decls {
				r.index(pkg, decl)
			}
		}
		if pkg.PkgPath == game.Package {
			variable = pkg.Types.Scope().Lookup(game.Variable)
		}
	}
	r.use(variable)
	for i := 0; i < len(r.parts); i++ {
		r.follow(r.parts[i])
	}
	return r.parts
}

func (r *reach) index(pkg *packages.Package, decl ast.Decl) {
	if f, ok := decl.(*ast.FuncDecl); ok {
		object, p := pkg.TypesInfo.Defs[f.Name], Part{pkg, f, f.Name.Name, &r.scope}
		r.declared[object] = []Part{p}
		if f.Recv != nil {
			r.methods[f.Name.Name] = append(r.methods[f.Name.Name], object)
		}
		for node := range ast.Preorder(f) {
			if id, ok := node.(*ast.Ident); ok && f.Recv == nil && f.Name.Name == "init" {
				if v, ok := pkg.TypesInfo.Uses[id].(*types.Var); ok && v.Kind() == types.PackageVar {
					r.declared[v] = append(r.declared[v], p)
				}
			}
		}
		return
	}
	for _, spec := range decl.(*ast.GenDecl).Specs {
		if values, ok := spec.(*ast.ValueSpec); ok {
			for _, name := range values.Names {
				object := pkg.TypesInfo.Defs[name]
				r.declared[object] = append(r.declared[object], Part{pkg, values, name.Name, &r.scope})
			}
		}
	}
}

func (r *reach) use(object types.Object) {
	if f, ok := object.(*types.Func); ok {
		object = f.Origin()
	}
	if r.seen[object] {
		return
	}
	r.seen[object] = true
	for _, p := range r.declared[object] {
		if !slices.Contains(r.parts, p) {
			r.parts = append(r.parts, p)
		}
	}
	switch object := object.(type) {
	case *types.Func:
		if receiver := object.Signature().Recv(); receiver != nil && types.IsInterface(receiver.Type()) {
			for _, method := range r.methods[object.Name()] {
				if sameCounts(object.Signature(), method.(*types.Func).Signature()) {
					r.use(method)
				}
			}
		}
	case *types.TypeName:
		if named, ok := object.Type().(*types.Named); ok {
			for method := range named.Methods() {
				if slices.Contains(calledByStandardLibrary, method.Name()) {
					r.use(method)
				}
			}
		}
	}
}

// sameCounts does not compare types, because either side may be generic.
func sameCounts(a, b *types.Signature) bool {
	return a.Params().Len() == b.Params().Len() && a.Results().Len() == b.Results().Len()
}

func (r *reach) follow(p Part) {
	p.Inspect(func(n ast.Node) {
		if id, ok := n.(*ast.Ident); ok && p.Package.TypesInfo.Uses[id] != nil {
			r.use(p.Package.TypesInfo.Uses[id])
		}
	})
}

// Inspect visits the part, apart from what it gives to a game's other hooks.
func (p Part) Inspect(visit func(ast.Node)) {
	isOtherHook := func(e ast.Expr) bool {
		if selector, ok := e.(*ast.SelectorExpr); ok {
			e = selector.Sel
		}
		id, _ := e.(*ast.Ident)
		field, ok := p.Package.TypesInfo.Uses[id].(*types.Var)
		if !ok || !field.IsField() || field.Pkg().Path() != report.Module {
			return false
		}
		return field.Name() == "Rules" && !p.scope.rules || isFunc(field.Type()) && !slices.Contains(p.scope.hooks, report.Hook(field.Name()))
	}
	ast.Inspect(p.Node, func(n ast.Node) bool {
		switch n := n.(type) {
		case nil:
			return false
		case *ast.KeyValueExpr:
			if isOtherHook(n.Key) {
				return false
			}
		case *ast.AssignStmt:
			if len(n.Lhs) == 1 && isOtherHook(n.Lhs[0]) {
				return false
			}
		}
		visit(n)
		return true
	})
}

func isFunc(t types.Type) bool {
	_, ok := t.(*types.Signature)
	return ok
}

// File returns the file that the part is in.
func (p Part) File() *ast.File {
	i := slices.IndexFunc(p.Package.Syntax, func(f *ast.File) bool { return f.FileStart <= p.Node.Pos() && p.Node.Pos() < f.FileEnd })
	return p.Package.Syntax[i]
}
