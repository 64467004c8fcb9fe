package scan

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/lockstep/lockstep/internal/vet/summary"
)

// position ignores line directives, because fixes and excerpts need the file that was parsed.
func (s *scanner) position(pos token.Pos) summary.Position {
	p := s.fset.PositionFor(pos, false)
	return summary.Position{File: p.Filename, Line: p.Line, Column: p.Column}
}

func (s *scanner) span(n ast.Node) summary.Span {
	at := s.position(n.Pos())
	return summary.Span{Line: int32(at.Line), Column: int32(at.Column), Length: int32(n.End() - n.Pos())}
}

func (s *scanner) symbolAt(pos token.Pos) summary.Symbol {
	file := s.fset.File(pos)
	return summary.Symbol(s.pkg.Path() + "/" + filepath.Base(file.Name()) + "@" + strconv.Itoa(file.Offset(pos)))
}

// symbolOf names a function or a package variable.
func (s *scanner) symbolOf(object types.Object) summary.Symbol {
	if f, ok := object.(*types.Func); ok && oneOf(f.Name(), "init _") && (f.Signature().Recv() == nil || f.Name() == "_") {
		return s.symbolAt(object.Pos())
	}
	return summary.Symbol(fullName(object))
}

// fullName is "path.Name" or "path.Type.Method", the same for every instance of a generic.
func fullName(object types.Object) string {
	if object == nil || reflect.ValueOf(object).IsNil() {
		return ""
	}
	if object.Pkg() == nil {
		return object.Name()
	}
	return object.Pkg().Path() + "." + memberName(object)
}

func displayName(object types.Object) string { return object.Pkg().Name() + "." + memberName(object) }

func memberName(object types.Object) string {
	if f, ok := object.(*types.Func); ok && f.Signature().Recv() != nil {
		if named := namedOf(f.Signature().Recv().Type()); named != nil {
			return named.Obj().Name() + "." + f.Name()
		}
	}
	return object.Name()
}

func typeSymbol(t types.Type) summary.Symbol {
	if named := namedOf(t); named != nil {
		return summary.Symbol(fullName(named.Obj()))
	}
	return "struct"
}

func fieldSymbol(owner types.Type, field *types.Var) summary.Symbol {
	return typeSymbol(owner) + "." + summary.Symbol(field.Name())
}

// fieldStep is one field on the way to a selection, which may pass through embedded ones.
type fieldStep struct {
	owner  types.Type // a struct, or a pointer to one
	field  *types.Var
	exempt bool
}

func (s *scanner) fieldsOf(e *ast.SelectorExpr) (steps []fieldStep) {
	selection := s.info.Selections[e]
	if selection == nil || selection.Kind() == types.MethodExpr {
		return nil
	}
	if selection.Kind() == types.MethodVal {
		return embeddedIn(selection.Recv(), selection.Index())
	}
	return fieldsAt(selection.Recv(), selection.Index())
}

// embeddedIn returns the fields on the way to a method.
func embeddedIn(owner types.Type, indices []int) []fieldStep {
	return fieldsAt(owner, indices[:len(indices)-1])
}

func fieldsAt(owner types.Type, indices []int) (steps []fieldStep) {
	for _, i := range indices {
		fields, ok := pointee(owner).Underlying().(*types.Struct)
		if !ok {
			break
		}
		steps = append(steps, fieldStep{owner, fields.Field(i), isExemptTag(fields.Tag(i))})
		owner = fields.Field(i).Type()
	}
	return steps
}

func isExemptTag(tag string) bool {
	value := reflect.StructTag(tag).Get("lockstep")
	return value == "-" || slices.Contains(strings.Split(value, ","), "unhashed")
}

