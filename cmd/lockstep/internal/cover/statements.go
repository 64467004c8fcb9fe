// Package cover finds the simulation code that a check or a search never ran.
// Go's own -cover would count drawing and menus too, and cannot build the harness's overlaid files.
package cover

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/edit"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/reach"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/vet"
)

// source is the files of the user's own modules that are being rewritten.
type source struct {
	*build.Workspace
	pkgs       []*packages.Package
	files      map[*ast.File]*edit.File
	statements []counted
}

type counted struct {
	report.Unreached
	isOwn bool // and not of a dependency that a replace directive leads to
}

// eachPart visits what some hooks can run. Downloaded modules are left out.
func (s *source) eachPart(hooks []report.Hook, visit func(*edit.File, reach.Part)) (err error) {
	for _, p := range reach.FromHooksAlone(s.pkgs, s.Game, hooks) {
		syntax := p.File()
		if s.InModuleCache(p.Package.Dir) || !slices.Contains(p.Package.GoFiles, p.Package.Fset.File(syntax.FileStart).Name()) {
			continue
		}
		if s.files[syntax] == nil {
			if s.files[syntax], err = edit.Open(p.Package.Fset, syntax, s.Contents); err != nil {
				return err
			}
		}
		visit(s.files[syntax], p)
	}
	return nil
}

// inspect visits the nodes of a part that are simulation.
func inspect(p reach.Part, visit func(ast.Node)) {
	// What builds the Game or a table runs at start-up. Only the functions that it leaves behind are simulation.
	outermost := token.NoPos
	if f, ok := p.Node.(*ast.FuncDecl); !ok || f.Name.Name == "init" && f.Recv == nil || returnsGame(p, f) {
		outermost = p.Node.End()
	}
	var inLiteralUntil token.Pos
	p.Inspect(func(n ast.Node) {
		if literal, ok := n.(*ast.FuncLit); ok {
			inLiteralUntil = max(inLiteralUntil, literal.End())
		}
		if n.Pos() >= outermost || n.Pos() < inLiteralUntil {
			visit(n)
		}
	})
}

func returnsGame(p reach.Part, f *ast.FuncDecl) bool {
	return f.Type.Results != nil && vet.IsGame(p.Package.TypesInfo.TypeOf(f.Type.Results.List[0].Type))
}

// statementsIn returns those that a node lists.
func statementsIn(n ast.Node) []ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return n.List
	case *ast.CaseClause:
		return n.Body
	case *ast.CommClause:
		return n.Body
	}
	return nil
}

func isCounted(statement ast.Stmt) bool {
	switch statement.(type) {
	case *ast.CaseClause, *ast.CommClause, *ast.EmptyStmt, *ast.LabeledStmt:
		return false
	}
	return true
}

func (s *source) add(file *edit.File, p reach.Part, node ast.Stmt) {
	place := report.Unreached{File: file.Path, Line: file.Line(node.Pos()), EndLine: file.Line(node.End()), Function: p.Name}
	module := p.Package.Module
	s.statements = append(s.statements, counted{place, module == nil || module.Main || p.Package.PkgPath == s.Game.Package})
}

// apply returns the files that have changed, each with one more import.
func (s *source) apply(name, path string) map[string][]byte {
	rewritten := map[string][]byte{}
	for _, file := range s.files {
		if file.Changed() {
			file.Import(name, path)
			rewritten[file.Path] = file.Apply()
		}
	}
	return rewritten
}

// coverage joins neighbouring statements that were not reached.
func (s *source) coverage(reached func(statement int) bool) *report.Coverage {
	var order []int
	for i, statement := range s.statements {
		if statement.isOwn {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(strings.Compare(s.statements[a].File, s.statements[b].File), s.statements[a].Line-s.statements[b].Line)
	})
	coverage, open := &report.Coverage{Statements: len(order), Missed: []report.Unreached{}}, false
	for _, i := range order {
		statement, n := s.statements[i].Unreached, len(coverage.Missed)
		switch {
		case reached(i):
			coverage.Reached++
		case open && coverage.Missed[n-1].File == statement.File && coverage.Missed[n-1].Function == statement.Function:
			coverage.Missed[n-1].EndLine = max(coverage.Missed[n-1].EndLine, statement.EndLine)
		default:
			coverage.Missed = append(coverage.Missed, statement)
		}
		open = !reached(i)
	}
	if s.Sealed {
		nameAsWritten(coverage.Missed)
	}
	return coverage
}

// nameAsWritten gives each place the function or variable that its file has there, since sealing moves literals to generated ones.
func nameAsWritten(places []report.Unreached) {
	fset, parsed := token.NewFileSet(), map[string]*ast.File{}
	for i, place := range places {
		if parsed[place.File] == nil {
			parsed[place.File], _ = parser.ParseFile(fset, place.File, nil, parser.SkipObjectResolution) // it has compiled
		}
		if parsed[place.File] == nil {
			continue
		}
		ast.Inspect(parsed[place.File], func(n ast.Node) bool {
			if n == nil || place.Line < fset.Position(n.Pos()).Line || place.Line > fset.Position(n.End()).Line {
				return false
			}
			switch n := n.(type) {
			case *ast.FuncDecl:
				places[i].Function = n.Name.Name
			case *ast.ValueSpec:
				places[i].Function = n.Names[0].Name
			default:
				return true
			}
			return false
		})
	}
}
