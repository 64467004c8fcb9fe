package sealer

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// redeclare declares a constant or type of the enclosing function again, for code that has left it.
func (p *printer) redeclare(object types.Object) string {
	if c, isConstant := object.(*types.Const); isConstant {
		if basic, ok := c.Type().(*types.Basic); ok && basic.Info()&types.IsUntyped != 0 {
			return fmt.Sprintf("const %s = %s; ", c.Name(), literalOf(c.Val(), basic.Kind()))
		}
		return fmt.Sprintf("const %s %s = %s; ", c.Name(), p.spell(c.Type()), literalOf(c.Val(), types.Invalid))
	}
	if text := p.spell(object.Type()); text != object.Name() {
		return fmt.Sprintf("type %s = %s; ", object.Name(), text)
	}
	return ""
}

// literalOf writes a value exactly, as an untyped constant of some kind.
func literalOf(v constant.Value, kind types.BasicKind) string {
	switch {
	case kind == types.UntypedRune:
		return `'\x00' + ` + v.ExactString()
	case kind == types.UntypedComplex, v.Kind() == constant.Complex:
		return fmt.Sprintf("%s + 1i*(%s)", literalOf(constant.Real(v), types.UntypedFloat), literalOf(constant.Imag(v), types.UntypedFloat))
	case kind != types.UntypedFloat && v.Kind() != constant.Float:
		return v.ExactString()
	case strings.Contains(v.ExactString(), "p"):
		return v.ExactString()
	}
	return strings.ReplaceAll(v.ExactString(), "/", ".0/") + ".0"
}

// spellLocal moves a type that a function declares to the top level, the first time that it is needed there.
func (p *printer) spellLocal(t *types.Named) string {
	object := t.Obj()
	declaration, isDeclared := p.defined[object]
	if t.TypeParams().Len() > 0 || !isDeclared {
		return p.fail("it uses a generic type that is declared in a function; declare that at the top level")
	}
	p.local, p.generic = true, p.generic || len(p.params) > 0 // it is another type for each instance of the function
	inner := p.newPrinter(declaration)
	inner.generic = len(inner.params) > 0
	parameters, arguments := inner.typeParameters()
	if p.hoisted[object] != "" {
		return p.hoisted[object] + arguments
	}
	name := object.Name()
	if inner.generic || !p.isFree(object) {
		name = p.names.identifier(p.names.unique(storedPath(p.Types) + "." + p.declarationOf(declaration) + "." + name))
	}
	p.hoisted[object] = name
	underlying := inner.spell(t.Underlying())
	if inner.problem != "" {
		delete(p.hoisted, object)
		return p.fail("%s", inner.problem)
	}
	// The old declaration stays under a blank name, and so do the uses of what it imports.
	stays := "_"
	if name != object.Name() {
		stays = fmt.Sprintf("%s = %s%s; _", object.Name(), name, arguments)
		if !declaration.Parent().Parent().Node().(*ast.GenDecl).Lparen.IsValid() {
			stays = strings.TrimSuffix(stays, "_") + "type _"
		}
	}
	p.Replace(object.Pos(), declaration.Node().End(), stays)
	p.declarations = append(p.declarations, fmt.Sprintf("%stype %s%s %s", p.Directive(object.Pos()), name, parameters, underlying))
	return name + arguments
}

// isFree reports whether a local type can keep its name, and so what fmt and reflect show of it.
func (p *printer) isFree(local *types.TypeName) bool {
	if _, outer := local.Parent().Parent().LookupParent(local.Name(), token.NoPos); outer != nil {
		return false
	}
	for object := range p.defined {
		if _, isType := object.(*types.TypeName); isType && object != local && object.Name() == local.Name() && !isTest(p.position(object.Pos()).File) {
			return false
		}
	}
	for scope := range p.Types.Scope().Children() { // the imports of every file
		if scope.Lookup(local.Name()) != nil {
			return false
		}
	}
	return !slices.Contains(slices.Collect(maps.Values(p.hoisted)), local.Name()) && local.Name() != "init" && local.Name() != "main"
}
