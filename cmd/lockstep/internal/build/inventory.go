package build

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/sealing"
)

// Inventory is what a game is made of.
type Inventory struct {
	// Source and Embedded are the files of the game's package, and of the user's packages that it imports.
	Source, Embedded []string
	// Dirs has the directory of every package that it imports, by import path.
	Dirs map[string]string
}

// Inventory works even while the game does not compile.
func (w *Workspace) Inventory(ctx context.Context) (Inventory, error) {
	list, err := w.list(ctx, nil, "-e", "-deps", "-json=ImportPath,Dir,GoFiles,CgoFiles,EmbedFiles,Standard", w.Game.Package)
	found := Inventory{Dirs: map[string]string{}}
	for _, p := range list {
		found.Dirs[p.ImportPath] = p.Dir
		if p.ImportPath != w.Game.Package && (p.Standard || sealing.IsLibrary(p.ImportPath) || w.InModuleCache(p.Dir)) {
			continue
		}
		for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
			found.Source = append(found.Source, filepath.Join(p.Dir, name))
		}
		for _, name := range p.EmbedFiles {
			found.Embedded = append(found.Embedded, filepath.Join(p.Dir, name))
		}
	}
	return found, err
}
