package scan

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// value lowers an expression that has one value.
func (l *lowerer) value(e ast.Expr) value {
	if e == nil {
		return 0
	}
	if l.isConstant(e) {
		var marks []value
		for n := range ast.Preorder(e) {
			marks = append(marks, l.mark(n, 0))
		}
		return l.join(marks...)
	}
	v := l.evaluate(e)
	l.keys.note(e, v)
	if _, isCall := e.(*ast.CallExpr); isCall {
		return v
	}
	mark := l.mark(e, v)
	if selector, ok := e.(*ast.SelectorExpr); ok {
		mark = l.join(mark, l.mark(selector.Sel, v))
	}
	return l.taint(v, mark)
}

// taint returns a copy of a value that depends on another too.
func (l *lowerer) taint(v, by value) value {
	if by == 0 {
		return v
	}
	tainted := l.fresh()
	l.move(tainted, v, false)
	l.move(tainted, by, true)
	return tainted
}

func (l *lowerer) valueAs(e ast.Expr, t types.Type) value {
	return l.convert(l.value(e), l.info.TypeOf(e), t)
}

func (l *lowerer) evaluate(e ast.Expr) value {
	if f, ok := l.objectOf(e).(*types.Func); ok {
		return l.functionValue(e, f)
	}
	t := l.info.TypeOf(e)
	switch n := e.(type) {
	case *ast.ParenExpr:
		return l.value(n.X)
	case *ast.FuncLit:
		return l.literal(n)
	case *ast.CompositeLit:
		return l.composite(n)
	case *ast.CallExpr:
		return append(l.call(n), 0)[0]
	case *ast.TypeAssertExpr:
		return l.assert(l.value(n.X), l.info.TypeOf(n.Type), n)
	case *ast.BinaryExpr:
		left := l.whole(l.value(n.X), l.info.TypeOf(n.X))
		if n.Op == token.LAND || n.Op == token.LOR {
			defer l.under(left)()
		}
		return l.join(left, l.whole(l.value(n.Y), l.info.TypeOf(n.Y)))
	case *ast.UnaryExpr:
		return l.unary(n)
	case *ast.SliceExpr:
		var whole value
		if is[*types.Array](l.info.TypeOf(n.X)) {
			whole = l.address(l.locate(n.X), n)
		} else {
			whole = l.value(n.X)
		}
		return l.taint(whole, l.join(l.value(n.Low), l.value(n.High), l.value(n.Max)))
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		return l.load(l.locate(e), t, e)
	}
	return 0
}

func (l *lowerer) unary(n *ast.UnaryExpr) value {
	switch n.Op {
	case token.AND:
		if literal, ok := ast.Unparen(n.X).(*ast.CompositeLit); ok {
			return l.boxed(l.value(literal), nil)
		}
		return l.address(l.locate(n.X), n)
	case token.ARROW:
		queue, t := through(l.value(n.X), summary.Element), elementOf(l.info.TypeOf(n.X))
		received := l.load(queue, t, n)
		l.store(queue, 0, t, summary.Removing, n)
		return received
	}
	return l.value(n.X)
}

// boxed returns a pointer to a new copy of a value.
func (l *lowerer) boxed(v value, t types.Type) value {
	pointer := l.alloc(nil)
	l.store(through(pointer), v, t, summary.Building, nil)
	return pointer
}

// locate returns the memory that an expression denotes, which may be a temporary.
func (l *lowerer) locate(e ast.Expr) location {
	if v := l.variable(e); v != nil {
		if v.Pkg() != l.pkg && l.imported[v.Pkg().Path()] == nil {
			return location{base: l.taint(l.opaque(v.Type()), l.mark(nameIn(e), 0)), direct: true}
		}
		return location{base: l.slot(v), direct: true, shared: isPackageVar(v) || l.captured[v]}
	}
	switch n := ast.Unparen(e).(type) {
	case *ast.Ident: // nil, or blank
		return location{direct: true}
	case *ast.StarExpr:
		return through(l.value(n.X))
	case *ast.SelectorExpr:
		if steps := l.fieldsOf(n); len(steps) > 0 && l.info.Selections[n].Kind() == types.FieldVal {
			return l.walk(l.holder(n.X), steps, nil)
		}
	case *ast.IndexExpr:
		return l.locateElement(n)
	}
	return location{base: l.value(e), direct: true}
}

