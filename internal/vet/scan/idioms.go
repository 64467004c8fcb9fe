package scan

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// countAsAppends restates "list[i] = x; i++" as the append that it is.
func (f *function) countAsAppends(l loop, all []access) []access {
	for i, a := range slices.Clone(all) {
		slot, ok := a.at.(*ast.IndexExpr)
		if !ok || a.op != opSet {
			continue
		}
		counter := f.variable(slot.Index)
		if counter == nil || within(counter.Pos(), l.body) || !slices.ContainsFunc(all, func(b access) bool { return b.root == counter && b.op == "+" }) {
			continue
		}
		all[i].op, all[i].at = opAppend, slot.X
		for j, b := range all {
			if b.at == slot.Index {
				all[j].op = "+"
			}
		}
	}
	return all
}

// dropSeeds leaves out "if first { least, first = x, false }", which only starts a minimum or maximum.
func (f *function) dropSeeds(l loop, all []access) []access {
	isExtreme := func(a access) bool {
		return slices.ContainsFunc(all, func(b access) bool { return oneOf(b.op, "min max") && overlap(a.place, b.place) })
	}
	for _, statement := range l.body.List {
		test, ok := statement.(*ast.IfStmt)
		if !ok {
			continue
		}
		condition := test.Cond
		if not, ok := condition.(*ast.UnaryExpr); ok && not.Op == token.NOT {
			condition = not.X
		}
		flag := f.variable(condition)
		inside := func(a access) bool { return within(a.at.Pos(), test.Body) || within(a.at.Pos(), test.Cond) }
		setsFlag := func(a access) bool { return a.root == flag && strings.HasPrefix(a.op, "=") }
		doesMore := func(a access) bool { return inside(a) && a.op != opRead && !setsFlag(a) && !isExtreme(a) }
		if flag != nil && slices.ContainsFunc(all, func(a access) bool { return inside(a) && setsFlag(a) }) && !slices.ContainsFunc(all, doesMore) {
			all = slices.DeleteFunc(all, inside)
		}
	}
	return all
}

// changesOtherEntry reports whether a write can add or delete an entry that the loop may or may not then visit.
func (f *function) changesOtherEntry(l loop, write access) bool {
	statement, ok := l.cursor.Node().(*ast.RangeStmt)
	if !ok {
		return false
	}
	entries := f.placeOf(statement.X, nil).then(element)
	return write.root != nil && write.root == entries.root && slices.Equal(write.path, entries.path)
}
