package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"
)

// valueScope is what the pass Values knows about a file.
type valueScope struct {
	bodies
	captured, addressed map[*types.Var]bool
	// These are noted at a node, for when the walk comes to a child of it.
	arguments map[ast.Expr]string // what to put before it
	assigned  map[ast.Expr][]int32
}

// Values makes a site of each read of memory, each result that is stored, returned or branched on,
// and each call into code that is not among the packages. It comes after Statements and after all other passes.
func Values(pkgs []*packages.Package) Pass {
	known := bodiesIn(pkgs)
	return func(f *file, n ast.Node) bool {
		if f.values == nil {
			f.values = &valueScope{known, map[*types.Var]bool{}, map[*types.Var]bool{}, map[ast.Expr]string{}, map[ast.Expr][]int32{}}
			f.findSharedLocals()
		}
		switch n := n.(type) {
		case constantExpr:
			return true
		case *ast.BlockStmt:
			f.startingValues(n)
		case ast.Expr:
			if start, ok := f.values.arguments[n]; ok {
				f.wrap(n, start)
			}
			if !f.isUnsafeOperand() {
				f.value(n)
			}
		}
		f.noteFlow(n)
		return true
	}
}

// isUnsafeOperand reports whether the present node is where an address must stay within one expression.
func (f *file) isUnsafeOperand() bool {
	for _, n := range slices.Backward(f.ancestors) {
		switch n := n.(type) {
		case ast.Stmt:
			return false
		case *ast.CallExpr:
			_, isQualified := n.Fun.(*ast.SelectorExpr)
			if f.converts(n, types.Uintptr, types.UnsafePointer) || isQualified && f.Types[n.Fun].IsBuiltin() {
				return true
			}
		}
	}
	return false
}

// startingValues traces a function's parameters and a loop's variables, by assigning each to itself.
func (f *file) startingValues(body *ast.BlockStmt) {
	var names []*ast.Ident
	var traits Traits
	var reads []int32
	switch parent := f.parent().(type) {
	case *ast.FuncDecl:
		names, traits = namesIn(parent.Recv, parent.Type.Params), Parameter
	case *ast.FuncLit:
		names, traits = namesIn(parent.Type.Params), Parameter
	case *ast.RangeStmt:
		names, traits, reads = f.loopVariables(parent)
		traits |= Ranged
	}
	owner, isTraced := f.owners[body]
	for i := 0; i < len(names) && isTraced; i++ {
		v := f.Defs[names[i]].(*types.Var)
		location := f.variableLocation(v)
		if traits.Has(Parameter | Entry) {
			start := &f.result.Flows[owner]
			start.Defines, start.Reads = append(start.Defines, location), reads
		}
		if !isWorthTracing(v.Type()) {
			continue
		}
		site := f.add(names[i].Pos(), Site{Kind: Value, Subject: v.Name(), Offset: int(names[i].Pos() - f.syntax.FileStart)})
		flow := Flow{Parent: owner, Within: owner, Function: f.owner(Function), Reads: append([]int32{location}, reads...), Writes: []int32{location}, Traits: traits | opacity(v.Type())}
		if traits == Parameter {
			flow.Function = owner
		}
		f.result.Flows[site] = flow
		f.Open(body.Lbrace+1, fmt.Sprintf("%s = %s%d, %[1]s); ", v.Name(), f.spy("Value"), site))
	}
}

func (f *file) loopVariables(loop *ast.RangeStmt) (names []*ast.Ident, traits Traits, reads []int32) {
	variables := []ast.Expr{loop.Key, loop.Value}
	switch core(f.TypeOf(loop.X)).(type) {
	case *types.Map, *types.Signature, *types.Chan:
		traits = Entry
	default:
		variables, traits = variables[1:], Loads // an index only counts
	}
	for _, e := range variables {
		if name, ok := e.(*ast.Ident); ok && loop.Tok == token.DEFINE && name.Name != "_" {
			names = append(names, name)
		}
	}
	if element := elementOf(f.TypeOf(loop.X)); element != nil {
		reads = f.partsOf(element, []int32{f.elementLocation("[]", element)})
	}
	return names, traits, reads
}

func opacity(t types.Type) Traits {
	if holdsReference(t) {
		return Opaque
	}
	return 0
}

const maxTracedWords = 32

// isWorthTracing leaves out what is large, and what a trace could tell only as nil or not.
func isWorthTracing(t types.Type) bool {
	switch core(t).(type) {
	case *types.Pointer, *types.Signature, *types.Chan:
		return false
	}
	return words(t) <= maxTracedWords
}

// words measures a type roughly, also one that has type parameters.
func words(t types.Type) (n int64) {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return min(t.Len(), maxTracedWords+1) * words(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			n += words(field.Type())
		}
		return min(n, maxTracedWords+1)
	case *types.Tuple:
		for v := range t.Variables() {
			n = max(n, words(v.Type()))
		}
		return n
	}
	return 1
}

