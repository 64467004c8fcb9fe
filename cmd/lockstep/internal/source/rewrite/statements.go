package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
)

// Statements makes a site of every function, statement and pass of a loop.
// A watched value is looked at between any two, and a trace is a list of them.
func Statements(f *file, n ast.Node) bool {
	line := func(from, to token.Pos) (text string, site int) {
		site = f.add(from, Site{Kind: Statement, EndLine: f.Line(to)})
		f.result.Flows[site] = Flow{Parent: f.owner(Statement, Function), Function: f.owner(Function)}
		return fmt.Sprintf("%s%d); ", f.spy("Line"), site), site
	}
	switch n := n.(type) {
	case *ast.EmptyStmt:
	case *ast.BlockStmt:
		switch parent := f.parent().(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			f.owners[n] = f.add(parent.Pos(), Site{Kind: Function})
			f.Open(n.Lbrace+1, fmt.Sprintf("defer %s%s%d)); ", f.spy("Leave"), f.spy("Enter"), f.owners[n]))
		case *ast.ForStmt, *ast.RangeStmt:
			text, pass := line(parent.Pos(), n.Lbrace)
			f.Open(n.Lbrace+1, text)
			// Or a write in the loop's own header would be put down to the end of its body.
			if loop, ok := parent.(*ast.ForStmt); ok && loop.Post != nil {
				text, _ = line(parent.Pos(), n.Lbrace)
				f.Open(n.Rbrace, "; "+text)
			}
			f.owners[n] = pass
		}
	case ast.Stmt:
		if f.inList(n) {
			text, site := line(n.Pos(), n.End())
			f.Open(n.Pos(), text)
			f.owners[n] = site
		}
	}
	return true
}
