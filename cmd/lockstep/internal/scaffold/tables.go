package scaffold

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/vet"
)

// table is a package variable that gets a state.Handles rule.
type table struct {
	Name     string // in saves
	Variable *types.Var
}

// findTables returns the variables with the engine's images and sounds, and apart from them those that the game's package
// cannot name. It leaves out one with other pointers, which the rule would make handles too, and one that is state.
func (g *game) findTables(findings []vet.Finding) (tables []table, private []string) {
	isNeeded := mayHoldHandles(g.named, map[types.Type]bool{}) || slices.ContainsFunc(findings, func(f vet.Finding) bool { return f.Variable != "" })
	if !isNeeded {
		return nil, nil
	}
	for pkg := range packages.Postorder([]*packages.Package{g.pkg}) {
		if !isOwn(pkg) {
			continue
		}
		for _, name := range pkg.Types.Scope().Names() {
			v, ok := pkg.Types.Scope().Lookup(name).(*types.Var)
			if !ok {
				continue
			}
			held := contentsOf(v.Type(), map[types.Type]bool{})
			isChanged := slices.ContainsFunc(findings, func(f vet.Finding) bool { return isAbout(f, v) })
			if held&handles == 0 || held&references != 0 || held&values != 0 && isChanged {
				continue
			}
			if !g.canName(v) {
				private = append(private, pkg.Name+"."+name)
				continue
			}
			t := table{pkg.Name + "." + name, v}
			if slices.ContainsFunc(tables, func(other table) bool { return other.Name == t.Name }) {
				t.Name = pkg.PkgPath + "." + name
			}
			tables = append(tables, t)
		}
	}
	return tables, private
}

// isAboutTable reports whether a finding is only that a table is filled late, which its rule allows.
func (d *draft) isAboutTable(f vet.Finding) bool {
	return slices.ContainsFunc(d.Tables, func(t table) bool { return isAbout(f, t.Variable) })
}

func isAbout(f vet.Finding, v *types.Var) bool { return f.Variable == v.Pkg().Path()+"."+v.Name() }

// mayHoldHandles reports whether a type leads to an image or a font, or to something that its type says nothing about.
// The players of sounds do not count, since they are to leave the state.
func mayHoldHandles(t types.Type, seen map[types.Type]bool) bool {
	if named, ok := types.Unalias(t).(*types.Named); ok && isOfEngine(named) && named.Obj().Pkg().Name() == "audio" || seen[t] {
		return false
	}
	seen[t] = true
	switch under := t.Underlying().(type) {
	case *types.Basic:
		return under.Kind() == types.UnsafePointer
	case *types.Map:
		return mayHoldHandles(under.Key(), seen) || mayHoldHandles(under.Elem(), seen)
	case interface{ Elem() types.Type }:
		return mayHoldHandles(under.Elem(), seen)
	case *types.Struct:
		return isHandle(t) || slices.ContainsFunc(slices.Collect(under.Fields()), func(f *types.Var) bool { return mayHoldHandles(f.Type(), seen) })
	}
	return true
}

func (g *game) canName(v *types.Var) bool {
	parent, _, isInternal := strings.Cut(v.Pkg().Path()+"/", "/internal/")
	return v.Pkg() == g.pkg.Types || v.Exported() && (!isInternal || strings.HasPrefix(g.pkg.PkgPath+"/", parent+"/"))
}

// contents is the kinds of thing that a type holds without going through a pointer.
type contents uint8

const (
	handles contents = 1 << iota
	references
	values
)

func contentsOf(t types.Type, seen map[types.Type]bool) (held contents) {
	if seen[t] {
		return 0
	}
	seen[t] = true
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return values
	case *types.Pointer:
		if isHandle(t.Elem()) {
			return handles
		}
	case *types.Chan:
	case interface{ Elem() types.Type }:
		return contentsOf(t.Elem(), seen)
	case *types.Struct:
		for field := range t.Fields() {
			held |= contentsOf(field.Type(), seen)
		}
		return held
	}
	return references
}

func isHandle(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && isOfEngine(named) && slices.Contains([]string{"Image", "Shader", "Player", "Context", "GoTextFaceSource", "GoXFace"}, named.Obj().Name())
}

func isOfEngine(named *types.Named) bool {
	pkg := named.Obj().Pkg()
	return pkg != nil && strings.HasPrefix(pkg.Path(), hazard.Ebitengine)
}

// handlesIn returns the paths from a type to the engine's images and sounds. It cannot see behind an interface.
func handlesIn(t types.Type, path string, seen map[types.Type]bool) (paths []string) {
	if isHandle(t) {
		return []string{path}
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		if isOfEngine(named) || seen[named] {
			return nil
		}
		seen[named] = true
	}
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		return handlesIn(t.Elem(), path, seen)
	case interface{ Elem() types.Type }:
		return handlesIn(t.Elem(), path+"[]", seen)
	case *types.Struct:
		for field := range t.Fields() {
			paths = append(paths, handlesIn(field.Type(), path+"."+field.Name(), seen)...)
		}
	}
	return paths
}