func (f *file) value(e ast.Expr) {
	call, isCall := e.(*ast.CallExpr)
	if isCall && f.isPostponed(call) {
		return
	}
	if isCall && f.calleeOf(call) == outside && f.outsideCall(call) {
		return
	}
	isResult, branches := f.role(e)
	isAnswer := isCall && f.calleeOf(call) >= dynamic
	if f.owner(Function) == noSite || !isResult && !isAnswer && !f.isLoad(e) || !f.canWrap(e) || !isAnswer && !isWorthTracing(f.TypeOf(e)) || !f.keepsOrder(e) {
		return
	}
	traits := opacity(f.TypeOf(e))
	if branches {
		traits |= Branches
	}
	f.wrapValue(e, f.addValue(e, e.Pos(), Site{Kind: Value}, traits), false)
}

func (f *file) isPostponed(call *ast.CallExpr) bool {
	switch parent := f.parent().(type) {
	case *ast.DeferStmt:
		return parent.Call == call
	case *ast.GoStmt:
		return parent.Call == call
	}
	return false
}

func (f *file) addValue(e ast.Expr, at token.Pos, site Site, traits Traits) int {
	site.Subject, site.Offset = f.excerpt(e), int(e.End()-f.syntax.FileStart)
	number := f.add(at, site)
	f.result.Flows[number] = Flow{
		Parent: f.owner(Statement), Function: f.owner(Function), Within: f.owner(Value, Call, Statement),
		Writes: f.values.assigned[e], Traits: traits,
	}
	f.owners[e] = number
	return number
}

func (f *file) wrapValue(e ast.Expr, site int, isOutside bool) {
	results, isTuple := f.TypeOf(e).(*types.Tuple)
	switch {
	case isTuple:
		f.Open(e.Pos(), f.spy(map[int]string{2: "Two", 3: "Three"}[results.Len()]))
		f.Close(e.End(), fmt.Sprintf(").At(%d, %t)", site, isOutside))
	case isOutside:
		f.wrap(e, fmt.Sprintf("%s%d, ", f.spy("Result"), site))
	default:
		f.wrap(e, fmt.Sprintf("%s%d, ", f.spy("Value"), site))
	}
}

// role reports whether an expression is stored, returned or branched on, and whether it is the last of those.
func (f *file) role(e ast.Expr) (isResult, branches bool) {
	switch parent := f.ancestors[len(f.ancestors)-1].(type) {
	case *ast.AssignStmt:
		isResult = slices.Contains(parent.Rhs, e)
	case *ast.ValueSpec:
		isResult = slices.Contains(parent.Values, e)
	case *ast.ReturnStmt:
		isResult = true
	case *ast.SendStmt:
		return parent.Value == e, false
	case *ast.IfStmt, *ast.ForStmt, *ast.SwitchStmt:
		return true, true
	case *ast.CaseClause:
		branches = f.Types[e].IsValue()
	case *ast.TypeAssertExpr:
		branches = parent.Type == nil
	case *ast.RangeStmt:
		switch core(f.TypeOf(e)).(type) {
		case *types.Slice, *types.Map, *types.Basic:
			branches = parent.X == e
		}
	}
	return branches || isResult && !isName(e), branches
}

func (f *file) isLoad(e ast.Expr) bool {
	if _, isParen := e.(*ast.ParenExpr); isParen {
		return false
	}
	location, ok := f.locationOf(e)
	if _, isRanged := f.parent().(*ast.RangeStmt); isRanged { // an array there may not even be evaluated
		return false
	}
	return ok && f.result.Locations[location].Scope != Local && f.isReadWhole(e)
}

// canWrap reports whether an expression keeps its type as the argument of a generic function.
func (f *file) canWrap(e ast.Expr) bool {
	typed := f.Types[e]
	if !typed.IsValue() || typed.IsNil() || typed.Value != nil || typed.Type == nil || words(typed.Type) > maxTracedWords || f.takesTypeFromContext(e) {
		return false
	}
	results, isTuple := typed.Type.(*types.Tuple)
	switch e := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		// These take their type from their operands, which may take theirs from the context.
		if f.calleeOf(e) == builtin && len(e.Args) > 0 && !slices.ContainsFunc(e.Args, func(a ast.Expr) bool { return !f.takesTypeFromContext(a) }) {
			return false
		}
		return !isTuple || results.Len() == 2 || results.Len() == 3
	case *ast.BinaryExpr, *ast.UnaryExpr:
		if receive, ok := e.(*ast.UnaryExpr); ok && receive.Op == token.ARROW && f.isSelected(e) {
			return false
		}
		if f.kind(e) == types.Bool && !types.Identical(typed.Type, types.Typ[types.Bool]) {
			return false
		}
	case *ast.TypeAssertExpr:
		return e.Type != nil && !isTuple
	default:
		if _, isFunction := typed.Type.Underlying().(*types.Signature); isFunction { // it may be generic
			return false
		}
	}
	return !isTuple
}

// isSelected reports whether a receive is in the header of a select's case.
func (f *file) isSelected(receive ast.Expr) bool {
	return slices.ContainsFunc(f.ancestors, func(n ast.Node) bool {
		clause, ok := n.(*ast.CommClause)
		return ok && receive.End() <= clause.Colon
	})
}
