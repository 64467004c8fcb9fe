package scan

import (
	"go/ast"
	"go/types"

	"github.com/lockstep/lockstep/internal/vet/summary"
)

func (l *lowerer) declaration(spec *ast.ValueSpec) {
	if _, isVariable := l.info.Defs[spec.Names[0]].(*types.Var); !isVariable {
		return
	}
	for i, from := range l.values(spec.Values, len(spec.Names)) {
		l.assign(spec.Names[i], from)
	}
}

func (l *lowerer) assignment(n *ast.AssignStmt) {
	if _, isUpdate := operatorOf(n.Tok); isUpdate {
		l.update(n.Lhs[0], l.join(l.value(n.Rhs[0]), l.mark(n, 0)))
		return
	}
	for i, to := range n.Lhs {
		if from := valueAt(n.Rhs, i); from != nil && l.empties(from, to) {
			l.reset(l.locate(to), summary.Removing)
			l.reset(through(l.value(to), summary.Element), summary.Plainly)
		}
	}
	for i, from := range l.values(n.Rhs, len(n.Lhs)) {
		start := len(l.code.Ops)
		l.assign(n.Lhs[i], from)
		if len(n.Lhs) == len(n.Rhs) && l.drains(n.Rhs[i], n.Lhs[i]) {
			l.markDraining(start)
		}
	}
}

// empties recognises the right sides of "x = x[:0]" and "x = append(x[:0], ...)".
func (l *lowerer) empties(from, to ast.Expr) bool {
	if call, ok := ast.Unparen(from).(*ast.CallExpr); ok && len(call.Args) > 0 {
		from = call.Args[0]
	}
	return l.isEmptied(from) && sameText(ast.Unparen(from).(*ast.SliceExpr).X, to) && l.isRepeatable(to)
}

func (l *lowerer) isEmptied(e ast.Expr) bool {
	slice, ok := ast.Unparen(e).(*ast.SliceExpr)
	if !ok {
		return false
	}
	high, known := l.numberOf(slice.High)
	return known && high == 0
}

// update is for x++ and x += y.
func (l *lowerer) update(to ast.Expr, by value) {
	p, t := l.locate(to), l.info.TypeOf(to)
	l.put(to, p, l.join(l.load(p, t, to), by), t)
}

func (l *lowerer) assign(to ast.Expr, from operand) {
	t := l.info.TypeOf(to)
	if id, ok := to.(*ast.Ident); ok && id.Name == "_" {
		return
	} else if v, isNew := l.info.Defs[id].(*types.Var); isNew && !isPackageVar(v) && !l.captured[v] {
		l.move(l.slot(v), l.convert(from.value, from.typ, t), isScalar(t))
		l.depths[v] = l.depth
		return
	}
	l.renew(to)
	p, v := l.locate(to), l.convert(from.value, from.typ, t)
	if selector, ok := ast.Unparen(to).(*ast.SelectorExpr); ok && len(l.fieldsOf(selector)) > 0 {
		steps := l.fieldsOf(selector)
		l.hook(p.path[len(p.path)-1], v, steps[len(steps)-1].owner)
	}
	l.put(to, p, v, t)
	l.reset(p, summary.Plainly)
}

// renew gives a local a new value of its own if all of it, or one field, is about to be replaced for all that follows.
// Otherwise the copy of a table would seem to share the table's memory even after it has been cloned.
func (l *lowerer) renew(to ast.Expr) {
	selector, isField := to.(*ast.SelectorExpr)
	if isField {
		to = selector.X
	}
	v := l.variable(to)
	if v == nil || l.depths[v] != l.depth || l.captured[v] || isPackageVar(v) {
		return
	}
	fields, isStruct := core(v.Type()).(*types.Struct)
	if isField && (!isStruct || len(l.fieldsOf(selector)) != 1 || isPlain(l.info.TypeOf(selector))) {
		return
	}
	old, renewed := location{base: l.slot(v), direct: true}, location{base: l.fresh(), direct: true}
	for i := 0; isField && i < fields.NumFields(); i++ {
		if field, t := fieldSymbol(v.Type(), fields.Field(i)), fields.Field(i).Type(); fields.Field(i).Name() != selector.Sel.Name {
			l.store(renewed.then(field), l.load(old.then(field), t, to), t, summary.Building, nil)
		}
	}
	l.variables[v] = renewed.base
}

// put stores a value, and in a map its key too.
func (l *lowerer) put(to ast.Expr, p location, v value, t types.Type) {
	l.store(p, v, t, summary.Plainly, to)
	if entry, ok := ast.Unparen(to).(*ast.IndexExpr); ok {
		if m, ok := core(l.info.TypeOf(entry.X)).(*types.Map); ok {
			p.path = []summary.Symbol{summary.Key}
			key := p.index
			if !isScalar(m.Key()) && l.isRepeatable(entry.Index) {
				key = l.valueAs(entry.Index, m.Key())
			}
			l.store(p, key, m.Key(), summary.Plainly, to)
		}
	}
}

// drains reports whether an assignment gives a zero value, or a part of the same list.
func (l *lowerer) drains(from, to ast.Expr) bool {
	switch n := ast.Unparen(from).(type) {
	case *ast.SliceExpr:
		return sameText(n.X, to)
	case *ast.CompositeLit:
		return len(n.Elts) == 0
	}
	typed := l.info.Types[from]
	return typed.IsNil() || typed.Value != nil && oneOf(typed.Value.ExactString(), `0 false ""`)
}

func (l *lowerer) markDraining(start int) {
	for i := range l.code.Ops[start:] {
		l.code.Ops[start+i].Drains = true
	}
}
