package scan

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/lockstep/lockstep/internal/vet/summary"
)

// target is where a value goes. A field stands for that field of every value of its type.
type target struct {
	symbol summary.Symbol // what it flows to; empty if it goes on with the enclosing expression, or nowhere
	holder summary.Symbol // what a reader of the value refers to
	typ    types.Type
	lasts  bool // it is a field or a package variable
}

// transfers visits each value that a node assigns, passes or returns.
func (f *function) transfers(n ast.Node, visit func(target, ast.Expr)) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		for i, to := range n.Lhs {
			visit(f.targetOf(to), n.Rhs[min(i, len(n.Rhs)-1)])
		}
	case *ast.ValueSpec:
		for i, name := range n.Names {
			if len(n.Values) > 0 {
				visit(f.targetOf(name), n.Values[min(i, len(n.Values)-1)])
			}
		}
	case *ast.SendStmt:
		to := f.targetOf(n.Chan)
		if channel, ok := to.typ.Underlying().(*types.Chan); ok {
			to.typ = channel.Elem()
		}
		to.symbol = summary.State
		visit(to, n.Value)
	case *ast.ReturnStmt:
		for i, result := range n.Results {
			visit(target{symbol: f.symbol.Result(), typ: f.signature.Results().At(i).Type()}, result)
		}
	case *ast.CompositeLit:
		f.transferElements(n, visit)
	case *ast.CallExpr:
		f.transferArguments(n, visit)
	}
}

func (f *function) transferElements(literal *ast.CompositeLit, visit func(target, ast.Expr)) {
	owner := pointee(f.info.TypeOf(literal))
	for i, value := range literal.Elts {
		var key ast.Expr
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			key, value = pair.Key, pair.Value
		}
		switch t := owner.Underlying().(type) {
		case *types.Struct:
			field, ok := f.objectOf(key).(*types.Var)
			if !ok {
				field = t.Field(i)
			}
			symbol := fieldSymbol(owner, field)
			visit(target{symbol, symbol, field.Type(), true}, value)
		case container:
			visit(target{typ: t.Elem()}, value)
			if m, ok := t.(*types.Map); ok {
				visit(target{typ: m.Key()}, key)
			}
		}
	}
}

func (f *function) transferArguments(call *ast.CallExpr, visit func(target, ast.Expr)) {
	if f.isConversion(call) {
		visit(target{typ: f.info.TypeOf(call)}, call.Args[0])
		return
	}
	signature, ok := f.info.TypeOf(call.Fun).Underlying().(*types.Signature)
	if !ok || f.isOutput(call) {
		return
	}
	callee, arguments := f.callee(call), f.arguments(call)
	receivers := len(arguments) - len(call.Args)
	for i, argument := range arguments {
		var to target
		index := min(i-receivers, signature.Params().Len()-1)
		if index >= 0 {
			to.typ = signature.Params().At(index).Type()
			if rest, ok := to.typ.(*types.Slice); ok && signature.Variadic() && index == signature.Params().Len()-1 && !call.Ellipsis.IsValid() {
				to.typ = rest.Elem()
			}
		}
		switch literal, isLiteral := ast.Unparen(call.Fun).(*ast.FuncLit); {
		case isLiteral && signature.Results().Len() == 0:
			to.symbol = parameterSymbol(f.symbolAt(literal.Pos()), index)
		case callee != nil && callee.Pkg() != nil && callee.Pkg().Path() == "sync/atomic":
			if i > 0 {
				to.symbol = f.atomicTarget(arguments[0])
			}
		case f.isFollowed(callee) && f.summaryOf(callee).Formula: // each call's arguments flow to that call's result alone
		case f.isFollowed(callee):
			to.symbol = parameterSymbol(f.symbolOf(callee), index+receivers)
			to.holder = to.symbol
		case f.isBuiltin(call):
			if name := f.calleeName(call); name == "copy" || name == "delete" && i > 0 {
				to.symbol = f.elementTarget(call.Args[0]).symbol
			}
		case callee == nil || isAbstract(callee) || changedArgument(callee) >= 0 || signature.Results().Len() == 0:
			to.symbol = summary.State
		}
		visit(to, argument)
	}
}

func (f *function) targetOf(e ast.Expr) (to target) {
	if v := f.variable(e); v != nil {
		return target{f.symbolOf(v), f.symbolOf(v), v.Type(), isPackageVar(v)}
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident: // blank
	case *ast.SelectorExpr:
		if steps := f.fieldsOf(e); len(steps) > 0 {
			last := steps[len(steps)-1]
			to.holder, to.lasts = fieldSymbol(last.owner, last.field), true
			if to.symbol = f.exemptField(e); to.symbol == "" {
				to.symbol = to.holder
			}
		}
	case *ast.IndexExpr:
		to = f.elementTarget(e.X)
		f.flow(e.Index, to.symbol)
	case *ast.StarExpr:
		to = f.elementTarget(e.X)
	default:
		to.symbol = summary.State
	}
	to.typ = f.info.TypeOf(e)
	return to
}

