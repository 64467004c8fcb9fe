package scan

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"math/bits"

	"golang.org/x/tools/go/ast/inspector"
)

// isExact reports whether a product or quotient needs no rounding, so that fusing it into a sum changes nothing.
func (f *function) isExact(n ast.Node, op token.Token, x, y ast.Expr, t types.Type) bool {
	mantissa := 53
	if isKind(t, types.Float32) {
		mantissa = 24
	}
	if op == token.MUL && f.digits(x, 0)+f.digits(y, 0) <= mantissa {
		return true
	}
	if op == token.MUL && f.isConstant(x) {
		x, y = y, x
	}
	factor, known := f.numberOf(y)
	if fraction, _ := math.Frexp(math.Abs(factor)); !known || fraction != 0.5 || op != token.MUL && op != token.QUO {
		return false
	}
	// A power of two changes only the exponent. Digits are lost just when the result is subnormal,
	// and a value gets that small by being scaled down tick after tick.
	grows := math.Abs(factor) > 1 == (op == token.MUL)
	return grows || f.digits(x, 0) < manyDigits || !f.mayDecay(n, x)
}

// isSquare recognises math.Pow(x, 2), which is the one rounded product on every CPU.
func (s *scanner) isSquare(call *ast.CallExpr) bool {
	power, _ := s.numberOf(valueAt(call.Args, 1))
	return s.calleeName(call) == "math.Pow" && power == 2
}

const manyDigits = 1000

// digits returns how many significant bits a float evidently has.
func (s *scanner) digits(e ast.Expr, depth int) int {
	if number, ok := s.numberOf(e); ok {
		fraction, _ := math.Frexp(math.Abs(number))
		return max(0, 53-bits.TrailingZeros64(uint64(math.Ldexp(fraction, 53))))
	}
	switch n := s.onlyValue(e).(type) {
	case *ast.CallExpr:
		if s.isConversion(n) && has(s.info.TypeOf(n.Args[0]), types.IsInteger) {
			_, exponent := math.Frexp(min(s.boundsOf(n.Args[0], 0).largest(), math.MaxUint64))
			return exponent
		}
	case *ast.UnaryExpr:
		if n.Op == token.SUB && depth < 4 {
			return s.digits(n.X, depth+1)
		}
	case *ast.BinaryExpr:
		if n.Op == token.MUL && depth < 4 {
			return s.digits(n.X, depth+1) + s.digits(n.Y, depth+1)
		}
	}
	return manyDigits
}

// mayDecay reports whether a factor is made of something that the package scales.
func (f *function) mayDecay(product ast.Node, factor ast.Expr) bool {
	if _, isUpdate := product.(*ast.AssignStmt); isUpdate {
		return true
	}
	for part := range ast.Preorder(f.onlyValue(factor)) {
		if e, ok := part.(ast.Expr); ok && f.scaled[f.objectOf(e)] {
			return true
		}
	}
	return false
}

// indexScaled notes the variables and fields that are given a multiple of themselves.
func (s *scanner) indexScaled(root inspector.Cursor) {
	for c := range root.Preorder((*ast.AssignStmt)(nil)) {
		assign := c.Node().(*ast.AssignStmt)
		for _, to := range assign.Lhs {
			for index, ok := to.(*ast.IndexExpr); ok; index, ok = to.(*ast.IndexExpr) {
				to = index.X
			}
			object := s.objectOf(to)
			if object == nil || assign.Tok == token.DEFINE {
				continue
			}
			s.scaled[object] = s.scaled[object] || assign.Tok == token.MUL_ASSIGN || assign.Tok == token.QUO_ASSIGN
			for inner := range c.Preorder((*ast.BinaryExpr)(nil), (*ast.CallExpr)(nil)) {
				n, isOperation := inner.Node().(*ast.BinaryExpr)
				s.scaled[object] = s.scaled[object] || (!isOperation || n.Op == token.MUL || n.Op == token.QUO) && mentions(inner.Node(), object.Name())
			}
		}
	}
}
