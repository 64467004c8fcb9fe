package scan

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// invocation is a call of a known function or method, with its operands lowered.
type invocation struct {
	callee    *types.Func
	signature *types.Signature // as instantiated
	typeArgs  []summary.Type
	receiver  *operand
	args      []operand // not yet converted, or packed for a variadic function
	spread    bool      // the last is already a slice
	mark      value     // of a site that the results and effects depend on
	at        ast.Node
}

func (l *lowerer) call(call *ast.CallExpr) []value {
	switch {
	case l.isConversion(call):
		v := l.conversion(call)
		return []value{l.taint(v, l.mark(call, v))}
	case l.isOutput(call):
		l.values(l.arguments(call), 0)
		tuple, _ := l.info.TypeOf(call).(*types.Tuple)
		return make([]value, max(1, tuple.Len()))
	case l.isBuiltin(call):
		v := l.builtin(call)
		return []value{l.taint(v, l.mark(call, v))}
	}
	signature, ok := core(l.info.TypeOf(call.Fun)).(*types.Signature)
	if !ok {
		return nil
	}
	c := invocation{callee: l.callee(call), signature: signature, spread: call.Ellipsis.IsValid(), at: call}
	var function value
	selector, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	switch {
	case l.receiver(call) != nil:
		l.bind(&c, l.holder(selector.X), l.info.TypeOf(selector.X), l.fieldsOf(selector))
	case c.callee != nil && l.info.Selections[selector] == nil:
		c.typeArgs = l.typesOf(l.info.Instances[nameIn(call.Fun)].TypeArgs)
	default:
		c.callee, function = nil, l.value(call.Fun)
	}
	count := 1
	if len(call.Args) == 1 {
		tuple, _ := l.info.TypeOf(call.Args[0]).(*types.Tuple)
		count = tuple.Len()
	}
	c.args = l.values(call.Args, count)
	subject := l.fresh() // what a site with a condition looks at
	if c.mark = l.mark(call, subject); c.callee != nil {
		c.mark = l.join(c.mark, l.mark(nameIn(call.Fun), subject))
	}
	var effects value
	if symbol, ok := l.effectMarks[call]; ok {
		effects = l.produce(summary.Op{Kind: summary.Mark, Name: symbol}, call)
	}
	defer l.under(l.join(c.mark, effects))()
	var results []value
	if c.callee == nil {
		results = l.send(summary.Op{Kind: summary.CallValue, From: function}, c)
	} else {
		results = l.apply(c)
	}
	for _, result := range results {
		l.move(result, c.mark, true)
	}
	if c.mark != 0 && hazard.Is(l.calleeName(call), hazard.MapEncoded) {
		for _, arg := range c.args {
			l.move(subject, arg.value, false)
		}
	} else if c.mark != 0 && len(results) > 0 {
		l.move(subject, results[0], false)
	}
	return results
}

// bind gives a call its receiver: what lies at the end of some embedded fields, with the & or * that the method implies.
func (l *lowerer) bind(c *invocation, p location, t types.Type, steps []fieldStep) {
	if p = l.walk(p, steps, c.at); len(steps) > 0 {
		t = steps[len(steps)-1].field.Type()
	}
	wanted := c.callee.Signature().Recv().Type()
	receiver := operand{typ: wanted}
	switch wantsPointer, isPointer := is[*types.Pointer](wanted), is[*types.Pointer](t); {
	case isAbstract(c.callee):
		receiver = operand{l.convert(l.load(p, t, c.at), t, wanted.Underlying()), t}
	case wantsPointer && !isPointer:
		receiver.value = l.address(p, c.at)
	case isPointer && !wantsPointer:
		receiver.value = l.load(through(l.load(p, t, c.at)), wanted, c.at)
	default:
		receiver.value = l.load(p, t, c.at)
	}
	if c.receiver = &receiver; namedOf(t) != nil {
		c.typeArgs = l.typesOf(namedOf(t).TypeArgs())
	}
}

func (l *lowerer) apply(c invocation) []value {
	if isAbstract(c.callee) {
		op := summary.Op{Kind: summary.Invoke, From: c.receiver.value, Name: summary.Symbol(c.callee.Name())}
		for _, name := range methodNames(c.callee.Signature().Recv().Type()) {
			op.Path = append(op.Path, summary.Symbol(name))
		}
		if pkg := c.callee.Pkg(); pkg == nil || pkg != l.pkg && l.imported[pkg.Path()] == nil {
			if op.Manner = summary.Foreign; changedArgument(c.callee) == 0 {
				op.Manner = summary.Mutating
			}
		}
		c.receiver = nil
		return l.send(op, c)
	}
	if !l.hasCode(c.callee) {
		return l.library(c)
	}
	return l.send(summary.Op{Kind: summary.Call, Name: l.symbolOf(c.callee), Types: c.typeArgs}, c)
}

