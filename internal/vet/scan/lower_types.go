package scan

import (
	"go/types"
	"slices"

	"github.com/lockstep/lockstep/internal/vet/summary"
)

func (l *lowerer) typeOf(t types.Type) summary.Type {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return summary.Type{Name: "?", Param: slices.Index(l.typeParams, t) + 1}
	case *types.Named:
		return summary.Type{Name: summary.Symbol(fullName(t.Obj())), Args: l.typesOf(t.TypeArgs()), Interface: isInterface(t)}
	case *types.Pointer:
		return summary.Type{Name: summary.Pointer, Args: []summary.Type{l.typeOf(t.Elem())}}
	case *types.Map:
		return summary.Type{Name: "map", Args: []summary.Type{l.typeOf(t.Key()), l.typeOf(t.Elem())}}
	case container:
		return summary.Type{Name: "list", Args: []summary.Type{l.typeOf(t.Elem())}}
	case *types.Basic:
		return summary.Type{Name: summary.Symbol(types.Typ[t.Kind()].Name())}
	}
	return summary.Type{Name: "unnamed", Interface: isInterface(t)}
}

func (l *lowerer) typesOf(list *types.TypeList) (all []summary.Type) {
	for t := range list.Types() {
		all = append(all, l.typeOf(t))
	}
	return all
}

func typeParameters(signature *types.Signature) []*types.TypeParam {
	if signature == nil {
		return nil
	}
	return slices.AppendSeq(slices.Collect(signature.RecvTypeParams().TypeParams()), signature.TypeParams().TypeParams())
}

// core returns a type's underlying type or, for a type parameter, that of the first type that it allows.
func core(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	found := t.Underlying()
	if _, isParam := types.Unalias(t).(*types.TypeParam); isParam {
		anyType(t, func(u types.Type) bool { found = u; return true })
	}
	return found
}

func elementOf(t types.Type) types.Type {
	if c, ok := core(t).(container); ok {
		if array, ok := core(c.Elem()).(*types.Array); ok && is[*types.Pointer](t) {
			return array.Elem()
		}
		return c.Elem()
	}
	return types.Typ[types.Int]
}

// isInterface is false for a type parameter, unlike [types.IsInterface].
func isInterface(t types.Type) bool {
	_, isParam := types.Unalias(t).(*types.TypeParam)
	return t != nil && !isParam && types.IsInterface(t)
}

func isScalar(t types.Type) bool {
	basic, ok := core(t).(*types.Basic)
	return ok && basic.Kind() != types.UnsafePointer
}

// isPlain reports whether a type is made of numbers and text alone.
func isPlain(t types.Type) bool {
	switch u := core(t).(type) {
	case *types.Array:
		return isPlain(u.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(u.Fields()), func(field *types.Var) bool { return !isPlain(field.Type()) })
	}
	return isScalar(t)
}

// holdsMap reports whether an encoder that is given a type will meet a map. It sees only exported fields.
func holdsMap(t types.Type, seen map[types.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	holds := false
	switch u := core(t).(type) {
	case *types.Map:
		holds = true
	case container:
		holds = holdsMap(u.Elem(), seen)
	case *types.Struct:
		holds = slices.ContainsFunc(slices.Collect(u.Fields()), func(field *types.Var) bool { return field.Exported() && holdsMap(field.Type(), seen) })
	}
	return holds && !hasMethod(t, "GobEncode", "MarshalBinary")
}

func hasMethod(t types.Type, names ...string) bool {
	methods := types.NewMethodSet(t)
	return slices.ContainsFunc(names, func(name string) bool { return methods.Lookup(nil, name) != nil })
}

func methodNames(iface types.Type) (names []string) {
	for method := range iface.Underlying().(*types.Interface).Methods() {
		names = append(names, method.Name())
	}
	return names
}
