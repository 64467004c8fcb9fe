package cover

import (
	"context"
	"fmt"
	"go/ast"
	"go/types"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/edit"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/inject/spy/tally"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/reach"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// Tally holds the game's own source as a search needs it, with a count in each block and a note at each comparison.
type Tally struct {
	Rewritten           map[string][]byte
	Blocks, Comparisons int
	// Unordered is set if the simulation may range over a map.
	Unordered bool
	Words     job.Dictionary

	source  source
	blockOf []int // by statement
}

const tallyName = "lockstepTally_"

// NewTally rewrites the workspace's game.
func NewTally(ctx context.Context, w *build.Workspace) (*Tally, error) {
	pkgs, err := w.Sources(ctx, nil)
	if err != nil {
		return nil, err
	}
	t := &Tally{source: source{Workspace: w, pkgs: pkgs, files: map[*ast.File]*edit.File{}}}
	words, compared := newDictionary(w, pkgs), map[ast.Node]bool{}
	err = t.source.eachPart(reach.Simulation, func(file *edit.File, p reach.Part) {
		if !edit.IsLowLevel(p.Node) {
			inspect(p, func(n ast.Node) { t.countBlocks(file, p, n) })
		}
	})
	if err != nil {
		return nil, err
	}
	// How near an invariant comes to breaking guides the search too, though its statements are no simulation.
	err = t.source.eachPart(append([]report.Hook{report.InvariantHook}, reach.Simulation...), func(file *edit.File, p reach.Part) {
		p.Inspect(func(n ast.Node) { words.add(p.Package.TypesInfo, n) })
		inspect(p, func(n ast.Node) {
			t.Unordered = t.Unordered || isUnordered(p.Package.TypesInfo, n)
			if compared[n] || edit.IsLowLevel(p.Node) || !t.noteComparison(file, p.Package.TypesInfo, n) {
				return
			}
			compared[n] = true
			if m := p.Package.Module; m != nil {
				file.AllowGenerics(m.GoVersion)
			}
		})
	})
	if err == nil && max(t.Blocks, t.Comparisons) > tally.Limit {
		err = fmt.Errorf("the simulation has %d blocks and %d comparisons, and a search can count %d of each", t.Blocks, t.Comparisons, tally.Limit)
	}
	t.Rewritten, t.Words = t.source.apply(tallyName, w.TallyPackage()), words.finish()
	return t, err
}

func isUnordered(info *types.Info, n ast.Node) bool {
	loop, isLoop := n.(*ast.RangeStmt)
	if !isLoop {
		return false
	}
	switch info.TypeOf(loop.X).Underlying().(type) {
	case *types.Basic, *types.Slice, *types.Array, *types.Pointer:
		return false
	}
	return true
}

// countBlocks starts a block wherever a statement may run without the one before it, or the other way round.
func (t *Tally) countBlocks(file *edit.File, p reach.Part, n ast.Node) {
	if loop, ok := n.(*ast.ForStmt); ok && len(loop.Body.List) == 0 { // it may be endless
		file.Open(loop.Body.Rbrace, t.newBlock())
	}
	starts := true
	for _, statement := range statementsIn(n) {
		if isCounted(statement) {
			if starts {
				file.Open(statement.Pos(), t.newBlock())
			}
			t.source.add(file, p, statement)
			t.blockOf = append(t.blockOf, t.Blocks-1)
		}
		switch statement.(type) {
		case *ast.AssignStmt, *ast.DeclStmt, *ast.IncDecStmt, *ast.ExprStmt, *ast.DeferStmt, *ast.GoStmt, *ast.SendStmt:
			starts = false
		default:
			starts = true
		}
	}
}

func (t *Tally) newBlock() string {
	t.Blocks++
	return fmt.Sprintf("%s.Hit(%d); ", tallyName, t.Blocks-1)
}

// Coverage describes a set of blocks.
func (t *Tally) Coverage(reached []bool) *report.Coverage {
	return t.source.coverage(func(statement int) bool { return reached[t.blockOf[statement]] })
}

// BlockAt returns the block of the innermost statement around a line.
func (t *Tally) BlockAt(file string, line int) (block int, found bool) {
	start := 0
	for i, s := range t.source.statements {
		if s.File == file && s.Line <= line && line <= s.EndLine && s.Line > start {
			block, found, start = t.blockOf[i], true, s.Line
		}
	}
	return block, found
}
