package trial

import (
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/lockstep/lockstep/state"
)

// A part is a field of the state, in all the places that one path such as units[].route stands for.
type part struct {
	path   string
	typ    reflect.Type
	values []reflect.Value
	way    []choice
	root   reflect.Type
}

// A choice is the fields that a path takes from a struct.
type choice struct {
	owner  reflect.Type
	fields []string
	// listed is set for one struct of many. Their small fields stay in, or the first field would pay for visiting them.
	listed bool
	except bool // the path takes all fields but those
}

func rootPart[S any](root *S) part {
	return part{typ: reflect.TypeFor[S](), values: []reflect.Value{reflect.ValueOf(root).Elem()}, root: reflect.TypeFor[S]()}
}

// wayWith returns the part's way with another last choice.
func (p part) wayWith(fields []string, except bool) []choice {
	way := slices.Clone(p.way)
	way[len(way)-1].fields, way[len(way)-1].except = fields, except
	return way
}

func (p part) name() string {
	if len(p.way) == 0 {
		return ""
	}
	return p.way[len(p.way)-1].fields[0]
}

// skipsFor returns the rules that leave out every field that a way passes by.
func skipsFor[S any](way []choice) (rules []state.Rule) {
	for _, c := range way {
		var others []string
		for f := range c.owner.Fields() {
			if slices.Contains(c.fields, f.Name) == c.except && (!c.listed || !isSmall(f.Type)) {
				others = append(others, f.Name)
			}
		}
		switch {
		case len(others) == 0: // a rule with no fields would skip the type
		case c.owner == reflect.TypeFor[S]():
			rules = append(rules, state.Skip[S](others...))
		default:
			rules = append(rules, state.SkipNamed(ruleName(c.owner), others...).BehindInterface())
		}
	}
	return rules
}

func ruleName(t reflect.Type) string {
	name, _, _ := strings.Cut(t.Name(), "[")
	return t.PkgPath() + "." + name
}

// Only so many values of a path are looked at, and only so deep: lists can hold themselves.
const (
	maxValues  = 10_000
	maxNesting = 4
)

// fields returns the parts inside this one, if it is or lists structs of one of the game's own types.
func (p part) fields() (parts []part) {
	path, values := p.path, follow(p.values)
	for range maxNesting {
		if len(values) > 0 && isCollection(values[0].Type()) && !isFlat(values[0].Type().Elem()) {
			path, values = path+"[]", follow(elementsOf(values))
		}
	}
	if len(values) == 0 || !p.canDivide(values[0].Type()) {
		return nil
	}
	owner := values[0].Type()
	if slices.ContainsFunc(values, func(v reflect.Value) bool { return v.Type() != owner }) {
		return nil
	}
	for i := range owner.NumField() {
		f := owner.Field(i)
		if f.Name == "_" || isSmall(f.Type) || p.leadsBack(f.Type, owner) {
			continue
		}
		field := part{path: strings.TrimPrefix(path+"."+f.Name, "."), typ: f.Type, way: append(slices.Clip(p.way), choice{owner: owner, fields: []string{f.Name}, listed: len(values) > 1}), root: p.root}
		for _, v := range values {
			field.values = append(field.values, v.Field(i))
		}
		parts = append(parts, field)
	}
	return parts
}

// isSmall reports whether a field counts with its struct.
func isSmall(t reflect.Type) bool { return isFlat(t) && t.Size() < 256 }

// leadsBack reports whether a field points to a peer of its owner, or to something on the way there.
func (p part) leadsBack(t, owner reflect.Type) bool {
	return t.Kind() == reflect.Pointer && (t.Elem() == owner || slices.ContainsFunc(p.way, func(c choice) bool { return c.owner == t.Elem() }))
}

func (p part) canDivide(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || slices.ContainsFunc(p.way, func(c choice) bool { return ruleName(c.owner) == ruleName(t) }) {
		return false
	}
	_, hasForm := reflect.PointerTo(t).MethodByName("StateForm")
	return !hasForm && (t == p.root || t.Name() != "" && p.isOwn(t))
}

// isOwn reports whether the game's author can change a type.
func (p part) isOwn(t reflect.Type) bool {
	return t.PkgPath() == "" || t.PkgPath() == p.root.PkgPath() || moduleOf(t) != "" && moduleOf(t) == moduleOf(p.root) && !isPaged(t)
}

var modules = sync.OnceValue(func() (paths []string) {
	if info, ok := debug.ReadBuildInfo(); ok {
		paths = append(paths, info.Main.Path)
		for _, dep := range info.Deps {
			paths = append(paths, dep.Path)
		}
	}
	return paths
})

// moduleOf is empty for a type of the standard library.
func moduleOf(t reflect.Type) (module string) {
	for i, path := range modules() {
		if len(path) > len(module) && (strings.HasPrefix(t.PkgPath()+"/", path+"/") || i == 0 && t.PkgPath() == "main") {
			module = path
		}
	}
	return module
}

// follow goes through pointers and interfaces, and leaves out nil and repeats.
func follow(values []reflect.Value) (found []reflect.Value) {
	seen := map[uintptr]bool{}
	for _, v := range values {
		for range maxNesting {
			if isReference(v.Kind()) {
				v = v.Elem()
			}
		}
		switch {
		case !v.IsValid():
		case !v.CanAddr():
			found = append(found, v)
		case !seen[v.Addr().Pointer()]:
			found, seen[v.Addr().Pointer()] = append(found, v), true
		}
	}
	return found
}

func elementsOf(lists []reflect.Value) (elements []reflect.Value) {
	for _, list := range lists {
		if !isCollection(list.Type()) {
			continue
		}
		for _, element := range list.Seq2() {
			if len(elements) == maxValues {
				return elements
			}
			elements = append(elements, element)
		}
	}
	return elements
}

func isReference(k reflect.Kind) bool { return k == reflect.Pointer || k == reflect.Interface }

func isList(t reflect.Type) bool { return t.Kind() == reflect.Slice || t.Kind() == reflect.Array }

func isCollection(t reflect.Type) bool { return isList(t) || t.Kind() == reflect.Map }

// isFlat reports whether a type holds no pointer of any kind.
func isFlat(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return isFlat(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if !isFlat(f.Type) {
				return false
			}
		}
		return true
	}
	return t.Kind() <= reflect.Complex128
}
