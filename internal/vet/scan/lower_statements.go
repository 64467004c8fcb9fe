package scan

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/lockstep/lockstep/internal/vet/summary"
)

// target is a statement that a break or a continue can leave.
type target struct {
	label  string
	isLoop bool
	guard  value // of a loop's body
}

// exit is a jump. What it passes over depends on the guard that it is under.
type exit struct {
	guard value
	depth int // of the target that it leaves; -1 for the function
}

// under makes what follows depend on a condition, until its result is called.
func (l *lowerer) under(condition value) (restore func()) {
	outer := l.guard
	if condition != 0 {
		l.guard = l.produce(summary.Op{Kind: summary.Branch, From: condition}, nil)
	}
	return func() { l.guard = outer }
}

func (l *lowerer) statements(list []ast.Stmt) {
	outer := l.guard
	l.depth++
	for _, s := range list {
		before := len(l.exits)
		if l.statement(s, ""); len(l.exits) == before {
			continue
		}
		l.guard = l.produce(summary.Op{Kind: summary.Branch}, nil)
		for _, e := range l.exits[before:] {
			l.depend(l.guard, e.guard)
		}
	}
	l.guard, l.depth = outer, l.depth-1
}

// depend puts a guard under another.
func (l *lowerer) depend(guard, on value) {
	if on != 0 && on != guard {
		l.code.Ops = append(l.code.Ops, summary.Op{Kind: summary.Copy, To: guard, Guard: on})
	}
}

func (l *lowerer) statement(s ast.Stmt, label string) {
	switch n := s.(type) {
	case *ast.BlockStmt:
		l.statements(n.List)
	case *ast.LabeledStmt:
		clear(l.depths) // a goto may come back here
		l.statement(n.Stmt, n.Label.Name)
	case *ast.ExprStmt:
		l.value(n.X)
	case *ast.DeferStmt:
		l.value(n.Call)
	case *ast.GoStmt:
		defer l.under(l.mark(n, 0))()
		l.value(n.Call)
	case *ast.DeclStmt:
		for _, spec := range n.Decl.(*ast.GenDecl).Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok {
				l.declaration(spec)
			}
		}
	case *ast.AssignStmt:
		l.assignment(n)
	case *ast.IncDecStmt:
		start := len(l.code.Ops)
		if l.update(n.X, 0); n.Tok == token.DEC {
			l.markDraining(start)
		}
	case *ast.SendStmt:
		t := elementOf(l.info.TypeOf(n.Chan))
		l.store(through(l.value(n.Chan), summary.Element), l.valueAs(n.Value, t), t, summary.Plainly, n)
	case *ast.ReturnStmt:
		for i, result := range l.values(n.Results, len(l.code.Results)) {
			if result.value == 0 && l.returnsError(n) && i < len(n.Results)-1 {
				continue // the caller goes by the error
			}
			t := l.signature.Results().At(i).Type()
			l.store(location{base: l.code.Results[i], direct: true}, l.convert(result.value, result.typ, t), t, summary.Plainly, nil)
		}
		l.leave(-1, true)
	case *ast.BranchStmt:
		l.branch(n)
	case *ast.IfStmt:
		l.ifStatement(n)
	case *ast.ForStmt:
		l.statement(n.Init, "")
		l.loop(label, func(value) {
			branch := len(l.code.Ops) - 1
			if condition := l.value(n.Cond); condition != 0 {
				l.code.Ops[branch].From = condition
				l.keys.ask(l, n, n.Cond, branch, branch)
			}
			l.statement(n.Body, "")
			l.statement(n.Post, "")
		})
	case *ast.RangeStmt:
		l.rangeStatement(n, label)
	case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		defer l.enter(target{label: label})()
		l.cases(s)
	}
}

// enter begins a statement that can be left, and returns what ends it.
func (l *lowerer) enter(t target) (end func()) {
	outer := l.guard
	l.targets, l.depth = append(l.targets, t), l.depth+1
	return func() {
		l.depth--
		l.guard, l.targets = outer, l.targets[:len(l.targets)-1]
		l.exits = slices.DeleteFunc(l.exits, func(e exit) bool { return e.depth == len(l.targets) })
	}
}

func (l *lowerer) loop(label string, body func(guard value)) {
	guard := l.produce(summary.Op{Kind: summary.Branch}, nil)
	defer l.enter(target{label, true, guard})()
	l.guard = guard
	body(guard)
}

func (l *lowerer) branch(n *ast.BranchStmt) {
	if n.Tok == token.GOTO {
		l.leave(-1, true)
	}
	for depth, t := range slices.Backward(l.targets) {
		if n.Tok != token.FALLTHROUGH && (n.Label == nil && (t.isLoop || n.Tok == token.BREAK) || n.Label != nil && n.Label.Name == t.label) {
			l.leave(depth, n.Tok == token.BREAK)
			return
		}
	}
}

// leave notes a jump out of the target at a depth, or to its end. It cuts short each loop that it leaves.
func (l *lowerer) leave(depth int, ends bool) {
	for i, t := range l.targets {
		if t.isLoop && (i > depth || i == depth && ends) {
			l.depend(t.guard, l.guard)
		}
	}
	l.exits = append(l.exits, exit{l.guard, depth})
}

func (l *lowerer) ifStatement(n *ast.IfStmt) {
	start := len(l.code.Ops)
	l.statement(n.Init, "")
	condition, exits := l.value(n.Cond), len(l.exits)
	for i, body := range []ast.Stmt{n.Body, n.Else} {
		if body == nil || l.isAlways(n.Cond, i == 1) {
			continue
		}
		restore := l.under(condition)
		if condition != 0 {
			l.keys.ask(l, n, n.Cond, start, len(l.code.Ops)-1)
		}
		l.depth++ // an else-if has statements of its own
		l.statement(body, "")
		l.depth--
		restore()
	}
	if l.passesErrorOn(n) { // a match that cannot start does not desync
		l.exits = l.exits[:exits]
	}
}

