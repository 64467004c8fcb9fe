package sealer

import (
	"crypto/sha256"
	"fmt"
	"go/types"
	"maps"
	"slices"
)

// A closure can capture a value whose type its package cannot name. So each package exports an alias for those that it hands out.

// hiddenTypes returns the types in the package's API that it can name, and that not every importer can.
func (a *analysis) hiddenTypes() (hidden []*types.TypeName) {
	seen := map[types.Type]bool{}
	var walk func(types.Type)
	member := func(object types.Object) {
		if object.Exported() && !isTest(a.position(object.Pos()).File) {
			walk(object.Type())
		}
	}
	walk = func(t types.Type) {
		if t = types.Unalias(t); seen[t] {
			return
		}
		seen[t] = true
		named, isNamed := t.(*types.Named)
		if !isNamed {
			for _, part := range partsOf(t) {
				walk(part)
			}
			return
		}
		for argument := range named.TypeArgs().Types() {
			walk(argument)
		}
		name := named.Obj()
		if !isPackageLevel(name) || name.Pkg() != a.Types && name.Exported() && canImport("", name.Pkg().Path()) {
			return
		}
		if a.canName(name) && named.TypeParams().Len() == 0 && (name.Pkg() != a.Types || !name.Exported()) {
			hidden = append(hidden, name)
		}
		for method := range named.Origin().Methods() {
			member(method)
		}
		walk(named.Origin().Underlying())
	}
	for _, name := range a.Types.Scope().Names() {
		member(a.Types.Scope().Lookup(name))
	}
	return hidden
}

// partsOf returns the types that an importer can get from a value of an unnamed type.
func partsOf(t types.Type) (parts []types.Type) {
	switch t := t.(type) {
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Signature:
		for _, v := range slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables()) {
			parts = append(parts, v.Type())
		}
	case *types.Struct:
		for v := range t.Fields() {
			if v.Exported() || v.Embedded() {
				parts = append(parts, v.Type())
			}
		}
	case *types.Interface:
		for method := range t.Methods() {
			parts = append(parts, method.Type())
		}
	}
	return parts
}

// aliasOf depends on the package too, in case a file imports two of them with a dot.
func (a *analysis) aliasOf(hidden *types.TypeName) string {
	sum := sha256.Sum256([]byte(a.Types.Path() + " " + qualified(hidden)))
	return fmt.Sprintf("Lockstep_%s_%x", hidden.Name(), sum[:4])
}

func (f *file) declareAliases() {
	if f.Types.Name() == "main" {
		return
	}
	for _, hidden := range f.hiddenTypes() {
		f.declarations = append(f.declarations, fmt.Sprintf("type %s = %s", f.aliasOf(hidden), f.qualify(hidden)))
	}
}

func (f *file) findAlias(hidden *types.TypeName) string {
	for _, path := range slices.Sorted(maps.Keys(f.Facts)) {
		if alias := f.Facts[path].Aliases[qualified(hidden)]; alias != "" && canImport(f.Types.Path(), path) {
			return f.imported(path) + "." + alias
		}
	}
	return ""
}
