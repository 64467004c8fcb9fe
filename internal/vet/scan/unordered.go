package scan

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// fate is what becomes of a list or sequence that is in map order.
type fate int

const (
	isHarmless fate = iota // this use does not see the order
	isSorted
	isReturned
	isUsed
)

const orderAdvice = "Range over slices.Sorted(maps.Keys(m)), or keep the entries in an ordered.Map."

// findMapOrder reports where a map's order is exposed and can matter.
func (f *function) findMapOrder(c inspector.Cursor) {
	switch n := c.Node().(type) {
	case *ast.RangeStmt:
		if is[*types.Map](f.info.TypeOf(n.X)) || hazard.Is(fullName(f.objectOf(n.X)), hazard.OrderVisited) {
			f.findInLoop(n, f.rangeLoop(c, true))
		}
	case *ast.FuncLit:
		f.judgeCallback(c)
	case *ast.CallExpr:
		var sites []summary.Site
		switch name := f.calleeName(n); {
		case hazard.Is(name, hazard.OrderVisited) && f.receiver(n) != nil:
			if l, ok := f.callbackLoop(c); ok {
				f.findInLoop(n, l)
			} else {
				f.report(f.site(n, hazard.MapOrder, name+" visits the entries in no fixed order", orderAdvice))
			}
		case hazard.Is(name, hazard.OrderFiltered):
			if l, ok := f.callbackLoop(c); ok {
				l.runsThrough = true
				f.findInLoop(n, l)
			}
		case hazard.Is(name, hazard.OrderUsed):
			site := f.site(n, hazard.MapOrder, displayName(f.callee(n))+" is in map order, and the result depends on it", "Sort it first, as slices.Sorted(maps.Keys(m)) does.")
			if row, _ := hazard.Lookup(name); row.Cause != hazard.MapOrder {
				site = f.hazardSite(n, displayName(f.callee(n)), row.Fault)
				site.Name = name
			}
			site.Fix = f.sortSequence(n, parent(c).Node())
			site.Sortable = (hazard.IsReplaced(name) || strings.HasPrefix(name, "golang.org/x/")) && f.hasSortableKeys(n)
			sites = append(sites, site)
		case f.summaryOf(f.callee(n)) != nil:
			sites = f.summaryOf(f.callee(n)).Unordered
		}
		if len(sites) == 0 {
			return
		}
		switch f.fateOf(c, nil, 0) {
		case isReturned:
			f.node.Unordered = append(f.node.Unordered, sites[0])
		case isUsed:
			f.node.Sites = append(f.node.Sites, sites...)
		}
	}
}

func (f *function) findInLoop(n ast.Node, l loop) {
	var unknown []access
	l.unknown = &unknown
	why, returned := f.judge(l)
	if why == "" && len(unknown) == 0 {
		return
	}
	site := f.site(n, hazard.MapOrder, "the result of this loop depends on map order: "+why, orderAdvice)
	if why == "" {
		site.Message += "it calls " + f.describe(unknown[0]) + ", which changes something"
		delete(f.marks, n)
		site.When = summary.IfDisordered
		for c := range l.cursor.Preorder((*ast.CallExpr)(nil)) {
			if call := c.Node().(*ast.CallExpr); slices.ContainsFunc(unknown, func(a access) bool { return a.at == call || a.at == call.Fun }) {
				f.effectMarks[call] = site.Value
			}
		}
	}
	site.Sortable = f.hasSortableKeys(n)
	if statement, ok := n.(*ast.RangeStmt); ok && is[*types.Map](f.info.TypeOf(statement.X)) {
		site.Fix = f.sortRange(statement)
	}
	switch {
	case !returned:
		f.report(site)
	case f.signature.Params().Len() > 0 && f.isYield(f.signature.Params().At(0)):
		f.outer.node.Unordered = append(f.outer.node.Unordered, site)
	default:
		f.node.Unordered = append(f.node.Unordered, site)
	}
}

// hasSortableKeys is false for a loop over a map with addresses for keys, and for a call that is given one.
func (f *function) hasSortableKeys(n ast.Node) bool {
	var operand ast.Expr
	switch n := n.(type) {
	case *ast.RangeStmt:
		operand = n.X
	case *ast.CallExpr:
		operand = valueAt(n.Args, 0)
	}
	m, isMap := core(f.info.TypeOf(operand)).(*types.Map)
	return !isMap || !is[*types.Pointer](m.Key()) && !is[*types.Chan](m.Key()) && !isKind(m.Key(), types.UnsafePointer)
}

