package sealer

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
)

// printer writes types as they must be written at the top level of a file, for code that is moved there.
type printer struct {
	*file
	from    inspector.Cursor   // where the code was
	params  []*types.TypeParam // of the function that it was in
	generic bool               // one of those was written
	local   bool               // a type that a function declares was
	problem string             // why something could not be written
}

func (f *file) newPrinter(from inspector.Cursor) *printer {
	p := &printer{file: f, from: from}
	for decl := range from.Enclosing((*ast.FuncDecl)(nil)) {
		signature := f.Info.Defs[decl.Node().(*ast.FuncDecl).Name].Type().(*types.Signature)
		p.params = slices.AppendSeq(slices.Collect(signature.RecvTypeParams().TypeParams()), signature.TypeParams().TypeParams())
	}
	return p
}

func (p *printer) fail(format string, args ...any) string {
	p.problem = cmp.Or(p.problem, fmt.Sprintf(format, args...))
	return "_"
}

func (p *printer) spell(t types.Type) string {
	switch t := t.(type) {
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			return p.imported("unsafe") + ".Pointer"
		}
		return p.predeclared(types.Default(t).(*types.Basic).Name())
	case *types.Alias:
		if name := t.Obj(); name.Pkg() != nil && isPackageLevel(name) && p.canName(name) {
			return p.qualify(name) + p.spellArguments(t.TypeArgs())
		}
		return p.spell(t.Rhs())
	case *types.Named:
		return p.spellNamed(t)
	case *types.TypeParam:
		return p.spellParameter(t)
	case *types.Pointer:
		return "*" + p.spell(t.Elem())
	case *types.Slice:
		return "[]" + p.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), p.spell(t.Elem()))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", p.spell(t.Key()), p.spell(t.Elem()))
	case *types.Chan:
		return map[types.ChanDir]string{types.SendRecv: "chan", types.SendOnly: "chan<-", types.RecvOnly: "<-chan"}[t.Dir()] + " (" + p.spell(t.Elem()) + ")"
	case *types.Signature:
		return "func" + p.spellSignature(t, "")
	case *types.Struct:
		return p.spellStruct(t)
	case *types.Interface:
		return p.spellInterface(t)
	case *types.Union:
		var terms []string
		for term := range t.Terms() {
			terms = append(terms, strings.Repeat("~", rank(term.Tilde()))+p.spell(term.Type()))
		}
		return strings.Join(terms, " | ")
	}
	return p.fail("the type %s cannot be written", t)
}

func (p *printer) predeclared(name string) string {
	if p.Types.Scope().Lookup(name) != nil {
		return p.fail("its package declares a %s of its own", name)
	}
	return name
}

// spellSignature gives the parameters names that start with a prefix, unless that is empty.
func (p *printer) spellSignature(t *types.Signature, prefix string) string {
	var params, results []string
	for i := range t.Params().Len() {
		var param string
		if t.Variadic() && i == t.Params().Len()-1 {
			param = "..." + p.spell(t.Params().At(i).Type().Underlying().(*types.Slice).Elem())
		} else {
			param = p.spell(t.Params().At(i).Type())
		}
		if prefix != "" {
			param = fmt.Sprintf("%s%d %s", prefix, i, param)
		}
		params = append(params, param)
	}
	for v := range t.Results().Variables() {
		results = append(results, p.spell(v.Type()))
	}
	return "(" + strings.Join(params, ", ") + ") (" + strings.Join(results, ", ") + ")"
}

func (p *printer) spellStruct(t *types.Struct) string {
	var fields []string
	for i := range t.NumFields() {
		v := t.Field(i)
		text := p.spell(v.Type())
		written, _, _ := strings.Cut(strings.TrimPrefix(text, "*"), "[")
		switch {
		case !p.canSelect(v):
			return p.fail("it uses a struct with the unexported field %s of package %s", v.Name(), v.Pkg().Name())
		case !v.Embedded():
			text = v.Name() + " " + text
		case written[strings.LastIndex(written, ".")+1:] != v.Name():
			return p.fail("it uses a struct that embeds %s, which has no name at the top level; declare that type there", v.Name())
		}
		if t.Tag(i) != "" {
			text += " " + strconv.Quote(t.Tag(i))
		}
		fields = append(fields, text)
	}
	return "struct{" + strings.Join(fields, "; ") + "}"
}