// holder is locate, but for a pointer it returns that pointer as a temporary.
func (l *lowerer) holder(e ast.Expr) location {
	if is[*types.Pointer](l.info.TypeOf(e)) {
		return location{base: l.value(e), direct: true}
	}
	return l.locate(e)
}

// walk follows fields, and the pointers between them.
func (l *lowerer) walk(p location, steps []fieldStep, at ast.Node) location {
	for _, step := range steps {
		if is[*types.Pointer](step.owner) {
			p = through(l.load(p, step.owner, at))
		}
		p = p.then(l.field(step))
	}
	return p
}

func (l *lowerer) field(step fieldStep) summary.Symbol {
	symbol := fieldSymbol(step.owner, step.field)
	if step.exempt && namedOf(step.owner) == nil {
		l.out.Fields[symbol] = summary.Field{Exempt: true}
	}
	return symbol
}

func (l *lowerer) locateElement(n *ast.IndexExpr) (p location) {
	switch core(l.info.TypeOf(n.X)).(type) {
	case *types.Basic:
		return location{base: l.join(l.value(n.X), l.value(n.Index)), direct: true}
	case *types.Array:
		p = l.locate(n.X).then(summary.Element)
	default:
		p = through(l.value(n.X), summary.Element)
	}
	// Even a constant index chooses one element of many.
	p.index = l.join(p.index, l.whole(l.value(n.Index), l.info.TypeOf(n.Index)), l.fresh())
	return p
}

func (l *lowerer) composite(n *ast.CompositeLit) value {
	t := l.info.TypeOf(n)
	owner := pointee(t) // an element's literal may leave out its &
	built := location{base: l.fresh(), direct: true}
	if is[*types.Slice](owner) || is[*types.Map](owner) {
		built = through(l.alloc(owner))
	}
	for i, e := range n.Elts {
		var key ast.Expr
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			key, e = pair.Key, pair.Value
		}
		step, held := summary.Element, elementOf(owner)
		switch u := core(owner).(type) {
		case *types.Struct:
			if key != nil {
				for i = 0; u.Field(i).Name() != key.(*ast.Ident).Name; {
					i++
				}
			}
			step, held = l.field(fieldStep{owner, u.Field(i), isExemptTag(u.Tag(i))}), u.Field(i).Type()
		case *types.Map:
			if v := l.valueAs(key, u.Key()); v != 0 {
				l.store(built.then(summary.Key), v, u.Key(), summary.Building, nil)
			}
		}
		v := l.valueAs(e, held)
		if l.hook(step, v, owner); v != 0 || step != summary.Element {
			l.store(built.then(step), v, held, summary.Building, nil)
		}
	}
	if owner != t {
		return l.boxed(built.base, nil)
	}
	return built.base
}

// hook notes that a value is put in a field, if that is one of a Game's functions.
func (l *lowerer) hook(field summary.Symbol, v value, owner types.Type) {
	name, isHook := strings.CutPrefix(string(field), report.Module+".Game.")
	if !isHook || v == 0 || !oneOf(name, "New Step Loaded Restored Draw Outcome Bot") {
		return
	}
	state := types.NewPointer(asGame(owner).TypeArgs().At(0))
	l.emit(summary.Op{Kind: summary.Hook, Name: summary.Symbol(name), From: v, Types: []summary.Type{l.typeOf(state)}}, nil)
	l.out.Declares, l.out.HasEntries = true, true
}

// values lowers the right side of an assignment to count places, and returns the types too.
func (l *lowerer) values(list []ast.Expr, count int) (all []operand) {
	if len(list) != 1 || count < 2 {
		for _, e := range list {
			all = append(all, operand{l.value(e), l.info.TypeOf(e)})
		}
		return all
	}
	e := ast.Unparen(list[0])
	var results []value
	switch n := e.(type) {
	case *ast.CallExpr:
		results = l.call(n)
	case *ast.IndexExpr:
		p := l.locate(n)
		keys := location{base: p.base, path: []summary.Symbol{summary.Key}, index: p.index}
		results = []value{l.load(p, elementOf(l.info.TypeOf(n.X)), n), l.load(keys, types.Typ[types.Bool], n)}
	default:
		v := l.value(e)
		results = []value{v, l.whole(v, nil)}
	}
	tuple, _ := l.info.TypeOf(e).(*types.Tuple)
	for i, v := range results {
		if all = append(all, operand{value: v}); i < tuple.Len() {
			all[i].typ = tuple.At(i).Type()
		}
	}
	return all
}

// operand is a value with its type.
type operand struct {
	value value
	typ   types.Type
}