// judgeCallback notes whether a literal that is given to a function could be the body of a loop over a map.
func (f *function) judgeCallback(c inspector.Cursor) {
	literal := c.Node().(*ast.FuncLit)
	entry := f.info.TypeOf(literal).(*types.Signature).Params()
	if call, ok := c.Parent().Node().(*ast.CallExpr); !ok || !f.isFollowed(f.callee(call)) || entry.Len() == 0 || entry.Len() > 2 || c == f.cursor {
		return
	}
	l := loop{cursor: c, body: literal.Body, value: entry.At(entry.Len() - 1), runsThrough: true}
	if entry.Len() == 2 {
		l.key = entry.At(0)
	}
	why, _ := f.judge(l)
	f.nodeOf(f.symbolAt(literal.Pos())).Commutes = why == "" && literal.Type.Results == nil
}

// rangeLoop describes a range statement. Without keyed, its last variable is an entry's value.
func (f *function) rangeLoop(c inspector.Cursor, keyed bool) loop {
	n := c.Node().(*ast.RangeStmt)
	l := loop{cursor: c, body: n.Body, key: f.variable(n.Key), value: f.variable(n.Value)}
	if !keyed && n.Value == nil {
		l.key, l.value = nil, l.key
	}
	return l
}

func (f *function) callbackLoop(call inspector.Cursor) (loop, bool) {
	arguments := call.Node().(*ast.CallExpr).Args
	literal, ok := arguments[len(arguments)-1].(*ast.FuncLit)
	if !ok {
		return loop{}, false
	}
	entry := f.info.TypeOf(literal).(*types.Signature).Params()
	return loop{cursor: call.Child(literal), body: literal.Body, key: entry.At(0), value: entry.At(1)}, true
}

// fateOf follows an expression whose elements are in map order. unique names fields that hold the key.
func (f *function) fateOf(c inspector.Cursor, unique []string, depth int) fate {
	e, outer := c.Node().(ast.Expr), parent(c)
	if depth > 6 {
		return isUsed
	}
	switch n := outer.Node().(type) {
	case *ast.ReturnStmt:
		return isReturned
	case *ast.BinaryExpr:
		if !has(f.info.TypeOf(e), types.IsString) { // compared with nil
			return isHarmless
		}
	case *ast.RangeStmt:
		l := f.rangeLoop(outer, f.calleeName(e) != "maps.Values")
		if is[*types.Slice](f.info.TypeOf(e)) {
			if l.key != nil && l.key.Name() != "_" {
				return isUsed
			}
			l.key, l.value = l.value, nil // each was collected from one entry
		}
		if why, returned := f.judge(l); returned {
			return isReturned
		} else if why == "" {
			return isHarmless
		}
	case *ast.AssignStmt:
		if i := slices.Index(n.Rhs, e); i >= 0 {
			return f.fateAfter(outer, n.Lhs[i], unique, depth+1)
		}
	case *ast.ValueSpec:
		if i := slices.Index(n.Values, e); i >= 0 {
			return f.fateAfter(outer, n.Names[i], unique, depth+1)
		}
	case *ast.SelectorExpr:
		if f.calleeName(outer.Parent().Node()) == "reflect.MapIter.Next" {
			return f.fateInIteration(outer.Parent())
		}
		if f.objectOf(n) != nil && oneOf(fullName(f.objectOf(n)), "reflect.MapIter.Key reflect.MapIter.Value") {
			return isHarmless
		}
	case *ast.CallExpr:
		switch name := f.calleeName(n); {
		case isSort(name) && f.ordersFully(n, unique), f.isSortedBy(n):
			return isSorted
		case isSort(name):
		case f.isOutput(n), oneOf(name, "len cap clear slices.Contains slices.ContainsFunc slices.Min slices.Max maps.Collect maps.Insert"):
			return isHarmless
		case f.isConversion(n), oneOf(name, "append slices.Collect slices.AppendSeq slices.Values slices.Clone slices.DeleteFunc sort.Reverse"):
			return f.fateOf(outer, unique, depth+1)
		}
	}
	return isUsed
}