// isAlways reports whether constants settle a condition, as a debugging switch does. One that depends on the machine does not.
func (l *lowerer) isAlways(condition ast.Expr, truth bool) bool {
	if v := l.info.Types[condition].Value; v != nil {
		return constant.BoolVal(v) == truth && !slices.ContainsFunc(slices.Collect(ast.Preorder(condition)), func(n ast.Node) bool { return l.marks[n] != "" })
	}
	both, ok := ast.Unparen(condition).(*ast.BinaryExpr)
	return ok && (both.Op == token.LAND && !truth || both.Op == token.LOR && truth) && (l.isAlways(both.X, truth) || l.isAlways(both.Y, truth))
}

// passesErrorOn recognises "if err != nil { return ..., err }".
func (l *lowerer) passesErrorOn(n *ast.IfStmt) bool {
	test, ok := n.Cond.(*ast.BinaryExpr)
	if !ok || test.Op != token.NEQ || n.Else != nil || !isError(l.info.TypeOf(test.X)) || len(n.Body.List) == 0 {
		return false
	}
	ret, ok := n.Body.List[len(n.Body.List)-1].(*ast.ReturnStmt)
	return ok && l.returnsError(ret)
}

func (l *lowerer) cases(s ast.Stmt) {
	var subject value
	var body *ast.BlockStmt
	switch n := s.(type) {
	case *ast.SwitchStmt:
		l.statement(n.Init, "")
		subject, body = l.whole(l.value(n.Tag), l.info.TypeOf(n.Tag)), n.Body
	case *ast.TypeSwitchStmt:
		l.statement(n.Init, "")
		subject, body = l.value(switched(n)), n.Body
	case *ast.SelectStmt:
		subject, body = l.mark(n, 0), n.Body
	}
	l.guard = l.produce(summary.Op{Kind: summary.Branch, From: subject}, nil)
	for _, clause := range body.List {
		switch clause := clause.(type) {
		case *ast.CommClause:
			before := len(l.code.Ops)
			l.statement(clause.Comm, "")
			for _, op := range l.code.Ops[before:] {
				if op.Kind == summary.Load {
					l.move(l.guard, op.To, true)
				}
			}
			l.statements(clause.Body)
		case *ast.CaseClause:
			for _, e := range clause.List {
				if !l.info.Types[e].IsType() {
					l.move(l.guard, l.whole(l.value(e), l.info.TypeOf(e)), true)
				}
			}
			if v, ok := l.info.Implicits[clause].(*types.Var); ok {
				l.variables[v] = l.assert(subject, v.Type(), clause)
			}
			l.statements(clause.Body)
		}
	}
}

func switched(n *ast.TypeSwitchStmt) ast.Expr {
	if assign, ok := n.Assign.(*ast.AssignStmt); ok {
		return ast.Unparen(assign.Rhs[0]).(*ast.TypeAssertExpr).X
	}
	return ast.Unparen(n.Assign.(*ast.ExprStmt).X).(*ast.TypeAssertExpr).X
}

func (l *lowerer) rangeStatement(n *ast.RangeStmt, label string) {
	t, source := l.info.TypeOf(n.X), l.value(n.X)
	order := l.mark(n, source)
	l.loop(label, func(guard value) {
		key, element := operand{typ: types.Typ[types.Int]}, operand{typ: elementOf(t)}
		elements := location{base: source, direct: is[*types.Array](t), path: []summary.Symbol{summary.Element}}
		count := source
		switch u := core(t).(type) {
		case *types.Signature:
			count, key, element = l.iterate(source, u, n)
		case *types.Basic:
			key.value, element.value = source, source
		case *types.Map:
			key = operand{l.load(through(source, summary.Key), u.Key(), n.X), u.Key()}
			count, element.value = key.value, l.load(elements, element.typ, n.X)
		case *types.Chan:
			key = operand{l.load(elements, element.typ, n.X), element.typ}
			count = key.value
		default:
			if n.Value != nil {
				element.value = l.load(elements, element.typ, n.X)
			}
		}
		l.move(guard, l.join(count, order), true)
		for i, to := range []ast.Expr{n.Key, n.Value} {
			if from := [...]operand{key, element}[i]; to != nil {
				l.assign(to, operand{l.taint(from.value, order), from.typ})
			}
		}
		l.statement(n.Body, "")
	})
}

// iterate calls a range function with a callback that hands its arguments to the loop. called depends on whether it does.
func (l *lowerer) iterate(function value, signature *types.Signature, n *ast.RangeStmt) (called value, key, element operand) {
	symbol := l.symbolAt(n.Pos()) + "yield"
	l.out.Code[symbol] = &summary.Code{
		Values: 3, Params: []value{1, 2}, Free: []value{1, 2, 3},
		Ops: []summary.Op{{Kind: summary.Store, To: 3, Direct: true, Scalar: true}},
	}
	called, key.value, element.value = l.fresh(), l.fresh(), l.fresh()
	yielded := core(signature.Params().At(0).Type()).(*types.Signature).Params()
	for i, part := range []*operand{&key, &element}[:yielded.Len()] {
		part.typ = yielded.At(i).Type()
	}
	yield := l.produce(summary.Op{Kind: summary.Closure, Name: symbol, Args: []value{key.value, element.value, called}}, nil)
	l.emit(summary.Op{Kind: summary.CallValue, From: function, Args: []value{yield}}, n.X)
	return called, key, element
}
