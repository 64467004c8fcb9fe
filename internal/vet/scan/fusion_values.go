package scan

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"math"
	"strconv"

	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// Steps of a path that are not fields.
const (
	anyElement = "[]/"
	whenCalled = "()/"
)

func (u *fuser) slotOf(e ast.Expr) slot {
	if v := u.variable(e); v != nil {
		if alias, ok := u.aliases[v]; ok {
			return alias
		}
		return slot{root: v}
	}
	if whole, path := u.partOf(e); whole != nil {
		s := u.slotOf(whole)
		return slot{s.root, s.path + path}
	}
	return slot{}
}

// partOf splits an expression into a value and the path to a part of it. A pointer stands for what it points to.
func (u *fuser) partOf(e ast.Expr) (whole ast.Expr, path string) {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return e.X, u.fieldPath(e)
	case *ast.IndexExpr:
		if index := u.info.Types[e.Index]; index.Value != nil {
			return e.X, "[" + index.Value.String() + "]/"
		}
		if !is[*types.Map](u.info.TypeOf(e.X)) {
			return e.X, anyElement
		}
	case *ast.StarExpr:
		return e.X, ""
	case *ast.TypeAssertExpr:
		return e.X, ""
	case *ast.UnaryExpr:
		if e.Op != token.ARROW {
			return e.X, ""
		}
	}
	return nil, ""
}

func (u *fuser) fieldPath(e *ast.SelectorExpr) (path string) {
	for _, step := range u.fieldsOf(e) {
		path += step.field.Name() + "/"
	}
	return path
}

func (u *fuser) values(list []ast.Expr) (values []terms) {
	for _, e := range list {
		values = append(values, u.value(e))
	}
	return values
}

func (u *fuser) value(e ast.Expr) terms {
	if e == nil || u.isConstant(e) || u.info.Types[e].IsType() {
		return nil
	}
	if v := u.variable(e); v != nil {
		s := u.slotOf(e)
		return u.held[s.root].pick(s.path)
	}
	if callee, ok := u.objectOf(e).(*types.Func); ok {
		if known := u.summaryOf(callee); known != nil {
			return terms(known.Fusion.Results).without(func(t summary.Term) bool { return t.Product == nil }).at(whenCalled)
		}
		return nil
	}
	switch n := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		return u.operation(e, n.Op, n.X, n.Y)
	case *ast.CallExpr:
		return u.call(n).pick(resultPath(0))
	case *ast.CompositeLit:
		return u.literal(n)
	case *ast.FuncLit:
		before := maps.Clone(u.held)
		defer func() { u.held = before }()
		return u.inline(n, nil).at(whenCalled)
	case *ast.SliceExpr:
		u.values([]ast.Expr{n.X, n.Low, n.High, n.Max})
	case *ast.IndexExpr:
		if u.value(n.Index); is[*types.Map](u.info.TypeOf(n.X)) {
			u.value(n.X)
			return nil
		}
	}
	if whole, path := u.partOf(e); whole != nil {
		return u.value(whole).pick(path)
	}
	return nil
}

func (u *fuser) literal(n *ast.CompositeLit) (whole terms) {
	fields, isStruct := pointee(u.info.TypeOf(n)).Underlying().(*types.Struct)
	for i, e := range n.Elts {
		path := "[" + strconv.Itoa(i) + "]/"
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			if e, path = pair.Value, "["+types.ExprString(pair.Key)+"]/"; isStruct {
				path = types.ExprString(pair.Key) + "/"
			} else {
				u.value(pair.Key)
			}
		} else if isStruct {
			path = fields.Field(i).Name() + "/"
		}
		whole = whole.union(u.value(e).at(path))
	}
	return whole
}

func (u *fuser) operation(n ast.Node, op token.Token, x, y ast.Expr) terms {
	left, right := u.value(x), u.value(y)
	t := u.info.TypeOf(x)
	if e, ok := n.(ast.Expr); ok {
		t = u.info.TypeOf(e)
	}
	if !has(t, types.IsFloat) {
		return nil
	}
	factor, known := u.numberOf(y)
	if !known && op == token.MUL {
		factor, known = u.numberOf(x)
	}
	switch fraction, _ := math.Frexp(math.Abs(factor)); {
	case op == token.ADD, op == token.SUB, op == token.MUL && factor == 2, op == token.QUO && factor == 0.5: // x*2 compiles as x+x
		u.add(left.union(right))
	case math.Abs(factor) == 1:
		return left.union(right)
	case u.isExact(n, op, x, y, t):
	case op == token.MUL, op == token.QUO && known && fraction == 0.5:
		return terms{{Product: u.product(n, op, t)}}
	}
	return nil
}

