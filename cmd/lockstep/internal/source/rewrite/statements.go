package rewrite

import (
	"fmt"
	"go/ast"
)

// Statements makes a site of every statement, so that a watched value can be looked at between any two.
func Statements(f *file, n ast.Node) bool {
	line := func(s ast.Stmt) string {
		return fmt.Sprintf("%s%d); ", f.spy("Line"), f.add(s.Pos(), Site{Kind: Statement, EndLine: f.Line(s.End())}))
	}
	var body *ast.BlockStmt
	switch n := n.(type) {
	case *ast.FuncDecl:
		body = n.Body
	case *ast.FuncLit:
		body = n.Body
	case *ast.EmptyStmt:
	case ast.Stmt:
		if f.inList(n) {
			f.Open(n.Pos(), line(n))
		}
		// Or a write in the loop's own header would be put down to the end of its body.
		if loop, ok := n.(*ast.ForStmt); ok && loop.Post != nil {
			f.Open(loop.Body.Rbrace, "; "+line(n))
		}
	}
	if body != nil {
		f.Open(body.Lbrace+1, fmt.Sprintf("defer %s%s)); ", f.spy("Leave"), f.spy("Enter")))
	}
	return true
}
