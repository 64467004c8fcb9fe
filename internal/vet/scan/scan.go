// Package scan reads one package and writes its summary.
package scan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// scanner holds what is known while one package is read.
type scanner struct {
	fset     *token.FileSet
	pkg      *types.Package
	info     *types.Info
	files    []*ast.File
	imported map[string]*summary.Package
	out      *summary.Package

	functions   map[*types.Func]*function
	methods     map[string][]*types.Func // of this package, by name
	params      map[*types.Var]parameter
	defined     map[*types.Var]ast.Expr // a local's first value
	lookups     map[*types.Var]ast.Expr // the expression that a local is any result of
	ranged      map[*types.Var]ast.Expr // what a loop's value is an element of
	changed     map[*types.Var]bool     // locals that are assigned again
	captured    map[*types.Var]bool     // locals that a literal uses from outside itself
	scaled      map[types.Object]bool
	entries     map[summary.Symbol]bool
	marks       map[ast.Node]summary.Symbol      // the expressions and statements that are sites
	effectMarks map[*ast.CallExpr]summary.Symbol // the calls whose effects are, and not their results
}

// function is a declared function, a literal, or the initializer of a package variable.
type function struct {
	*scanner
	symbol    summary.Symbol
	name      string
	node      *summary.Node
	signature *types.Signature // nil for an initializer
	cursor    inspector.Cursor
	body      ast.Node
	outer     *function
	started   bool
}

type parameter struct {
	owner *function
	index int
}

// Package summarises a package, given the summaries of all that it depends on.
func Package(pass *analysis.Pass, imported map[string]*summary.Package) *summary.Package {
	s := &scanner{
		fset: pass.Fset, pkg: pass.Pkg, info: pass.TypesInfo, imported: imported,
		out: &summary.Package{
			Path: pass.Pkg.Path(), Nodes: map[summary.Symbol]*summary.Node{}, Code: map[summary.Symbol]*summary.Code{},
			Methods: map[summary.Symbol]map[summary.Symbol]summary.Symbol{}, Generic: map[summary.Symbol]bool{},
			Fields: map[summary.Symbol]summary.Field{}, Variables: map[summary.Symbol]summary.Variable{},
		},
		functions: map[*types.Func]*function{}, methods: map[string][]*types.Func{}, params: map[*types.Var]parameter{},
		defined: map[*types.Var]ast.Expr{}, lookups: map[*types.Var]ast.Expr{}, ranged: map[*types.Var]ast.Expr{},
		changed: map[*types.Var]bool{}, captured: map[*types.Var]bool{}, entries: map[summary.Symbol]bool{},
		scaled: map[types.Object]bool{}, marks: map[ast.Node]summary.Symbol{}, effectMarks: map[*ast.CallExpr]summary.Symbol{},
	}
	if pass.Module != nil {
		s.out.Module = pass.Module.Path
	}
	for _, pkg := range pass.Pkg.Imports() {
		s.out.Imports = append(s.out.Imports, pkg.Path())
	}
	s.files = slices.DeleteFunc(slices.Clone(pass.Files), func(f *ast.File) bool {
		return strings.HasSuffix(s.fset.File(f.FileStart).Name(), "_test.go")
	})
	root := inspector.New(s.files).Root()
	s.readDirectives(root)
	s.indexLocals(root)
	s.indexCaptures(root)
	s.indexScaled(root)
	all := s.declare(root)
	if IsContainer(s.pkg.Path()) {
		clear(s.out.Nodes)
	} else {
		for _, f := range all {
			f.scan()
		}
	}
	if isTrusted(s.pkg.Path()) {
		for _, node := range s.out.Nodes {
			*node = summary.Node{Fusion: node.Fusion, Accesses: node.Accesses}
		}
	}
	for _, f := range all {
		f.lower()
	}
	for c := range root.Preorder((*ast.TypeSpec)(nil)) {
		s.describeType(c.Node().(*ast.TypeSpec))
	}
	return s.out
}

// declare makes a function of every piece of code at the top level.
func (s *scanner) declare(root inspector.Cursor) (all []*function) {
	for c := range root.Preorder((*ast.FuncDecl)(nil), (*ast.ValueSpec)(nil)) {
		switch n := c.Node().(type) {
		case *ast.FuncDecl:
			object, ok := s.info.Defs[n.Name].(*types.Func)
			if !ok || n.Body == nil {
				continue
			}
			f := s.newFunction(s.symbolOf(object), displayName(object), object.Signature(), c, n.Body)
			s.functions[object], all = f, append(all, f)
			if n.Recv != nil {
				s.methods[n.Name.Name] = append(s.methods[n.Name.Name], object)
			} else if n.Name.Name == "init" {
				s.out.Starts = append(s.out.Starts, f.symbol)
			}
		case *ast.ValueSpec:
			if !isPackageVar(s.info.Defs[n.Names[0]]) {
				continue
			}
			f := s.newFunction(s.symbolAt(n.Pos())+"=", s.pkg.Name()+"."+n.Names[0].Name, nil, c, n)
			all, s.out.Starts = append(all, f), append(s.out.Starts, f.symbol)
			for _, name := range n.Names {
				v := s.info.Defs[name]
				s.out.Declares = s.out.Declares || asGame(v.Type()) != nil
				s.out.Variables[s.symbolOf(v)] = summary.Variable{
					Name: v.Name(), At: s.position(v.Pos()), Setting: v.Exported() && len(n.Values) == 0 && isPlain(v.Type()),
					IsGame: asGame(v.Type()) != nil, IsDevice: isDevice(v.Type()),
				}
			}
		}
	}
	return all
}

