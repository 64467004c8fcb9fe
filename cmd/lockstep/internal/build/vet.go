package build

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/lockstep/lockstep/internal/vet"
)

// Vet returns a function that reads the game as the harness is built, with the packages of its module that import it.
// It may run beside builds, since it has a copy of the module files.
func (w *Workspace) Vet(ctx context.Context) func() (*vet.Report, error) {
	options := vet.Options{Dir: w.dir, Patterns: []string{w.Game.Package}, Env: w.environ(), BuildFlags: slices.Clone(w.flags), Game: w.Game.Variable}
	dir, err := os.MkdirTemp(w.Temp, "vet")
	if err == nil && !w.inWorkspace() {
		file := filepath.Join(dir, "go.mod")
		options.BuildFlags, err = append(options.BuildFlags, "-modfile="+file), w.writeReplacements(file, nil)
	}
	return func() (*vet.Report, error) {
		if err != nil {
			return nil, err
		}
		return vet.Run(ctx, options)
	}
}