// elementTarget is for a store through a slice, map or pointer, whose memory the state may share.
func (f *function) elementTarget(e ast.Expr) target {
	to := f.targetOf(e)
	if isReference(to.typ) && f.exemptField(e) == "" && !isPackageVar(f.objectOf(e)) {
		to.symbol = summary.State
	}
	return to
}

// atomicTarget is for the first operand of package atomic, so that a counter which nothing reads is harmless.
func (f *function) atomicTarget(e ast.Expr) summary.Symbol {
	if address, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && address.Op == token.AND {
		return f.targetOf(address.X).symbol
	}
	return f.elementTarget(e).symbol
}

// exemptField returns the field on the way to a place that a tag keeps out of checksums.
func (s *scanner) exemptField(e ast.Expr) summary.Symbol {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		for _, step := range s.fieldsOf(e) {
			if step.exempt {
				return fieldSymbol(step.owner, step.field)
			}
		}
		if !is[*types.Pointer](s.info.TypeOf(e.X)) { // a skipped pointer may still lead into the state
			return s.exemptField(e.X)
		}
	case *ast.IndexExpr:
		return s.exemptField(e.X)
	}
	return ""
}

// flow records that everything an expression is computed from influences a symbol.
func (f *function) flow(e ast.Node, to summary.Symbol) {
	if e == nil || to == "" {
		return
	}
	from := func(symbol summary.Symbol) {
		if symbol != to {
			f.node.Flows = append(f.node.Flows, summary.Flow{From: symbol, To: to})
		}
	}
	ast.Inspect(e, func(n ast.Node) bool {
		if value, ok := f.values[n]; ok {
			from(value)
		}
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.Ident:
			if v := f.variable(n); v != nil {
				from(f.symbolOf(v))
			}
		case *ast.SelectorExpr:
			for _, step := range f.fieldsOf(n) {
				from(fieldSymbol(step.owner, step.field))
			}
		case *ast.CallExpr:
			if callee := f.callee(n); f.isFollowed(callee) {
				from(f.symbolOf(callee).Result())
				return f.summaryOf(callee).Formula
			}
			// An address that becomes a pointer again was only arithmetic within one object.
			return !f.isConversion(n) || !isKind(f.info.TypeOf(n), types.UnsafePointer)
		}
		return true
	})
}

// control records the influence of conditions, and of named results.
func (f *function) control(n ast.Node) {
	switch n := n.(type) {
	case *ast.IfStmt:
		f.guard(n.Cond, n.Body)
		f.guard(n.Cond, n.Else)
	case *ast.ForStmt:
		f.flow(n.Cond, summary.State)
	case *ast.RangeStmt:
		f.flow(n.X, summary.State)
	case *ast.SwitchStmt:
		f.flow(n.Tag, summary.State)
	case *ast.TypeSwitchStmt:
		f.flow(n.Assign, summary.State)
	case *ast.CaseClause:
		for _, e := range n.List {
			f.flow(e, summary.State)
		}
	case *ast.IncDecStmt:
		f.targetOf(n.X) // for the flow from its indices
	case *ast.CallExpr:
		if f.callee(n) == nil && !f.isBuiltin(n) && !f.isConversion(n) {
			f.flow(n.Fun, summary.State)
		}
	case *ast.BinaryExpr:
		if (n.Op == token.LAND || n.Op == token.LOR) && f.mayAct(n.Y) {
			f.flow(n.X, summary.State)
		}
	case *ast.FuncType:
		if f.signature != nil && n.Results != nil && n.End() <= f.body.Pos() {
			for _, field := range n.Results.List {
				for _, name := range field.Names {
					f.flow(name, f.symbol.Result())
				}
			}
		}
	}
}

// guard lets a condition influence what the statements under it do.
func (f *function) guard(condition ast.Expr, n ast.Stmt) {
	switch n := n.(type) {
	case nil:
	case *ast.BlockStmt:
		for _, statement := range n.List {
			f.guard(condition, statement)
		}
	case *ast.IncDecStmt:
		f.flow(condition, f.targetOf(n.X).symbol)
	case *ast.AssignStmt:
		for _, to := range n.Lhs {
			f.flow(condition, f.targetOf(to).symbol)
		}
		if f.mayAct(n) {
			f.flow(condition, summary.State)
		}
	case *ast.ExprStmt:
		if f.mayAct(n) {
			f.flow(condition, summary.State)
		}
	default:
		f.flow(condition, summary.State)
	}
}

// mayAct reports whether a node makes a call that could change something.
func (f *function) mayAct(n ast.Node) bool {
	for n := range ast.Preorder(n) {
		call, ok := n.(*ast.CallExpr)
		if !ok || f.isConversion(call) || f.isOutput(call) {
			continue
		}
		if f.isBuiltin(call) && !oneOf(f.calleeName(call), "copy delete clear close") {
			continue
		}
		if callee := f.callee(call); callee == nil || f.isFollowed(callee) || changedArgument(callee) >= 0 || callee.Signature().Results().Len() == 0 {
			return true
		}
	}
	return false
}