func (s *scanner) newFunction(symbol summary.Symbol, name string, signature *types.Signature, c inspector.Cursor, body ast.Node) *function {
	f := &function{scanner: s, symbol: symbol, name: name, node: s.nodeOf(symbol), signature: signature, cursor: c, body: body}
	for i, v := range parameters(signature) {
		s.params[v] = parameter{f, i}
	}
	return f
}

func literalName(outer string) string { return strings.TrimSuffix(outer, ".func") + ".func" }

func (s *scanner) nodeOf(symbol summary.Symbol) *summary.Node {
	if s.out.Nodes[symbol] == nil {
		s.out.Nodes[symbol] = &summary.Node{}
	}
	return s.out.Nodes[symbol]
}

// summaryOf returns a function's summary, or nil if its source is not read. Within a cycle it is incomplete.
func (s *scanner) summaryOf(callee *types.Func) *summary.Node {
	if callee == nil || callee.Pkg() == nil {
		return nil
	}
	if f := s.functions[callee.Origin()]; f != nil {
		f.scan()
		return f.node
	}
	if pkg := s.imported[callee.Pkg().Path()]; pkg != nil {
		return pkg.Nodes[s.symbolOf(callee)]
	}
	return nil
}

func (f *function) scan() {
	if f.started {
		return
	}
	f.started = true
	if f.outer == nil {
		f.findFusion()
	}
	f.node.Builds = f.builds()
	f.summarizeAccesses()
	f.each(func(c inspector.Cursor) {
		f.findOutsideInput(c)
		f.findArithmetic(c)
		f.findMapOrder(c)
		f.findRule(c.Node())
		if n, ok := c.Node().(*ast.FuncLit); ok {
			literal := f.newFunction(f.symbolAt(n.Pos()), literalName(f.name), f.info.TypeOf(n).(*types.Signature), c, n.Body)
			literal.outer = f
			literal.scan()
		}
	})
}

// each visits the function's own nodes: a literal within it, but not that literal's body.
func (f *function) each(visit func(inspector.Cursor)) {
	f.cursor.Inspect(nil, func(c inspector.Cursor) bool {
		_, isLiteral := c.Node().(*ast.FuncLit)
		if isLiteral && c == f.cursor {
			return true
		}
		visit(c)
		return !isLiteral
	})
}

// indexLocals notes the first value of each local variable, and whether it is the only one.
func (s *scanner) indexLocals(root inspector.Cursor) {
	assign := func(to ast.Expr, value ast.Expr) {
		id, _ := ast.Unparen(to).(*ast.Ident)
		if v, ok := s.info.Defs[id].(*types.Var); ok && !isPackageVar(v) {
			s.defined[v] = value
		} else if v := s.variable(to); v != nil {
			s.changed[v] = true
		}
	}
	for c := range root.Preorder((*ast.AssignStmt)(nil), (*ast.ValueSpec)(nil), (*ast.IncDecStmt)(nil), (*ast.UnaryExpr)(nil), (*ast.RangeStmt)(nil)) {
		switch n := c.Node().(type) {
		case *ast.AssignStmt:
			for i, to := range n.Lhs {
				assign(to, valueAt(n.Rhs, i))
				if v := s.variable(to); v != nil && !isPackageVar(v) && s.lookups[v] == nil {
					s.lookups[v] = n.Rhs[min(i, len(n.Rhs)-1)]
				}
			}
		case *ast.ValueSpec:
			for i, name := range n.Names {
				assign(name, valueAt(n.Values, i))
			}
		case *ast.RangeStmt:
			if v := s.variable(n.Value); v != nil && n.Tok == token.DEFINE {
				s.ranged[v] = n.X
			}
		case *ast.IncDecStmt:
			assign(n.X, nil)
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				assign(n.X, nil)
			}
		}
	}
}

func (s *scanner) indexCaptures(root inspector.Cursor) {
	for c := range root.Preorder((*ast.FuncLit)(nil)) {
		for id := range c.Preorder((*ast.Ident)(nil)) {
			if v := s.variable(id.Node().(*ast.Ident)); v != nil && !isPackageVar(v) && !within(v.Pos(), c.Node()) {
				s.captured[v] = true
			}
		}
	}
}

// onlyValue sees through a local variable that is assigned once.
func (s *scanner) onlyValue(e ast.Expr) ast.Expr {
	if v := s.variable(e); v != nil && !s.changed[v] && s.defined[v] != nil {
		return ast.Unparen(s.defined[v])
	}
	return ast.Unparen(e)
}

func valueAt(values []ast.Expr, i int) ast.Expr {
	if i < len(values) {
		return values[i]
	}
	return nil
}

// site describes a hazard at a node, which is harmless unless the node's value, or what runs under it, reaches the state.
func (f *function) site(at ast.Node, cause hazard.Cause, message, advice string) summary.Site {
	f.marks[at] = f.symbolAt(at.Pos()) + summary.Symbol("-"+strconv.Itoa(int(at.End()-at.Pos())))
	return summary.Site{
		At: f.position(at.Pos()), Length: int(at.End() - at.Pos()), Package: f.pkg.Path(), Function: f.name,
		Cause: cause, Message: message, Advice: advice, Value: f.marks[at],
	}
}

func (f *function) report(site summary.Site) { f.node.Sites = append(f.node.Sites, site) }
