// Package rewrite makes a game's source call package spy, with its meaning and its line numbers unchanged.
package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/sealer"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/edit"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
)

// What rewritten files import packages spy and dmath as.
const (
	spyName   = "lockstepSpy_"
	dmathName = "lockstepDmath_"
)

// Kind says what pinning a site does.
type Kind uint8

// The kinds of site.
const (
	Hazard     Kind = iota // it gives the same result in every run
	Arithmetic             // it gives the same result on every CPU and Go version
	Drastic                // as for Hazard, but in a way that may break a game which is not at fault
	Unpinnable             // nothing: the site is only noted
	Variable               // a package variable becomes part of the state
	Closure                // the variables that a closure captures do
	Queue                  // the contents of a channel do
	DrawWrite              // a write by Draw, Outcome or Bot is left out
	Skip                   // by a new build, a skipped field becomes part of the state
	Put                    // an object is not put back in its pool
	Mark                   // nothing: the site is a function, and notes that it ran
	Statement              // nothing: the site is a statement, for watching and tracing
	Function               // nothing: the site is the start of a function, for tracing
	Value                  // an expression has in every run the value that it had in the first
	Call                   // so have the results and arguments of a call into code that is not rewritten
)

// Site is a place in the source.
type Site struct {
	Kind     Kind
	Cause    hazard.Cause
	File     string
	Line     int
	EndLine  int // of a statement
	Offset   int // of a value or a call, since a line may have two that look alike
	Function string
	Subject  string // the expression or name that is at fault, as the user wrote it
	Callee   string // the standard function, if the site is one
	// Unordered is set for a map whose keys cannot be sorted as they are.
	Unordered bool
	// Package is the path of the one that declares a variable. ReadOnly is set if the simulation seems only to read that,
	// and ByCall if it may change it only by calling its methods.
	Package          string
	ReadOnly, ByCall bool
}

// Result is rewritten source, and the sites that it numbers.
type Result struct {
	Files map[string][]byte
	Sites []Site
	// Flows has an entry for each site, which Statements and Values fill in.
	Flows     []Flow
	Locations []Location

	locations map[locationKey]int32
}

// A Pass rewrites one kind of thing. It is called for every node, outermost first,
// and returns false if it has dealt with the node's children.
type Pass func(f *file, n ast.Node) bool

// Apply runs the passes over the packages. A file that several of them hold is rewritten once.
func Apply(pkgs []*packages.Package, spyPath string, passes ...Pass) (*Result, error) {
	return ApplyOver(nil, pkgs, spyPath, passes...)
}

// ApplyOver is Apply for packages that were parsed from other contents than the disk holds.
func ApplyOver(contents map[*token.File][]byte, pkgs []*packages.Package, spyPath string, passes ...Pass) (*Result, error) {
	result, done := &Result{Files: map[string][]byte{}, locations: map[locationKey]int32{}}, map[string]bool{}
	for _, pkg := range pkgs {
		for _, syntax := range pkg.Syntax {
			path := pkg.Fset.File(syntax.FileStart).Name()
			// What cgo has generated is not a file that a build can be given.
			if done[path] || !slices.Contains(pkg.GoFiles, path) {
				continue
			}
			done[path] = true
			source, err := edit.Open(pkg.Fset, syntax, contents)
			if err != nil {
				return nil, err
			}
			f := &file{File: source, Info: pkg.TypesInfo, pkg: pkg, syntax: syntax, result: result, skipped: map[ast.Node]bool{}}
			f.owners = map[ast.Node]int{}
			if f.rewrite(passes); f.Changed() {
				f.finish(spyPath)
			}
		}
	}
	return result, nil
}

type file struct {
	*edit.File
	*types.Info
	pkg    *packages.Package
	syntax *ast.File
	result *Result

	ancestors []ast.Node
	skipped   map[ast.Node]bool // their text has been moved or replaced
	owners    map[ast.Node]int  // the sites that traces tell of, by their nodes
	values    *valueScope
	usesSpy   bool
	usesDmath bool
}

