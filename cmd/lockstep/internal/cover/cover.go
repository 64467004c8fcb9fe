// Package cover finds the simulation code that a check never ran.
// Go's own -cover would count drawing and menus too, and cannot build the harness's overlaid files.
package cover

import (
	"cmp"
	"context"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/edit"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/inject"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/reach"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// Counter holds the game's own source, with a note before each statement of its simulation.
type Counter struct {
	Rewritten map[string][]byte

	dir        string
	statements []report.Unreached
}

// New rewrites the workspace's game. Downloaded modules are left out.
func New(ctx context.Context, w *build.Workspace) (*Counter, error) {
	pkgs, err := w.Sources(ctx, nil)
	if err != nil {
		return nil, err
	}
	c, files := &Counter{Rewritten: map[string][]byte{}, dir: w.Temp}, map[*ast.File]*edit.File{}
	for _, p := range reach.FromHooksAlone(pkgs, w.Game, reach.Simulation) {
		syntax := p.File()
		if w.InModuleCache(p.Package.Dir) || !slices.Contains(p.Package.GoFiles, p.Package.Fset.File(syntax.FileStart).Name()) {
			continue
		}
		if files[syntax] == nil {
			if files[syntax], err = edit.Open(p.Package.Fset, syntax, w.Contents); err != nil {
				return nil, err
			}
		}
		c.count(files[syntax], p)
	}
	for _, file := range files {
		if file.Changed() {
			file.Import("lockstepSpy_", w.SpyPackage())
			c.Rewritten[file.Path] = file.Apply()
		}
	}
	return c, nil
}

func (c *Counter) count(file *edit.File, p reach.Part) {
	// What builds the Game or a table runs at start-up. Only the functions that it leaves behind are simulation.
	outermost := token.NoPos
	if f, ok := p.Node.(*ast.FuncDecl); ok && (f.Name.Name == "init" && f.Recv == nil || returnsGame(p, f)) {
		outermost = f.End()
	}
	var inLiteralUntil token.Pos
	p.Inspect(func(n ast.Node) {
		var list []ast.Stmt
		switch n := n.(type) {
		case *ast.FuncLit:
			inLiteralUntil = max(inLiteralUntil, n.End())
		case *ast.BlockStmt:
			list = n.List
		case *ast.CaseClause:
			list = n.Body
		case *ast.CommClause:
			list = n.Body
		}
		if n.Pos() < outermost && n.Pos() >= inLiteralUntil {
			return
		}
		for _, statement := range list {
			switch statement.(type) {
			case *ast.CaseClause, *ast.CommClause, *ast.EmptyStmt, *ast.LabeledStmt:
			default:
				file.Open(statement.Pos(), "lockstepSpy_.Reach("+strconv.Itoa(len(c.statements))+"); ")
				c.statements = append(c.statements, report.Unreached{
					File: file.Path, Line: file.Line(statement.Pos()), EndLine: file.Line(statement.End()), Function: p.Name,
				})
			}
		}
	})
}

func returnsGame(p reach.Part, f *ast.FuncDecl) bool {
	return f.Type.Results != nil && build.IsGame(p.Package.TypesInfo.TypeOf(f.Type.Results.List[0].Type))
}

// Result reads what the programs built from Rewritten have noted.
func (c *Counter) Result() (*report.Coverage, error) {
	reached := make([]bool, len(c.statements))
	logs, err := inject.TakeLogs(c.dir)
	for _, log := range logs {
		for i := range reached {
			reached[i] = reached[i] || log.Reached.Has(i)
		}
	}
	order := make([]int, len(c.statements))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(strings.Compare(c.statements[a].File, c.statements[b].File), c.statements[a].Line-c.statements[b].Line)
	})
	coverage, open := &report.Coverage{Statements: len(reached), Missed: []report.Unreached{}}, false
	for _, i := range order {
		s, n := c.statements[i], len(coverage.Missed)
		switch {
		case reached[i]:
			coverage.Reached++
		case open && coverage.Missed[n-1].File == s.File && coverage.Missed[n-1].Function == s.Function:
			coverage.Missed[n-1].EndLine = max(coverage.Missed[n-1].EndLine, s.EndLine)
		default:
			coverage.Missed = append(coverage.Missed, s)
		}
		open = !reached[i]
	}
	return coverage, err
}