func (p *printer) spellInterface(t *types.Interface) string {
	var elements []string
	for embedded := range t.EmbeddedTypes() {
		elements = append(elements, p.spell(embedded))
	}
	for method := range t.ExplicitMethods() {
		if !p.canSelect(method) {
			return p.fail("it uses an interface with the unexported method %s of package %s", method.Name(), method.Pkg().Name())
		}
		elements = append(elements, method.Name()+p.spellSignature(method.Signature(), ""))
	}
	return "interface{" + strings.Join(elements, "; ") + "}"
}

func (p *printer) spellNamed(t *types.Named) string {
	switch name := t.Obj(); {
	case name.Pkg() == nil:
		return p.predeclared(name.Name())
	case name.Pkg() == p.Types && !isPackageLevel(name):
		return p.spellLocal(t)
	case p.canName(name):
		return p.qualify(name) + p.spellArguments(t.TypeArgs())
	}
	if alias := p.findAlias(t.Obj()); alias != "" {
		return alias
	}
	return p.fail("it uses %s, a type that this package cannot name; keep that value in an interface or a struct field", qualified(t.Obj()))
}

func (p *printer) spellArguments(list *types.TypeList) string {
	var arguments []string
	for t := range list.Types() {
		arguments = append(arguments, p.spell(t))
	}
	return bracketed(arguments)
}

func bracketed(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return "[" + strings.Join(list, ", ") + "]"
}

func (p *printer) spellParameter(t *types.TypeParam) string {
	if !slices.Contains(p.params, t) {
		return p.fail("it uses a generic type that is declared in a function; declare that at the top level")
	}
	p.generic = true
	if t.Obj().Name() != "_" {
		return t.Obj().Name()
	}
	name := fmt.Sprintf("lockstepParameter%d_", t.Index())
	if p.hoisted[t.Obj()] == "" {
		p.hoisted[t.Obj()] = name
		p.Replace(t.Obj().Pos(), t.Obj().Pos()+1, name)
	}
	return name
}

// typeParameters returns those of the enclosing function, with and without constraints, if any of them has been written.
func (p *printer) typeParameters() (declared, passed string) {
	if !p.generic {
		return "", ""
	}
	var names, constrained []string
	for _, t := range p.params {
		name := p.spell(t)
		names, constrained = append(names, name), append(constrained, name+" "+p.spell(t.Constraint()))
		pos := p.from.Node().Pos()
		if _, seen := p.Types.Scope().Innermost(pos).LookupParent(name, pos); seen != nil && seen != t.Obj() {
			p.fail("its type parameter %s is hidden by another declaration; rename one of them", name)
		}
	}
	return bracketed(constrained), bracketed(names)
}

func (a *analysis) canSelect(member types.Object) bool {
	return member.Exported() || member.Pkg() == a.Types
}

func (a *analysis) canName(object types.Object) bool {
	return object.Pkg() == a.Types || object.Exported() && isPackageLevel(object) && canImport(a.Types.Path(), object.Pkg().Path())
}

func canImport(from, path string) bool {
	i := strings.LastIndex("/"+path+"/", "/internal/")
	from = strings.TrimSuffix(from, "_test")
	return !strings.HasPrefix(path, "vendor/") && (i < 0 || i > 0 && strings.HasPrefix(from+"/", path[:i]))
}

func (f *file) qualify(object types.Object) string {
	if object.Pkg() == f.Types {
		return object.Name()
	}
	return f.imported(object.Pkg().Path()) + "." + object.Name()
}

func qualified(object types.Object) string { return object.Pkg().Path() + "." + object.Name() }
