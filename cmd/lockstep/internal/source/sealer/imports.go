package sealer

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// imported returns the name under which generated code imports a package. No name of the user's can hide it.
func (f *file) imported(path string) string {
	if f.imports[path] == "" {
		f.imports[path] = fmt.Sprintf("lockstepImport%d_", len(f.imports))
	}
	return f.imports[path]
}

// replace puts text in place of an expression that has no other changes.
func (f *file) replace(e ast.Expr, text string) {
	f.Replace(e.Pos(), e.End(), text)
	for n := range ast.Preorder(e) {
		if id, ok := n.(*ast.Ident); ok {
			f.dropped[id] = true
		}
	}
}

// writeImports adds the new imports, and blanks those that have lost their last use.
func (f *file) writeImports() {
	isUsed, isQualified := map[types.Object]bool{}, map[*ast.Ident]bool{}
	isUsedBare := map[*types.Package]bool{}
	for n := range ast.Preorder(f.syntax) {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			isQualified[selector.Sel] = true
		} else if id, ok := n.(*ast.Ident); ok && !f.dropped[id] && !isQualified[id] && f.Info.Uses[id] != nil {
			object := f.Info.Uses[id]
			isUsed[object] = true
			isUsedBare[object.Pkg()] = isUsedBare[object.Pkg()] || isPackageLevel(object)
		}
	}
	for _, spec := range f.syntax.Imports {
		switch name := f.Info.PkgNameOf(spec); {
		case name == nil, name.Name() == "_", isUsed[name], name.Name() == "." && isUsedBare[name.Imported()]:
		case spec.Name == nil:
			f.Open(spec.Path.Pos(), "_ ")
		default:
			f.Replace(spec.Name.Pos(), spec.Name.End(), "_")
		}
	}
	// An attempt that was given up may have asked for a package that nothing uses.
	text := string(f.ApplyUnnamed()) + strings.Join(slices.Concat(f.registrations, f.declarations), " ")
	for _, path := range slices.Sorted(maps.Keys(f.imports)) {
		if strings.Contains(text, f.imports[path]+".") {
			f.Import(f.imports[path], path)
		}
	}
}

func isPackageLevel(object types.Object) bool {
	return object.Pkg() != nil && object.Parent() == object.Pkg().Scope()
}
