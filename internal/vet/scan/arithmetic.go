package scan

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/lockstep/lockstep/internal/hazard"
)

// findArithmetic reports the operations that differ between CPUs, apart from fusion and listed functions.
func (f *function) findArithmetic(c inspector.Cursor) {
	switch n := c.Node().(type) {
	case *ast.BinaryExpr:
		if !f.isConstant(n) {
			f.findOperator(n, n.Op, n.X, n.Y)
		}
	case *ast.AssignStmt:
		if op, ok := operatorOf(n.Tok); ok {
			f.findOperator(n, op, n.Lhs[0], n.Rhs[0])
		}
	case *ast.CallExpr:
		switch name := f.calleeName(n); {
		case f.isConstant(n):
		case f.isConversion(n):
			f.findConversion(n)
		case name == "cap" && is[*types.Slice](f.info.TypeOf(n.Args[0])):
			if _, compared := parent(c).Node().(*ast.BinaryExpr); !compared { // a test before growing a buffer is harmless
				site := f.hazardSite(n, "the capacity that append chooses", hazard.UsesIntWidth)
				site.Advice = "Use len, or keep the limit in a field."
				f.report(site)
			}
		case hazard.Is(name, hazard.Ties) && !f.ordersFully(n, nil):
			row, _ := hazard.Lookup(name)
			f.report(f.hazardSite(n, name, row.Fault))
		}
	}
}

// operatorOf returns the operator in an assignment like +=.
func operatorOf(tok token.Token) (token.Token, bool) {
	return tok - token.ADD_ASSIGN + token.ADD, token.ADD_ASSIGN <= tok && tok <= token.AND_NOT_ASSIGN
}

func (f *function) findOperator(n ast.Node, op token.Token, x, y ast.Expr) {
	t := f.info.TypeOf(x)
	switch {
	case isKind(t, types.Complex128) && (op == token.MUL || op == token.QUO):
		f.report(f.site(n, hazard.FMA, "complex "+op.String()+" fuses inside on some CPUs, and no conversion stops it", "Compute the parts by hand, with each product in float64(...)."))
	case isKind(t, types.Int, types.Uint) && (op == token.SHL || op == token.MUL):
		// Counts and indices are small, so only a large factor, or two unknown ones, are worth a word.
		a, b := f.boundsOf(x, 0).largest(), f.boundsOf(y, 0).largest()
		if op == token.SHL {
			b = math.Pow(2, b)
		}
		if a*b > math.MaxInt32 && min(a, b) > 1<<12 {
			f.report(f.hazardSite(n, "this "+t.String()+" can overflow, and then", hazard.UsesIntWidth))
		}
	}
}

func (f *function) findConversion(call *ast.CallExpr) {
	operand := call.Args[0]
	from, to := f.info.TypeOf(operand), f.info.TypeOf(call)
	switch {
	case has(from, types.IsFloat) && has(to, types.IsInteger):
		if f.boundsOf(operand, 0).fits(rangeOf(to)) || f.isGuarded(operand) {
			return
		}
		name := types.ExprString(call.Fun)
		site := f.site(call, hazard.FloatToInt, "a float that is NaN or out of range becomes a different "+name+" on each CPU", "Write dmath.Saturate["+name+"](x).")
		site.Strict = !has(to, types.IsUnsigned) || has(to, types.IsFloat)
		f.report(site)
	case isKind(from, types.Int64, types.Uint64) && isKind(to, types.Float32):
		if f.boundsOf(operand, 0).largest() <= math.MaxUint32 {
			return
		}
		site := f.site(call, hazard.IntToFloat, "a large 64-bit integer is rounded to float32 differently on 386 and arm", "Write float32(float64(n)).")
		_, isGeneric := to.(*types.TypeParam)
		if site.Strict = isGeneric; !isGeneric {
			site.Fix = f.wrap(operand, types.Typ[types.Float64])
		}
		f.report(site)
	}
}

// isGuarded reports whether the function has already compared a value twice, as a check of both ends does.
func (f *function) isGuarded(e ast.Expr) bool {
	comparisons := 0
	for n := range ast.Preorder(f.body) {
		if test, ok := n.(*ast.BinaryExpr); ok && test.End() < e.Pos() && isOrdering(test.Op) && (sameText(test.X, e) || sameText(test.Y, e)) {
			comparisons++
		}
	}
	return comparisons >= 2
}

