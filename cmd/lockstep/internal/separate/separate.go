// Package separate says how to part a game's rules from an import, such as a graphics engine, that a target cannot have.
package separate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/reach"
	"github.com/lockstep/lockstep/internal/vet"
)

// Broken returns the packages that do not compile for the target, and what is wrong with the first.
func Broken(f build.Foreign) (paths []string, problem string) {
	if f.Root == nil {
		return nil, ""
	}
	// Imports come before their importers, whose errors may only follow from theirs.
	for pkg := range packages.Postorder([]*packages.Package{f.Root}) {
		isStandard := pkg.Module == nil && len(pkg.GoFiles) > 0
		if len(pkg.Errors) == 0 || isStandard || leadsTo(pkg, paths) {
			continue
		}
		if paths = append(paths, pkg.PkgPath); problem != "" {
			continue
		}
		first := pkg.Errors[0]
		if problem = fmt.Sprintf("%s: %s: %s", pkg.PkgPath, filepath.Base(first.Pos), first.Msg); len(pkg.GoFiles) == 0 && len(pkg.IgnoredFiles) > 0 {
			problem = pkg.PkgPath + " has no files for it"
		}
	}
	return paths, problem
}

func leadsTo(from *packages.Package, paths []string) bool {
	for pkg := range packages.Postorder([]*packages.Package{from}) {
		if slices.Contains(paths, pkg.PkgPath) {
			return true
		}
	}
	return false
}

// cut is an import, in one of the user's packages, that leads to an obstacle.
type cut struct {
	chain    []string // from the game's package to the importer
	imported string
	lines    []string
}

const (
	maxCuts  = 10
	maxLines = 6
)

// Advice returns the imports to cut so that the game reaches none of the obstacles, or "" if that cannot be done.
func Advice(f build.Foreign, obstacles []string) string {
	if f.Root == nil || slices.Contains(obstacles, f.Root.PkgPath) {
		return ""
	}
	own, cuts := findCuts(f.Root, obstacles)
	uses := rulesUses(own, f)
	var b strings.Builder
	b.WriteString("\n  To do without it, keep the rules in packages that do not have these imports:")
	for _, c := range cuts[:min(len(cuts), maxCuts)] {
		fmt.Fprintf(&b, "\n    %s imports %s at %s", strings.Join(c.chain, " -> "), c.imported, list(c.lines))
		if ties := uses[edge{c.chain[len(c.chain)-1], c.imported}]; ties != nil {
			fmt.Fprintf(&b, "\n      the game uses it in %s", list(ties))
		} else {
			b.WriteString("\n      the game does not use it, so move the code that does to another package")
		}
	}
	if len(cuts) > maxCuts {
		fmt.Fprintf(&b, "\n    and %d more", len(cuts)-maxCuts)
	}
	return b.String()
}

// findCuts goes through the user's packages breadth first, so that each chain is a shortest one.
func findCuts(root *packages.Package, obstacles []string) (own []*packages.Package, cuts []cut) {
	own = []*packages.Package{root}
	chains := map[*packages.Package][]string{root: {root.PkgPath}}
	for i := 0; i < len(own); i++ {
		pkg, first := own[i], len(cuts)
		for _, file := range pkg.Syntax {
			for _, spec := range file.Imports {
				path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
				switch imported := pkg.Imports[path]; {
				case imported == nil || chains[imported] != nil:
				case isOwn(imported, root) && !slices.Contains(obstacles, path):
					own, chains[imported] = append(own, imported), append(slices.Clip(chains[pkg]), path)
				case leadsTo(imported, obstacles):
					at := slices.IndexFunc(cuts[first:], func(c cut) bool { return c.imported == path })
					if at < 0 {
						at, cuts = len(cuts)-first, append(cuts, cut{chain: chains[pkg], imported: path})
					}
					cuts[first+at].lines = append(cuts[first+at].lines, line(pkg, spec.Pos()))
				}
			}
		}
	}
	return own, cuts
}

func isOwn(pkg, root *packages.Package) bool {
	return pkg.Module != nil && (pkg.Module.Main || root.Module != nil && pkg.Module.Path == root.Module.Path)
}

// line returns a position, with the file's path from its module's root.
func line(pkg *packages.Package, pos token.Pos) string {
	at := pkg.Fset.Position(pos)
	if pkg.Module != nil {
		if rel, err := filepath.Rel(pkg.Module.Dir, at.Filename); err == nil {
			at.Filename = filepath.ToSlash(rel)
		}
	}
	return fmt.Sprintf("%s:%d", at.Filename, at.Line)
}

type edge struct{ importer, imported string }

// rulesUses returns where the game's hooks, and the types that they need, use each import.
func rulesUses(own []*packages.Package, f build.Foreign) map[edge][]string {
	var parts []reach.Part
	scope := f.Root.Types.Scope()
	for _, name := range scope.Names() {
		t := types.Unalias(scope.Lookup(name).Type())
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem()
		}
		if vet.IsGame(t) && (f.Variable == "" || f.Variable == name) {
			parts = append(parts, reach.From(own, build.Game{Package: f.Root.PkgPath, Variable: name}, slices.Concat(reach.Simulation, reach.Presentation))...)
		}
	}
	specs, uses := typeSpecs(own), map[edge][]string{}
	for i := 0; i < len(parts); i++ {
		part := parts[i]
		for n := range ast.Preorder(part.Node) {
			id, _ := n.(*ast.Ident)
			object := part.Package.TypesInfo.Uses[id]
			if spec, isType := specs[object]; isType {
				parts = append(parts, spec)
				delete(specs, object)
			}
			if name, ok := object.(*types.PkgName); ok {
				e, use := edge{part.Package.PkgPath, name.Imported().Path()}, part.Name+" at "+line(part.Package, id.Pos())
				if !slices.Contains(uses[e], use) {
					uses[e] = append(uses[e], use)
				}
			}
		}
	}
	return uses
}

func typeSpecs(own []*packages.Package) map[types.Object]reach.Part {
	specs := map[types.Object]reach.Part{}
	for _, pkg := range own {
		for _, file := range pkg.Syntax {
			for n := range ast.Preorder(file) {
				if spec, ok := n.(*ast.TypeSpec); ok {
					if object := pkg.TypesInfo.Defs[spec.Name]; object != nil && object.Parent() == pkg.Types.Scope() {
						specs[object] = reach.Part{Package: pkg, Node: spec, Name: spec.Name.Name}
					}
				}
			}
		}
	}
	return specs
}

func list(names []string) string {
	if len(names) > maxLines {
		names = append(names[:maxLines:maxLines], fmt.Sprintf("and %d more", len(names)-maxLines))
	}
	return strings.Join(names, ", ")
}
