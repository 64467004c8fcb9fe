package sealer

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/hazard"

	"golang.org/x/tools/go/ast/edge"
)

const (
	argumentPrefix = "argument_"
	receiverField  = "receiver"
)

// forward turns a method value, a method expression or an instance of a generic function into a callback that calls it.
func (f *file) forward(r reference) bool {
	e, p := r.Node().(ast.Expr), f.newPrinter(r.Cursor)
	signature := cmp.Or(r.instance.Type, f.Info.TypeOf(e)).(*types.Signature)
	cb := callback{pos: e.Pos(), signature: p.spell(signature), header: p.spellSignature(signature, argumentPrefix)}
	var on receiver
	if r.selection != nil {
		var ok bool
		if on, ok = f.receiverOf(r.selection); r.isBound() && !ok || r.replacement != "" && !on.isExact {
			p.fail("its receiver is an unexported field of another package; write a function literal that calls it")
		}
	}
	if f.recovers(r.function.Origin()) {
		p.fail("it calls recover, which would not work behind the function that saving needs; write a function literal that recovers")
	}
	if r.isBound() {
		cb.fields = []field{{name: receiverField, typ: p.spellField(on.typ)}}
	}
	typeArguments := p.spellArguments(r.instance.TypeArgs)
	if r.selection == nil && !f.canName(r.function) {
		p.fail("its package cannot be imported here")
	}
	if cb.parameters, cb.arguments = p.typeParameters(); p.problem != "" {
		p.noteFailure()
		return false
	}
	cb.body = f.forwardingCall(r, on, typeArguments, signature) + " }"
	name := f.declareForwarder(&cb, r, on, p)
	if f.isStored(r.Cursor, visited{}) {
		f.noteCallback(cb)
	}
	if !r.isBound() {
		f.replace(e, cb.made(name))
		return true
	}
	if _, isParameter := types.Unalias(on.typ).(*types.TypeParam); types.IsInterface(on.typ) && !isParameter {
		on.before, on.after = f.sealed("Receiver(")+on.before, on.after+")"
	}
	const hole = "\x00"
	cb.fields[0].value = hole
	before, after, _ := strings.Cut(cb.made(name), hole)
	operand := r.ChildAt(edge.SelectorExpr_X, -1)
	f.Open(e.Pos(), before+on.before)
	f.visit(operand)
	f.Replace(operand.Node().End(), e.End(), on.after+after)
	return true
}

func (f *file) forwardingCall(r reference, on receiver, typeArguments string, signature *types.Signature) string {
	var arguments []string
	for i := range signature.Params().Len() {
		arguments = append(arguments, fmt.Sprint(argumentPrefix, i))
	}
	if signature.Variadic() {
		arguments[len(arguments)-1] += "..."
	}
	if r.isBound() {
		arguments = slices.Insert(arguments, 0, f.read(receiverField, on.typ))
	}
	var callee string
	switch {
	case r.replacement != "":
		if callee = f.replacementOf(r) + typeArguments; r.selection != nil && !r.isBound() {
			arguments[0] = on.before + arguments[0] + on.after
		} else if r.selection == nil && r.cause == hazard.MapOrder {
			arguments = slices.Insert(arguments, 0, `""`)
		}
	case r.selection != nil:
		callee, arguments = arguments[0]+"."+r.function.Name(), arguments[1:]
	default:
		callee = f.qualify(r.function) + typeArguments
	}
	return strings.Repeat("return ", min(1, signature.Results().Len())) + callee + "(" + strings.Join(arguments, ", ") + ")"
}

// declareForwarder names the callback. All uses in a package share one, unless it depends on the function that it is in.
func (f *file) declareForwarder(cb *callback, r reference, on receiver, p *printer) string {
	describe := func(qualifier types.Qualifier) string {
		switch {
		case r.isBound():
			return fmt.Sprintf("(%s).%s{%s}", types.TypeString(on.typ, qualifier), r.function.Name(), receiverField)
		case r.selection != nil:
			return fmt.Sprintf("(%s).%s", types.TypeString(r.selection.Recv(), qualifier), r.function.Name())
		}
		var arguments []string
		for t := range r.instance.TypeArgs.Types() {
			arguments = append(arguments, types.TypeString(t, qualifier))
		}
		return strings.TrimPrefix(qualifier(r.function.Pkg())+".", ".") + r.function.Name() + bracketed(arguments)
	}
	key, stem := describe((*types.Package).Path), storedPath(f.Types)+"."
	if p.generic || p.local {
		key, stem = fmt.Sprint(cb.pos), stem+f.declarationOf(r.Cursor)+"."
	}
	if cb.name = f.made[key]; cb.name != "" {
		return f.names.identifier(cb.name)
	}
	// In a stored name, a bracket starts the type arguments of the enclosing function.
	cb.name = f.names.unique(stem + strings.NewReplacer("[", "<", "]", ">").Replace(describe(func(pkg *types.Package) string {
		return strings.Repeat(pkg.Name(), rank(pkg != f.Types))
	})))
	f.made[key] = cb.name
	return f.declare(*cb)
}