func (f *file) rewrite(passes []Pass) {
	ast.PreorderStack(f.syntax, nil, func(n ast.Node, ancestors []ast.Node) bool {
		if f.ancestors = ancestors; f.skipped[n] || edit.IsLowLevel(n) {
			return false
		}
		// A constant must stay one, as must all that is in it.
		if e, ok := n.(ast.Expr); ok && f.Types[e].Value != nil {
			for _, pass := range passes {
				pass(f, constantExpr{e})
			}
			return false
		}
		descend := true
		for _, pass := range passes {
			descend = pass(f, n) && descend
		}
		return descend
	})
}

// constantExpr is how a pass is shown an outermost constant expression, so that only one that asks for them sees it.
type constantExpr struct{ ast.Node }

func (f *file) finish(spyPath string) {
	if f.usesDmath {
		f.Import(dmathName, report.Module+"/dmath")
	}
	if f.usesSpy {
		f.Import(spyName, spyPath)
		if m := f.pkg.Module; m != nil {
			f.AllowGenerics(m.GoVersion)
		}
	}
	f.result.Files[f.Path] = f.Apply()
}

func (f *file) parent() ast.Node {
	for _, n := range slices.Backward(f.ancestors) {
		if _, isParen := n.(*ast.ParenExpr); !isParen {
			return n
		}
	}
	return nil
}

// inList reports whether the present statement may have others put beside it.
func (f *file) inList(s ast.Stmt) bool {
	switch parent := f.parent().(type) {
	case *ast.BlockStmt:
		switch s.(type) {
		case *ast.CaseClause, *ast.CommClause:
			return false
		}
		return true
	case *ast.CommClause:
		return s != parent.Comm
	case *ast.CaseClause:
		return true
	}
	return false
}

// function names the declaration that the present node is in.
func (f *file) function() string {
	for _, n := range f.ancestors {
		switch n := n.(type) {
		case *ast.FuncDecl:
			return n.Name.Name
		case *ast.ValueSpec:
			return n.Names[0].Name
		}
	}
	return ""
}

// add numbers a site at a position in this file.
func (f *file) add(pos token.Pos, site Site) int {
	if site.File == "" {
		site.File, site.Line, site.Function = f.Path, f.Line(pos), f.function()
	}
	f.result.Sites, f.result.Flows = append(f.result.Sites, site), append(f.result.Flows, Flow{})
	return len(f.result.Sites) - 1
}

// spy returns the start of a call of one of package spy's functions.
func (f *file) spy(function string) string {
	f.usesSpy = true
	return spyName + "." + function + "("
}

// excerpt returns a node's source for a message.
func (f *file) excerpt(n ast.Node) string {
	text := []rune(strings.Join(strings.Fields(sealer.Readable(f.Text(n))), " "))
	if len(text) > 60 {
		return string(text[:59]) + "…"
	}
	return string(text)
}

// core returns the underlying type of t, or of all the types that a type parameter allows if they agree.
func core(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	constraint, ok := t.Underlying().(*types.Interface)
	if !ok || constraint.NumEmbeddeds() != 1 {
		return t.Underlying()
	}
	if union, ok := constraint.EmbeddedType(0).(*types.Union); ok && union.Len() == 1 {
		return union.Term(0).Type().Underlying()
	} else if ok {
		return constraint
	}
	return core(constraint.EmbeddedType(0))
}

// basics returns the underlying type of an expression, or each that its type parameter allows. It is nil unless all are basic.
func (f *file) basics(e ast.Expr) []*types.Basic { return basicsOf(f.TypeOf(e)) }

func basicsOf(t types.Type) (list []*types.Basic) {
	if t == nil {
		return nil
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return []*types.Basic{t}
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			if list = basicsOf(embedded); list != nil {
				break
			}
		}
	case *types.Union:
		for term := range t.Terms() {
			more := basicsOf(term.Type())
			if list = append(list, more...); more == nil {
				return nil
			}
		}
	}
	return list
}

// kind returns the basic type that an expression has in every instance.
func (f *file) kind(e ast.Expr) types.BasicKind {
	if list := f.basics(e); len(list) == 1 {
		return list[0].Kind()
	}
	return types.Invalid
}
