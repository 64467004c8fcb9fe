package cover

import (
	"context"
	"go/ast"
	"slices"
	"strconv"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/edit"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/inject"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/inject/spy"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/reach"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// Counter holds the game's own source, with a note before each statement of its simulation.
type Counter struct {
	Rewritten map[string][]byte
	source    source
}

// New rewrites the workspace's game.
func New(ctx context.Context, w *build.Workspace) (*Counter, error) {
	pkgs, err := w.Sources(ctx, nil)
	if err != nil {
		return nil, err
	}
	s := source{Workspace: w, pkgs: pkgs, files: map[*ast.File]*edit.File{}}
	err = s.eachPart(reach.Simulation, func(file *edit.File, p reach.Part) {
		inspect(p, func(n ast.Node) {
			for _, statement := range statementsIn(n) {
				if isCounted(statement) {
					file.Open(statement.Pos(), "lockstepSpy_.Reach("+strconv.Itoa(len(s.statements))+"); ")
					s.add(file, p, statement)
				}
			}
		})
	})
	return &Counter{s.apply("lockstepSpy_", w.SpyPackage()), s}, err
}

// Result reads what the programs built from Rewritten have noted.
func (c *Counter) Result() (*report.Coverage, error) {
	logs, err := inject.TakeLogs(c.source.Temp)
	return c.source.coverage(func(statement int) bool {
		return slices.ContainsFunc(logs, func(log spy.Log) bool { return log.Reached.Has(statement) })
	}), err
}