func (s *scanner) describeType(spec *ast.TypeSpec) {
	named, ok := s.info.Defs[spec.Name].Type().(*types.Named)
	if !ok || types.IsInterface(named) {
		return
	}
	symbol := typeSymbol(named)
	if s.out.Methods[symbol] = s.lowerMethods(named, spec.Name); named.TypeParams().Len() > 0 {
		s.out.Generic[symbol] = true
	}
	if fields, ok := named.Underlying().(*types.Struct); ok {
		for i := range fields.NumFields() {
			field := summary.Field{Exempt: isExemptTag(fields.Tag(i)), At: s.position(fields.Field(i).Pos()), Type: summary.Type{Name: summary.Scalar}}
			if t := fields.Field(i).Type(); !isPlain(t) {
				field.Type = new(lowerer).typeOf(t)
			}
			s.out.Fields[fieldSymbol(named, fields.Field(i))] = field
		}
	}
}

// namedIn lists the named types that a type is written with.
func namedIn(t types.Type) (names []summary.Symbol) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		names = append(names, typeSymbol(t))
		for argument := range t.TypeArgs().Types() {
			names = append(names, namedIn(argument)...)
		}
	case *types.Map:
		return append(namedIn(t.Key()), namedIn(t.Elem())...)
	case container:
		return namedIn(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			names = append(names, namedIn(field.Type())...)
		}
	}
	return names
}

// container is a pointer, array, slice, map or channel.
type container interface{ Elem() types.Type }

func pointee(t types.Type) types.Type {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		return p.Elem()
	}
	return t
}

func namedOf(t types.Type) *types.Named {
	named, _ := types.Unalias(pointee(t)).(*types.Named)
	return named
}

// anyType reports whether a type, or any that a type parameter allows, passes a test of its underlying type.
func anyType(t types.Type, test func(types.Type) bool) bool {
	switch u := t.(type) {
	case nil:
		return false
	case *types.Union:
		return slices.ContainsFunc(slices.Collect(u.Terms()), func(term *types.Term) bool { return anyType(term.Type(), test) })
	}
	if constraint, ok := t.Underlying().(*types.Interface); ok {
		return slices.ContainsFunc(slices.Collect(constraint.EmbeddedTypes()), func(e types.Type) bool { return anyType(e, test) })
	}
	return test(t.Underlying())
}

func is[T types.Type](t types.Type) bool {
	return anyType(t, func(u types.Type) bool { _, ok := u.(T); return ok })
}

func has(t types.Type, info types.BasicInfo) bool {
	return anyType(t, func(u types.Type) bool { b, ok := u.(*types.Basic); return ok && b.Info()&info != 0 })
}

func isKind(t types.Type, kinds ...types.BasicKind) bool {
	return anyType(t, func(u types.Type) bool { b, ok := u.(*types.Basic); return ok && slices.Contains(kinds, b.Kind()) })
}

func isReference(t types.Type) bool {
	return is[*types.Pointer](t) || is[*types.Slice](t) || is[*types.Map](t) || t != nil && types.IsInterface(t)
}

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

func isPackageVar(object types.Object) bool {
	v, ok := object.(*types.Var)
	return ok && v.Pkg() != nil && !v.IsField() && (v.Kind() == types.PackageVar || v.Parent() == v.Pkg().Scope())
}

func isAbstract(f *types.Func) bool {
	return f != nil && f.Signature().Recv() != nil && types.IsInterface(f.Signature().Recv().Type())
}

// parameters lists the receiver and the parameters.
func parameters(signature *types.Signature) (all []*types.Var) {
	if signature == nil {
		return nil
	}
	if signature.Recv() != nil {
		all = append(all, signature.Recv())
	}
	return slices.AppendSeq(all, signature.Params().Variables())
}

// isDevice reports whether a value is itself a way to the outside, such as a channel, a writer or a sound.
func isDevice(t types.Type) bool {
	named := namedOf(t)
	return is[*types.Chan](t) || named != nil && named.Obj().Pkg() != nil &&
		under(named.Obj().Pkg().Path(), "os", "io", "bufio", "net", "log", "expvar", "compress", "encoding", "text/tabwriter", ebitenPath)
}