func (s *scanner) hasCode(f *types.Func) bool {
	if name := fullName(f); isSort(name) && !strings.HasPrefix(name, "slices.Sorted") || name == "maps.Clone" {
		return false // these are modelled, which is quicker or sees more
	}
	if f.Pkg() == s.pkg {
		return s.functions[f.Origin()] != nil
	}
	pkg := s.imported[f.Pkg().Path()]
	return pkg != nil && pkg.Code[s.symbolOf(f)] != nil
}

// send completes a call of code that is read.
func (l *lowerer) send(op summary.Op, c invocation) []value {
	if c.receiver != nil {
		op.Args = []value{c.receiver.value}
	}
	args, fixed := l.converted(c), c.signature.Params().Len()
	if c.signature.Variadic() && !c.spread {
		rest := l.alloc(nil)
		for _, arg := range args[fixed-1:] {
			l.store(through(rest, summary.Element), arg.value, arg.typ, summary.Building, nil)
		}
		args = append(args[:fixed-1], operand{value: rest})
	}
	for _, arg := range args {
		op.Args = append(op.Args, arg.value)
	}
	for range c.signature.Results().Len() {
		op.Results = append(op.Results, l.fresh())
	}
	l.emit(op, c.at)
	return op.Results
}

// converted returns a call's arguments as the types of its parameters.
func (l *lowerer) converted(c invocation) (args []operand) {
	params := c.signature.Params()
	for i, arg := range c.args {
		t := params.At(min(i, params.Len()-1)).Type()
		if c.signature.Variadic() && !c.spread && i >= params.Len()-1 {
			t = elementOf(t)
		}
		args = append(args, operand{l.convert(arg.value, arg.typ, t), t})
	}
	return args
}

// functionValue lowers a function or method that is named and not called.
func (l *lowerer) functionValue(e ast.Expr, f *types.Func) value {
	selector, _ := ast.Unparen(e).(*ast.SelectorExpr)
	selection, typeArgs := l.info.Selections[selector], l.typesOf(l.info.Instances[nameIn(e)].TypeArgs)
	if selection == nil && l.hasCode(f) {
		return l.produce(summary.Op{Kind: summary.Closure, Name: l.symbolOf(f), Types: typeArgs}, e)
	}
	symbol := l.forwarder(nameIn(e))
	inner := l.newLowerer(symbol, "", e, l.typeParams)
	c := inner.forwarding(f, l.info.TypeOf(e).(*types.Signature))
	closure := summary.Op{Kind: summary.Closure, Name: symbol}
	switch {
	case selection == nil:
	case selection.Kind() == types.MethodExpr:
		receiver := c.args[0]
		c.args, c.signature = c.args[1:], f.Signature()
		inner.bind(&c, location{base: receiver.value, direct: true}, receiver.typ, embeddedIn(receiver.typ, selection.Index()))
	default:
		l.bind(&c, l.holder(selector.X), l.info.TypeOf(selector.X), l.fieldsOf(selector))
		closure.Args = []value{l.taint(c.receiver.value, l.fresh())}
		c.receiver.value = inner.fresh()
		inner.code.Free = []value{c.receiver.value}
	}
	c.mark = inner.mark(nameIn(e), 0)
	inner.forward(c)
	return l.produce(closure, e)
}

// forwarder names the code behind a function value.
func (s *scanner) forwarder(name ast.Node) summary.Symbol { return s.symbolAt(name.Pos()) + "()" }

// forwarding starts code that only calls a function with its own parameters.
func (l *lowerer) forwarding(f *types.Func, signature *types.Signature) invocation {
	params := slices.Collect(signature.Params().Variables())
	l.declareSignature(params, signature)
	c := invocation{callee: f, signature: signature, spread: signature.Variadic(), at: l.syntax}
	for i, v := range params {
		c.args = append(c.args, operand{l.code.Params[i], v.Type()})
	}
	return c
}

func (l *lowerer) forward(c invocation) {
	for i, result := range l.apply(c) {
		l.move(l.code.Results[i], result, false)
	}
}

// lowerMethods lists the code for each method of a type. It always takes a pointer, so that a caller need not know more.
func (s *scanner) lowerMethods(named *types.Named, at ast.Node) map[summary.Symbol]summary.Symbol {
	methods, pointer := map[summary.Symbol]summary.Symbol{}, types.NewPointer(named)
	for selection := range types.NewMethodSet(pointer).Methods() {
		method := selection.Obj().(*types.Func)
		name, symbol := summary.Symbol(method.Name()), s.symbolOf(method)
		if len(selection.Index()) > 1 || !is[*types.Pointer](method.Signature().Recv().Type()) {
			symbol = typeSymbol(named) + "." + name + "()"
			l := s.newLowerer(symbol, "", at, slices.Collect(named.TypeParams().TypeParams()))
			c, receiver := l.forwarding(method, method.Signature()), l.fresh()
			l.code.Params, l.code.Plain = append([]value{receiver}, l.code.Params...), false
			if l.bind(&c, location{base: receiver, direct: true}, pointer, embeddedIn(pointer, selection.Index())); len(selection.Index()) == 1 {
				for i := range named.TypeParams().Len() {
					c.typeArgs = append(c.typeArgs, summary.Type{Param: i + 1})
				}
			}
			l.forward(c)
		}
		methods[name] = symbol
	}
	return methods
}

