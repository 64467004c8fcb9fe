package rewrite

import (
	"fmt"
	"go/ast"
	"slices"
)

// Tracing makes code several times slower to compile, and most of a large library never runs in a given game.

// FunctionName identifies a function that is not inside another.
type FunctionName struct {
	File string
	Line int
}

// outermostFunction returns the function that a node is, or is in. It is nil at package level.
func (f *file) outermostFunction(n ast.Node) ast.Node {
	if i := slices.IndexFunc(f.ancestors, func(n ast.Node) bool { return signatureOf(n) != nil }); i >= 0 {
		return f.ancestors[i]
	} else if signatureOf(n) != nil {
		return n
	}
	return nil
}

// Marks makes a site of each such function, which only notes that it ran.
func Marks(f *file, n ast.Node) bool {
	if body, ok := n.(*ast.BlockStmt); ok && f.outermostFunction(n) == f.parent() {
		f.Open(body.Lbrace+1, fmt.Sprintf("%s%d); ", f.spy("Mark"), f.add(f.parent().Pos(), Site{Kind: Mark})))
	}
	return true
}

// Within limits a pass to package level and the functions that are chosen, by their names and last lines.
// With withFloats, those that use floats are among them.
func Within(chosen func(name FunctionName, endLine int) bool, withFloats bool, pass Pass) Pass {
	var last ast.Node
	var isChosen bool
	return func(f *file, n ast.Node) bool {
		if function := f.outermostFunction(n); function == nil {
			return pass(f, n)
		} else if function != last {
			last, isChosen = function, chosen(FunctionName{f.Path, f.Line(function.Pos())}, f.Line(function.End())) || withFloats && f.usesFloats(function)
		}
		return !isChosen || pass(f, n)
	}
}

func (f *file) usesFloats(function ast.Node) bool {
	for n := range ast.Preorder(function) {
		if e, ok := n.(ast.Expr); ok && slices.ContainsFunc(f.basics(e), isFloat) {
			return true
		}
	}
	return false
}
