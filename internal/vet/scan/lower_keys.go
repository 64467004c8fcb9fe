package scan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/lockstep/lockstep/internal/vet/summary"
)

// keyIndex finds, for each test that may be a lookup in a cache, the values that make up its key.
// A cache is harmless if what is put in it depends on those alone.
type keyIndex struct {
	byText map[string][]value // of the function's names and selections
	tests  []keyedTest
}

type keyedTest struct {
	branch int // its operation
	parts  []string
}

func (k *keyIndex) note(e ast.Expr, v value) {
	if v == 0 || !isSelection(e) {
		return
	}
	if k.byText == nil {
		k.byText = map[string][]value{}
	}
	text := types.ExprString(e)
	k.byText[text] = append(k.byText[text], v)
}

func isSelection(e ast.Expr) bool {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		return isSelection(selector.X)
	}
	_, ok := e.(*ast.Ident)
	return ok
}

// ask notes the Branch of a statement with a condition, whose own operations begin at start.
func (k *keyIndex) ask(l *lowerer, n ast.Stmt, condition ast.Expr, start, branch int) {
	test := keyedTest{branch: branch}
	first := n.Pos()
	var search func(e ast.Node, depth int)
	search = func(e ast.Node, depth int) {
		for node := range ast.Preorder(e) {
			var keys []ast.Expr
			switch node := node.(type) {
			case *ast.IndexExpr:
				keys = []ast.Expr{node.Index}
			case *ast.CallExpr:
				if l.receiver(node) != nil {
					keys = node.Args
				}
			case *ast.BinaryExpr:
				if (node.Op == token.EQL || node.Op == token.NEQ) && !l.isConstant(node.X) && !l.isConstant(node.Y) {
					keys = []ast.Expr{node.X, node.Y}
				}
				for _, sides := range [][2]ast.Expr{{node.X, node.Y}, {node.Y, node.X}} {
					if depth == 0 && isOrdering(node.Op) && l.calleeName(sides[0]) == "len" && !l.isConstant(sides[1]) {
						keys, l.code.Ops[branch].Manner = sides[1:], summary.Growing
					}
				}
			case *ast.Ident:
				if lookup := l.lookups[l.variable(node)]; lookup != nil && depth < 3 && within(lookup.Pos(), l.syntax) {
					if depth == 0 {
						first = min(first, lookup.Pos())
					}
					search(lookup, depth+1)
				}
			}
			for _, key := range keys {
				test.parts = append(test.parts, l.partsOfKey(key, 0)...)
			}
		}
	}
	search(condition, 0)
	// The test begins with its lookup, which may be a statement before it.
	line := l.span(&ast.Ident{NamePos: first}).Line
	for start > 0 && (l.code.Ops[start-1].At.Line >= line || l.code.Ops[start-1].At.Line == 0 && l.code.Ops[start-1].Guard == l.code.Ops[test.branch].Guard) {
		start--
	}
	l.code.Ops[test.branch].Index = value(start)
	k.tests = append(k.tests, test)
}

// partsOfKey lists what a key tells apart: all of its operands, unless an operator such as % may lose some.
func (l *lowerer) partsOfKey(e ast.Expr, depth int) (parts []string) {
	var operands []ast.Expr
	switch n := ast.Unparen(e).(type) {
	case *ast.CompositeLit:
		operands = n.Elts
	case *ast.KeyValueExpr:
		operands = []ast.Expr{n.Value}
	case *ast.CallExpr:
		if l.isConversion(n) || oneOf(l.calleeName(n), "fmt.Sprint fmt.Sprintf strconv.Itoa math.Float64bits math.Float32bits") {
			operands = n.Args
		}
	case *ast.BinaryExpr:
		// A sum keeps two numbers apart only if one has been scaled out of the other's way.
		isBare := func(e ast.Expr) bool {
			_, scaled := ast.Unparen(e).(*ast.BinaryExpr)
			return !scaled && !l.isConstant(e) && !has(l.info.TypeOf(e), types.IsString)
		}
		if n.Op == token.MUL || n.Op == token.SHL || (n.Op == token.ADD || n.Op == token.OR) && (!isBare(n.X) || !isBare(n.Y)) {
			operands = []ast.Expr{n.X, n.Y}
		}
	case *ast.Ident, *ast.SelectorExpr:
		if parts = []string{types.ExprString(n)}; l.onlyValue(n) != n {
			operands = []ast.Expr{l.onlyValue(n)}
		}
	}
	for i := 0; i < len(operands) && depth < 6; i++ {
		parts = append(parts, l.partsOfKey(operands[i], depth+1)...)
	}
	return parts
}

func (k *keyIndex) resolve(code *summary.Code) {
	for _, test := range k.tests {
		for _, part := range test.parts {
			code.Ops[test.branch].Args = append(code.Ops[test.branch].Args, k.byText[part]...)
		}
		slices.Sort(code.Ops[test.branch].Args)
		code.Ops[test.branch].Args = slices.Compact(code.Ops[test.branch].Args)
	}
}