func (l *lowerer) conversion(call *ast.CallExpr) value {
	from, to, v := l.info.TypeOf(call.Args[0]), l.info.TypeOf(call), l.value(call.Args[0])
	switch fromUnsafe, toUnsafe := isKind(from, types.UnsafePointer), isKind(to, types.UnsafePointer); {
	case toUnsafe && isScalar(from): // an address that becomes a pointer again was only arithmetic
		return l.opaque(to)
	case toUnsafe && !fromUnsafe:
		return l.box(v, from)
	case fromUnsafe && is[*types.Pointer](to):
		return l.produce(summary.Op{Kind: summary.Assert, Name: summary.Untyped, From: v, Types: []summary.Type{l.typeOf(to)}}, call)
	case isScalar(to) && is[*types.Slice](from):
		return l.load(through(v, summary.Element), to, call)
	case isScalar(to) && !isScalar(from):
		return l.whole(v, from)
	case isScalar(from) && is[*types.Slice](to):
		return l.taint(l.alloc(nil), v)
	case is[*types.Slice](from) && is[*types.Array](to):
		return l.load(through(v), to, call)
	}
	if fields, ok := core(to).(*types.Struct); ok && typeSymbol(from) != typeSymbol(to) {
		converted := location{base: l.fresh(), direct: true}
		for field := range fields.Fields() {
			part := l.load(location{base: v, direct: true}.then(fieldSymbol(from, field)), field.Type(), call)
			l.store(converted.then(fieldSymbol(to, field)), part, field.Type(), summary.Building, nil)
		}
		return converted.base
	}
	return l.convert(v, from, to)
}

func (l *lowerer) builtin(call *ast.CallExpr) value {
	name, t := l.objectOf(call.Fun).Name(), l.info.TypeOf(call)
	var args []operand
	for _, e := range call.Args {
		if !l.info.Types[e].IsType() {
			args = append(args, l.values([]ast.Expr{e}, 1)...)
		}
	}
	var all []value
	for _, arg := range args {
		all = append(all, arg.value)
	}
	switch name {
	case "new":
		return l.boxed(l.join(all...), nil)
	case "make":
		return l.taint(l.alloc(t), l.join(all...))
	case "append":
		return l.appended(call, args)
	case "copy":
		from := args[len(args)-1].value
		if !isScalar(args[len(args)-1].typ) {
			from = l.load(through(from, summary.Element), elementOf(args[0].typ), call)
		}
		l.store(through(args[0].value, summary.Element), from, elementOf(args[0].typ), summary.Plainly, call)
	case "clear", "delete", "close":
		for _, step := range []summary.Symbol{summary.Element, summary.Key} {
			p := location{base: args[0].value, path: []summary.Symbol{step}, index: l.whole(l.join(slices.Clone(all[1:])...), nil)}
			if l.store(p, 0, types.Typ[types.Int], summary.Removing, call); name == "clear" {
				l.reset(through(p.base, step), summary.Plainly)
			}
		}
	case "len":
		if is[*types.Map](args[0].typ) {
			return l.load(through(args[0].value, summary.Key), t, call)
		} else if is[*types.Chan](args[0].typ) {
			return l.load(through(args[0].value, summary.Element), t, call)
		}
	case "Add", "Slice", "SliceData": // of package unsafe
		return l.taint(all[0], l.join(all[1:]...))
	}
	result := l.fresh()
	l.move(result, l.join(all...), true)
	return result
}

// appended puts the new elements in a new array, so that appending to a table is not taken for a write to it.
func (l *lowerer) appended(call *ast.CallExpr, args []operand) value {
	t, added := elementOf(l.info.TypeOf(call)), l.alloc(nil)
	result := l.fresh()
	l.move(result, added, false)
	l.move(result, args[0].value, l.isEmptied(call.Args[0]))
	for _, arg := range args[1:] {
		v := l.convert(arg.value, arg.typ, t)
		if call.Ellipsis.IsValid() {
			l.move(result, arg.value, true)
			v = l.load(through(arg.value, summary.Element), t, call)
		}
		l.store(through(added, summary.Element), v, t, summary.Building, nil)
	}
	return result
}