func (u *fuser) product(n ast.Node, op token.Token, t types.Type) *summary.Site {
	if u.products[n] == nil {
		name := types.TypeString(t, func(p *types.Package) string {
			if p == u.pkg {
				return ""
			}
			return p.Name()
		})
		site := u.site(n, hazard.FMA, "this product reaches a sum, and some CPUs fuse the two and round once", "Round it first: "+name+"(a*b).")
		if op == token.QUO {
			site.Message = "this division by a power of two compiles to a product, which some CPUs fuse into a sum"
		}
		if assign, ok := n.(*ast.AssignStmt); ok {
			site.Fix = u.wrapAssignment(assign, op)
		} else {
			site.Fix = u.wrap(n.(ast.Expr), t)
		}
		u.products[n] = &site
	}
	return u.products[n]
}

// add notes that a value is an operand of a sum.
func (u *fuser) add(value terms) {
	for _, t := range value {
		switch {
		case t.Path != "":
		case t.Product == nil:
			u.sums = u.sums.union(terms{t})
		case !u.fused[fusedIn{t.Product, u.into}]:
			u.fused[fusedIn{t.Product, u.into}] = true
			u.into.Sites = append(u.into.Sites, *t.Product)
		}
	}
}

// call returns the results of a call, each under its number.
func (u *fuser) call(call *ast.CallExpr) terms {
	list := u.arguments(call)
	arguments, embedded := u.values(list), ""
	if method := u.receiver(call); method != nil {
		embedded = u.fieldPath(method)
		arguments[0] = arguments[0].pick(embedded)
	} else if tuple, ok := u.info.TypeOf(valueAt(list, 0)).(*types.Tuple); ok && len(list) == 1 {
		arguments = u.spread(list, tuple.Len())
	}
	if u.isConversion(call) {
		if has(u.info.TypeOf(call), types.IsNumeric) { // it rounds
			return nil
		}
		return arguments[0].at(resultPath(0))
	}
	if literal, ok := u.onlyValue(call.Fun).(*ast.FuncLit); ok {
		return u.inline(literal, arguments)
	}
	callee := u.callee(call)
	if callee == nil {
		return u.value(call.Fun).pick(whenCalled)
	}
	if isAbstract(callee) && len(list) > 0 { // the compiler sees through an interface that is assigned once
		method, _, _ := types.LookupFieldOrMethod(u.info.TypeOf(u.onlyValue(list[0])), true, callee.Pkg(), callee.Name())
		callee, _ = method.(*types.Func)
	}
	known := u.summaryOf(callee)
	if known == nil {
		return nil
	}
	substitute := func(list []summary.Term) (value terms) {
		for _, t := range list {
			if t.Product != nil {
				value = value.union(terms{t})
			} else if t.Param < len(arguments) {
				value = value.union(arguments[t.Param].pick(t.From).at(t.Path))
			}
		}
		return value
	}
	u.add(substitute(known.Fusion.Sums))
	for i, stored := range known.Fusion.Stores {
		if s := u.slotOf(valueAt(list, i)); s.root != nil && len(stored) > 0 {
			if i == 0 {
				s.path += embedded
			}
			u.held[s.root] = u.held[s.root].union(substitute(stored).at(s.path))
		}
	}
	return substitute(known.Fusion.Results)
}

func (u *fuser) inline(literal *ast.FuncLit, arguments []terms) terms {
	if u.depth > 3 {
		return nil
	}
	signature := u.info.TypeOf(literal).(*types.Signature)
	for i, v := range parameters(signature) {
		if delete(u.held, v); i < len(arguments) {
			u.held[v] = arguments[i]
		}
	}
	results, returns, into := u.results, u.returns, u.into
	defer func() { u.results, u.returns, u.into, u.depth = results, returns, into, u.depth-1 }()
	u.results, u.returns, u.into, u.depth = nil, signature.Results(), u.nodeOf(u.symbolAt(literal.Pos())), u.depth+1
	u.run(literal.Body)
	return u.results
}
