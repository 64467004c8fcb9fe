// Package sealer rewrites one package for a sealed build. docs/sealed-format.md specifies what the result does.
package sealer

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/edit"
	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/seal"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// Source is a package that has been type-checked.
type Source struct {
	Fset      *token.FileSet
	Types     *types.Package
	Info      *types.Info
	Files     []*ast.File
	Editable  []string // the paths of the files that may be changed, which leaves out what cgo has made
	GoVersion string   // its module's, as "go1.22"; empty for files that are named on the command line
	// Facts are those of the packages that it depends on, by import path.
	Facts map[string]*Facts
}

// Orders are what only the whole game shows about one package.
type Orders struct {
	Variables map[string][]string // those that belong to the Sim, each with the state types of its games
	Tables    map[string][]string // likewise, the read-only ones that a state can point into
	Callbacks []summary.Position  // literals that a state can hold
	Hazards   []Hazard            // those that can reach a state
	Seeds     map[string][]Hazard // those that run as the program starts, by the only variable that they reach
	Allowed   []summary.Allowance
}

// Hazard is where a finding starts.
type Hazard struct {
	At    summary.Position
	Cause hazard.Cause
}

// Change is a place that was rewritten, or a callback that could not be.
type Change struct {
	File   string
	Line   int
	Column int
	Cause  hazard.Cause
	Says   string
	// Failed is set if the place was left as it is.
	Failed bool
	// Repeats is set for an initializer that runs again for each match.
	Repeats bool
}

// Result is a sealed package.
type Result struct {
	Files   map[string][]byte // by path. Each is as [edit.File.ApplyUnnamed] returns it
	Changes []Change
}

// sealer is the work on one package.
type sealer struct {
	*analysis
	orders  Orders
	result  Result
	files   []*file
	names   *names
	hoisted map[*types.TypeName]string // the new names of local types and of blank type parameters
	made    map[string]string          // the stored names of forwarders, by what they call
}

// file is the work on one file.
type file struct {
	*sealer
	*edit.File
	syntax *ast.File

	imports       map[string]string // the names of those that were added, by path
	dropped       map[*ast.Ident]bool
	registrations []string
	declarations  []string
	closure       *ast.FuncLit // the innermost one that is being moved
	inConstant    bool
}

// Seal rewrites a package.
func Seal(source Source, orders Orders) (*Result, error) {
	s := &sealer{
		analysis: analyze(source, orders.Callbacks), orders: orders, result: Result{Files: map[string][]byte{}},
		hoisted: map[*types.TypeName]string{}, made: map[string]string{},
	}
	for _, syntax := range source.Files {
		if slices.Contains(source.Editable, source.Fset.File(syntax.FileStart).Name()) {
			text, err := edit.Open(source.Fset, syntax, nil)
			if err != nil {
				return nil, err
			}
			text.KeepColumns = true
			s.files = append(s.files, &file{sealer: s, File: text, syntax: syntax, imports: map[string]string{}, dropped: map[*ast.Ident]bool{}})
		}
	}
	// Tests come last, so that the other files need nothing of theirs.
	slices.SortStableFunc(s.files, func(a, b *file) int { return rank(isTest(a.Path)) - rank(isTest(b.Path)) })
	s.names = s.nameLiterals()
	for i, f := range s.files {
		if i == 0 {
			f.registerPackage()
		}
		c, _ := s.root.FindNode(f.syntax)
		f.visit(c)
		f.finish()
	}
	return &s.result, nil
}

func isTest(path string) bool { return strings.HasSuffix(path, "_test.go") }

func rank(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (f *file) registerPackage() {
	f.register("Package(%d, %q)", seal.Revision, f.Types.Path())
	f.registerVariables()
	f.declareAliases()
}

// visit rewrites a node and all that is in it.
func (f *file) visit(c inspector.Cursor) {
	if e, ok := c.Node().(ast.Expr); ok && !f.inConstant && f.Info.Types[e].Value != nil {
		f.inConstant = true
		defer func() { f.inConstant = false }()
	}
	if id, ok := c.Node().(*ast.Ident); ok {
		f.redirectCapture(id)
	}
	if f.inConstant || !f.rewrite(c) {
		f.visitChildren(c)
	}
}

func (f *file) visitChildren(c inspector.Cursor) {
	for child := range c.Children() {
		f.visit(child)
	}
}

// rewrite reports whether it has dealt with the node's children too.
func (f *file) rewrite(c inspector.Cursor) bool {
	switch n := c.Node().(type) {
	case *ast.FuncDecl:
		return edit.IsLowLevel(n)
	case *ast.ValueSpec:
		return len(n.Names) == 1 && len(n.Values) == 1 && f.repeatInitializer(c, n.Names[0], n.Values[0])
	case *ast.AssignStmt:
		return len(n.Lhs) == 1 && n.Tok == token.ASSIGN && f.repeatInitializer(c, n.Lhs[0], n.Rhs[0])
	case *ast.FuncLit:
		return f.moveLiteral(c)
	case *ast.RangeStmt:
		return f.orderLoop(c)
	case *ast.CallExpr:
		f.defineConversion(c)
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.IndexListExpr:
		return f.rewriteFunctionName(c)
	}
	return false
}

// register adds a call of package sealed to those that run before the package's own initializers.
func (f *file) register(format string, args ...any) {
	if call := f.sealed(fmt.Sprintf(format, args...)); !slices.Contains(f.registrations, call) {
		f.registrations = append(f.registrations, call)
	}
}

func (f *file) sealed(name string) string { return f.imported(hazard.SealedPackage) + "." + name }

func (f *file) note(pos token.Pos, cause hazard.Cause, format string, args ...any) *Change {
	at := f.position(pos)
	f.result.Changes = append(f.result.Changes, Change{File: at.File, Line: at.Line, Column: at.Column, Cause: cause, Says: fmt.Sprintf(format, args...)})
	return &f.result.Changes[len(f.result.Changes)-1]
}

// matters reports whether the game's analysis has found a hazard at a position.
func (f *file) matters(pos token.Pos, cause hazard.Cause) bool {
	return slices.Contains(f.orders.Hazards, Hazard{f.position(pos), cause})
}

func (f *file) finish() {
	end := f.syntax.Name.End()
	for _, decl := range f.syntax.Decls {
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.IMPORT {
			end = group.End()
		}
	}
	f.writeImports()
	for _, call := range f.registrations {
		f.Open(end, "; var _ = "+call)
	}
	if len(f.declarations) > 0 {
		f.Append(strings.Join(f.declarations, "\n"))
	}
	if module, isInModule := strings.CutPrefix(f.GoVersion, "go"); f.Changed() && isInModule {
		f.AllowGenerics(module)
	}
	f.result.Files[f.Path] = f.ApplyUnnamed()
}
