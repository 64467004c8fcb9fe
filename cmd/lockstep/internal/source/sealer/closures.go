package sealer

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/lockstep/lockstep/internal/seal"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/lockstep/lockstep/internal/hazard"
)

// callback is a function that a state can hold, while its declarations are written.
//
// Go keeps no type for a closure. So the function is made by a method of a struct of its captures, and captures only that:
// its address tells the struct's type, and the closure's next word leads to the struct.
type callback struct {
	name      string // as it is stored
	pos       token.Pos
	signature string
	fields    []field
	prelude   string // declares the local constants and types that the body uses
	header    string // the parameters and results
	body      string // without its first brace

	parameters, arguments string // of the type, if it is generic
}

type field struct{ name, typ, value string }

// moveLiteral moves a function literal that may be stored to the top level.
func (f *file) moveLiteral(c inspector.Cursor) bool {
	literal := c.Node().(*ast.FuncLit)
	if !f.isStored(c, visited{}) {
		return false
	}
	p := f.newPrinter(c)
	cb := callback{name: f.names.ofLiteral[literal], pos: literal.Pos(), signature: p.spell(f.Info.TypeOf(literal))}
	for _, object := range f.outerNames(c) {
		if v, isVariable := object.(*types.Var); isVariable {
			cb.fields = append(cb.fields, f.capture(v, p))
		} else {
			cb.prelude += p.redeclare(object)
		}
	}
	for range c.Preorder((*ast.TypeSpec)(nil)) { // each instance has its own
		p.generic = len(p.params) > 0
	}
	if cb.parameters, cb.arguments = p.typeParameters(); p.problem != "" {
		p.noteFailure()
		return false
	}
	mark, outer := f.Mark(), f.closure
	f.closure = literal
	f.Replace(literal.Pos(), literal.Pos()+token.Pos(len("func")), "")
	f.visitChildren(c)
	f.Replace(literal.Body.Lbrace, literal.Body.Lbrace+1, "")
	cb.header, cb.body, f.closure = f.Cut(literal.Type, mark), f.Cut(literal.Body, mark), outer
	f.Replace(literal.Pos(), literal.End(), cb.made(f.declare(cb)))
	f.noteCallback(cb)
	return true
}

func (p *printer) noteFailure() {
	p.note(p.from.Node().Pos(), hazard.UnsavedState, "this callback cannot be saved, because %s", p.problem).Failed = true
}

func (f *file) noteCallback(cb callback) {
	f.note(cb.pos, hazard.UnsavedState, "this callback may be stored, so it is saved as %s", cb.name)
}

func (cb callback) isPlain() bool {
	return len(cb.fields) == 0 && cb.prelude == "" && cb.parameters == ""
}

// declare writes the declarations of a callback, and returns the name of its function or struct.
func (f *file) declare(cb callback) string {
	name, at := f.names.identifier(cb.name), f.Directive(cb.pos)
	if cb.isPlain() {
		f.register("Func(%q, %s)", cb.name, name)
		f.declarations = append(f.declarations, at+"func "+name+cb.header+"{"+cb.body)
		return name
	}
	var fields []string
	if cb.parameters == "" {
		f.register("Closure((*%s)(nil))", name)
	} else {
		fields = append(fields, "instance_ "+f.sealed("Instance")+skipTag)
		cb.prelude += receiverName + ".instance_.Self = " + receiverName + "; "
	}
	for _, c := range cb.fields {
		fields = append(fields, c.name+" "+c.typ)
	}
	method := fmt.Sprintf("%sfunc (%s *%s%s) ", at, receiverName, name, cb.arguments)
	// An inlined copy would have another address. The struct is named first so that it is the first thing captured.
	body := "{ _ = " + receiverName + "; " + cb.body
	f.declarations = append(f.declarations,
		fmt.Sprintf("%stype %s%s struct{ %s }", at, name, cb.parameters, strings.Join(fields, "; ")),
		fmt.Sprintf("%sLockstepCallback() (%s, interface{}) { return %q, %s.%s() }", method, f.sealed("Name"), cb.name, receiverName, seal.BindMethod),
		fmt.Sprintf("//go:noinline\n%s%s() %s { %sreturn func%s%s }", method, seal.BindMethod, cb.signature, cb.prelude, cb.header, body))
	return name
}

// made returns the expression that makes the callback.
func (cb callback) made(name string) string {
	if cb.isPlain() {
		return name
	}
	var values []string
	for _, c := range cb.fields {
		values = append(values, c.name+": "+c.value)
	}
	return fmt.Sprintf("(&%s%s{%s}).%s()", name, cb.arguments, strings.Join(values, ", "), seal.BindMethod)
}
