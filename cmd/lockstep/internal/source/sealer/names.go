package sealer

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"regexp"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/lockstep/lockstep/internal/seal"
)

// names gives each callback of a package a stored name that no other has, and that owes nothing to line numbers.
type names struct {
	ofLiteral map[*ast.FuncLit]string
	taken     map[string]int
}

// storedPath gives package main one path, wherever it lies.
func storedPath(pkg *types.Package) string {
	if pkg.Name() == "main" {
		return "main"
	}
	return pkg.Path()
}

// nameLiterals names all of them, stored or not, so that a name does not change with what happens to another literal.
func (s *sealer) nameLiterals() *names {
	n := &names{ofLiteral: map[*ast.FuncLit]string{}, taken: map[string]int{}}
	for _, f := range s.files {
		stems, count := map[*ast.FuncLit]string{}, map[string]int{}
		c, _ := s.root.FindNode(f.syntax)
		for literal := range c.Preorder((*ast.FuncLit)(nil)) {
			stem := s.stemOf(literal)
			stems[literal.Node().(*ast.FuncLit)] = stem
			count[stem]++
		}
		for literal := range c.Preorder((*ast.FuncLit)(nil)) {
			node, separator := literal.Node().(*ast.FuncLit), seal.Sole
			if count[stems[node]] > 1 || n.taken[stems[node]] > 0 { // init and _ can be declared in several files
				separator = seal.Twin
			}
			n.ofLiteral[node] = n.unique(stems[node] + separator + digestOf(f.Text(node)))
			n.taken[stems[node]]++
		}
	}
	return n
}

func (n *names) unique(name string) string {
	if n.taken[name]++; n.taken[name] > 1 {
		return fmt.Sprintf("%s-%d", name, n.taken[name])
	}
	return name
}

func (s *sealer) stemOf(literal inspector.Cursor) string {
	var captures []string
	for _, object := range s.outerNames(literal) {
		if _, isVariable := object.(*types.Var); isVariable {
			captures = append(captures, object.Name())
		}
	}
	return fmt.Sprintf("%s.%s.%s{%s}", storedPath(s.Types), s.declarationOf(literal), roleOf(literal), strings.Join(captures, ","))
}

// declarationOf names the top-level declaration that a node is in.
func (a *analysis) declarationOf(c inspector.Cursor) (name string) {
	for outer := range c.Enclosing((*ast.FuncDecl)(nil), (*ast.ValueSpec)(nil), (*ast.TypeSpec)(nil)) {
		switch n := outer.Node().(type) {
		case *ast.FuncDecl:
			if name = n.Name.Name; n.Recv != nil {
				name = lastName(n.Recv.List[0].Type) + "." + name
			}
		case *ast.ValueSpec:
			name = n.Names[0].Name
		case *ast.TypeSpec:
			name = n.Name.Name
		}
	}
	return name
}

// roleOf returns the name of the variable or field that gets a value, or of the function that is given it.
func roleOf(c inspector.Cursor) string {
	kind, i := c.ParentEdge()
	switch parent := c.Parent().Node().(type) {
	case *ast.AssignStmt:
		return lastName(parent.Lhs[i])
	case *ast.ValueSpec:
		return parent.Names[i].Name
	case *ast.KeyValueExpr:
		return lastName(parent.Key)
	case *ast.CallExpr:
		if kind == edge.CallExpr_Args {
			return lastName(parent.Fun)
		}
	}
	return "func"
}

func lastName(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.StarExpr:
		return lastName(e.X)
	case *ast.IndexExpr:
		return lastName(e.X)
	case *ast.IndexListExpr:
		return lastName(e.X)
	}
	return "func"
}

// digestOf hashes the tokens of some code, so that comments, layout and line endings do not count.
func digestOf(code string) string {
	var s scanner.Scanner
	sum := sha256.New()
	for s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0); ; {
		switch _, kind, text := s.Scan(); kind {
		case token.EOF:
			return fmt.Sprintf("%x", sum.Sum(nil)[:4])
		case token.SEMICOLON, token.COMMA:
		default:
			sum.Write([]byte(cmp.Or(text, kind.String()) + " "))
		}
	}
}

var notInIdentifier = regexp.MustCompile(`[^\pL\p{Nd}]+`)

// identifier returns the name to declare a callback under. It starts with the function's own, for the sake of stack traces.
func (n *names) identifier(stored string) string {
	readable, _, _ := strings.Cut(stored, "{")
	_, readable, _ = strings.Cut(readable[strings.LastIndex(readable, "/")+1:], ".")
	sum := sha256.Sum256([]byte(stored))
	return fmt.Sprintf("_%s_%x", notInIdentifier.ReplaceAllString(readable, "_"), sum[:4])
}