// isSortedBy reports whether a call is to a helper of this package that begins by sorting its only argument.
func (f *function) isSortedBy(call *ast.CallExpr) bool {
	callee := f.callee(call)
	if callee == nil || f.functions[callee.Origin()] == nil || len(call.Args) != 1 {
		return false
	}
	helper := f.functions[callee.Origin()]
	for c := range helper.cursor.Preorder((*ast.Ident)(nil)) {
		if params := helper.signature.Params(); f.info.Uses[c.Node().(*ast.Ident)] == params.At(0) {
			sort, ok := parent(c).Node().(*ast.CallExpr)
			return ok && isSort(f.calleeName(sort)) && helper.ordersFully(sort, nil)
		}
	}
	return false
}

// fateInIteration judges "for it.Next() {...}".
func (f *function) fateInIteration(next inspector.Cursor) fate {
	if n, ok := next.Parent().Node().(*ast.ForStmt); ok {
		if why, _ := f.judge(loop{cursor: next.Parent(), body: n.Body}); why == "" {
			return isHarmless
		}
	}
	return isUsed
}

// fateOfCollected follows the list that a loop appends to.
func (f *function) fateOfCollected(l loop, a access) fate {
	list, ok := a.at.(ast.Expr)
	c, found := l.cursor.FindNode(a.at)
	if !ok || !found || !is[*types.Slice](f.info.TypeOf(list)) && !has(f.info.TypeOf(list), types.IsString) {
		return isUsed
	}
	var unique []string
	for c := range c.Parent().Preorder((*ast.CompositeLit)(nil)) {
		literal := c.Node().(*ast.CompositeLit)
		fields, ok := pointee(f.info.TypeOf(literal)).Underlying().(*types.Struct)
		for i, e := range literal.Elts {
			if pair, isPair := e.(*ast.KeyValueExpr); isPair && l.key != nil && f.variable(pair.Value) == l.key {
				unique = append(unique, types.ExprString(pair.Key))
			} else if ok && l.key != nil && f.variable(e) == l.key {
				unique = append(unique, fields.Field(i).Name())
			}
		}
	}
	return f.fateAfter(l.cursor, list, unique, 0)
}

// fateAfter follows a variable or field through the rest of the function, from the node that fills it.
func (f *function) fateAfter(filled inspector.Cursor, list ast.Expr, unique []string, depth int) fate {
	v, result := f.variable(list), isHarmless
	root := f.placeOf(list, nil).root
	if root == nil {
		return isHarmless // blank, or left out of the state
	}
	for c := range f.cursor.Preorder((*ast.Ident)(nil), (*ast.SelectorExpr)(nil), (*ast.IndexExpr)(nil)) {
		e := c.Node().(ast.Expr)
		if e.Pos() < filled.Node().End() || f.objectOf(e) != f.objectOf(list) || !sameText(e, list) || !f.uses(e, root) || isAssigned(c) {
			continue
		}
		if f.calleeName(parent(c).Node()) == "append" && isAppendedTo(parent(c), list) {
			continue
		}
		switch use := f.fateOf(c, unique, depth); use {
		case isSorted:
			if result == isHarmless && !f.isSkippable(c, filled) {
				return isSorted
			}
		case isUsed:
			return isUsed
		default:
			result = max(result, use)
		}
	}
	switch {
	case v != nil && v.Kind() == types.ResultVar:
		return isReturned
	case v == nil || !within(v.Pos(), f.body) || isPackageVar(v): // it outlives the function
		return isUsed
	}
	return result
}

func isAppendedTo(call inspector.Cursor, list ast.Expr) bool {
	assign, ok := call.Parent().Node().(*ast.AssignStmt)
	return ok && len(assign.Lhs) == 1 && sameText(assign.Lhs[0], list)
}

// isSkippable reports whether a sort is under a condition that the filling is not, and that does not test the length.
func (f *function) isSkippable(sort, filled inspector.Cursor) bool {
	for test := range sort.Enclosing((*ast.IfStmt)(nil)) {
		if !test.Contains(filled) && !mentions(test.Node().(*ast.IfStmt).Cond, "len") {
			return true
		}
	}
	return false
}
