// Package separate says how to part a game's rules from an import, such as a graphics engine, that a target cannot have.
package separate

import (
	"context"
	"fmt"
	"go/ast"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/reach"
)

// Advice returns what to move where, or "" if no downloaded package is to blame for a build that failed.
func Advice(ctx context.Context, w *build.Workspace, failed build.Variant) string {
	pkgs, err := w.Sources(ctx, nil)
	if err != nil {
		return ""
	}
	var own []*packages.Package
	downloaded := map[string]bool{}
	for _, pkg := range pkgs {
		if downloaded[pkg.PkgPath] = w.InModuleCache(pkg.Dir); !downloaded[pkg.PkgPath] {
			own = append(own, pkg)
		}
	}
	var obstacles, importers []string
	for _, pkg := range own {
		for _, imported := range pkg.Types.Imports() {
			if path := imported.Path(); downloaded[path] && (slices.Contains(obstacles, path) || !w.Portable(ctx, failed, path)) {
				obstacles, importers = append(obstacles, path), append(importers, pkg.PkgPath)
			}
		}
	}
	if obstacles == nil {
		return ""
	}
	rules, ties := survey(own, w.Game, obstacles, importers)
	advice := fmt.Sprintf("%s imports %s, which cannot be built or run for this target here.\n  Move these to a package that does not import it, and check that one: %s.",
		importers[0], slices.Min(obstacles), list(rules))
	if ties != nil {
		advice += fmt.Sprintf("\n  First take it out of them, and let the drawing code keep it in a table of its own: %s.", list(ties))
	}
	return advice
}

// survey returns the declarations that the game's hooks need from the importers, and where those use an obstacle.
func survey(own []*packages.Package, game build.Game, obstacles, importers []string) (rules, ties []string) {
	parts := reach.From(own, game, slices.Concat(reach.Simulation, reach.Presentation))
	specs := map[types.Object]reach.Part{}
	for _, pkg := range own {
		for _, file := range pkg.Syntax {
			for n := range ast.Preorder(file) {
				if spec, ok := n.(*ast.TypeSpec); ok && pkg.TypesInfo.Defs[spec.Name].Parent() == pkg.Types.Scope() {
					specs[pkg.TypesInfo.Defs[spec.Name]] = reach.Part{Package: pkg, Node: spec, Name: spec.Name.Name}
				}
			}
		}
	}
	for i := 0; i < len(parts); i++ {
		part := parts[i]
		if slices.Contains(importers, part.Package.PkgPath) {
			rules = append(rules, part.Name)
		}
		for n := range ast.Preorder(part.Node) {
			id, _ := n.(*ast.Ident)
			object := part.Package.TypesInfo.Uses[id]
			if spec, isType := specs[object]; isType {
				parts = append(parts, spec)
				delete(specs, object)
			}
			if name, ok := object.(*types.PkgName); ok && slices.Contains(obstacles, name.Imported().Path()) {
				at := part.Package.Fset.Position(id.Pos())
				ties = append(ties, fmt.Sprintf("%s at %s:%d", part.Name, filepath.Base(at.Filename), at.Line))
			}
		}
	}
	return rules, slices.Compact(ties)
}

const maxListed = 30

func list(names []string) string {
	if len(names) > maxListed {
		names = append(names[:maxListed:maxListed], fmt.Sprintf("and %d more", len(names)-maxListed))
	}
	return strings.Join(names, ", ")
}