// bounds are the least and greatest values that an expression evidently has.
type bounds struct{ low, high float64 }

var unbounded = bounds{math.Inf(-1), math.Inf(1)}

func (b bounds) largest() float64 { return max(-b.low, b.high) }

// fits allows for the truncation of a fraction.
func (b bounds) fits(limit bounds) bool { return b.low > limit.low-1 && b.high < limit.high+1 }

func rangeOf(t types.Type) bounds {
	basic, ok := t.Underlying().(*types.Basic)
	if !ok || basic.Info()&types.IsInteger == 0 {
		return unbounded
	}
	count := math.Ldexp(1, 8*int(types.SizesFor("gc", "amd64").Sizeof(types.Default(basic))))
	if basic.Info()&types.IsUnsigned != 0 {
		return bounds{0, count - 1}
	}
	return bounds{-count / 2, count/2 - 1}
}

func (s *scanner) numberOf(e ast.Expr) (float64, bool) {
	v := s.info.Types[e].Value
	if v == nil || constant.ToFloat(v).Kind() != constant.Float {
		return 0, false
	}
	number, _ := constant.Float64Val(constant.ToFloat(v))
	return number, true
}

func (s *scanner) boundsOf(e ast.Expr, depth int) bounds {
	if number, ok := s.numberOf(e); ok {
		return bounds{number, number}
	}
	limit, found := rangeOf(s.info.TypeOf(e)), unbounded
	if depth > 8 {
		return limit
	}
	switch e := s.onlyValue(e).(type) {
	case *ast.BinaryExpr:
		found = combine(e.Op, s.boundsOf(e.X, depth+1), s.boundsOf(e.Y, depth+1))
	case *ast.CallExpr:
		found = s.boundsOfCall(e, depth+1)
	}
	if found.low >= limit.low && found.high <= limit.high { // false for NaN too
		return found
	}
	return limit
}

func combine(op token.Token, x, y bounds) bounds {
	switch {
	case op == token.ADD:
		return bounds{x.low + y.low, x.high + y.high}
	case op == token.SUB:
		return bounds{x.low - y.high, x.high - y.low}
	case op == token.MUL:
		a, b, c, d := x.low*y.low, x.low*y.high, x.high*y.low, x.high*y.high
		if x.low >= 0 && y.low >= 0 { // spares 0*Inf
			return bounds{a, d}
		}
		return bounds{min(a, b, c, d), max(a, b, c, d)}
	case op == token.QUO && y.low > 0:
		return combine(token.MUL, x, bounds{1 / y.high, 1 / y.low})
	case op == token.REM:
		return bounds{max(min(x.low, 0), -y.largest()), y.largest()}
	case op == token.AND && y.low >= 0:
		return bounds{0, y.high}
	}
	return unbounded
}

func (s *scanner) boundsOfCall(call *ast.CallExpr, depth int) bounds {
	argument := func(i int) bounds { return s.boundsOf(call.Args[i], depth) }
	if s.isConversion(call) {
		return argument(0)
	}
	object := s.objectOf(call.Fun)
	if object == nil {
		return unbounded
	}
	switch name, n := object.Name(), len(call.Args); {
	case oneOf(name, "clamp Clamp") && n == 3:
		return bounds{argument(1).low, argument(2).high}
	case oneOf(name, "min max Min Max") && n > 1:
		b := argument(0)
		for i := 1; i < n; i++ {
			if next := argument(i); oneOf(name, "min Min") {
				b = bounds{min(b.low, next.low), min(b.high, next.high)}
			} else {
				b = bounds{max(b.low, next.low), max(b.high, next.high)}
			}
		}
		return b
	case name == "len":
		return bounds{0, math.MaxInt32}
	case oneOf(memberName(object), "Rand.Float32 Rand.Float64"):
		return bounds{0, math.Nextafter(1, 0)}
	case oneOf(name, "Len Length Dist Distance Hypot"):
		return bounds{0, math.Inf(1)}
	case n != 1:
	case oneOf(name, "Sin Cos"):
		return bounds{-1, 1}
	case name == "Abs":
		return bounds{0, argument(0).largest()}
	case name == "Sqrt":
		return bounds{math.Sqrt(max(0, argument(0).low)), math.Sqrt(argument(0).high)}
	case oneOf(name, "Floor Ceil Round Trunc"):
		return bounds{math.Floor(argument(0).low), math.Ceil(argument(0).high)}
	}
	return unbounded
}
