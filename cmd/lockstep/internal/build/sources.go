package build

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/sealing"

	"golang.org/x/tools/go/packages"
)

type listed struct {
	ImportPath, Name, Dir   string
	GoFiles, IgnoredGoFiles []string
	CgoFiles, EmbedFiles    []string
	Deps                    []string
	Standard                bool
}

// list runs go list, whose arguments must ask for JSON.
func (w *Workspace) list(ctx context.Context, env []string, args ...string) (list []listed, err error) {
	out, err := w.run(ctx, env, "go", slices.Concat([]string{"list"}, w.flags, args)...)
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		list = append(list, p)
	}
	return list, nil
}

// dependencies lists the game's package and all that it imports, apart from the standard library and Lockstep's own.
func (w *Workspace) dependencies(ctx context.Context, env []string) ([]listed, error) {
	list, err := w.list(ctx, env, "-deps", "-json=ImportPath,Dir,GoFiles,Standard", w.Game.Package)
	return slices.DeleteFunc(list, func(p listed) bool {
		return p.ImportPath != w.Game.Package && (p.Standard || sealing.IsLibrary(p.ImportPath))
	}), err
}

// Sources type-checks the game's package and its dependencies, as they are built in an environment.
// For a sealed build that is after sealing, and Contents then has their text.
func (w *Workspace) Sources(ctx context.Context, env []string) ([]*packages.Package, error) {
	if w.Sealed {
		return w.sealedSources(ctx, env)
	}
	list, err := w.dependencies(ctx, env)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, p := range list {
		paths = append(paths, p.ImportPath)
	}
	pkgs, err := w.load(ctx, env, paths...)
	for _, pkg := range pkgs {
		w.noteDownloaded(pkg.Module)
	}
	return pkgs, err
}

// InModuleCache reports whether a file belongs to a downloaded module.
func (w *Workspace) InModuleCache(path string) bool {
	rel, err := filepath.Rel(w.Host.Cache, path)
	return err == nil && filepath.IsLocal(rel)
}

var readsVariable = regexp.MustCompile(`\b(?:Getenv|LookupEnv)\("(\w+)"\)`)

// EnvironmentReads lists the environment variables that the user's own source names.
func (w *Workspace) EnvironmentReads(ctx context.Context) ([]string, error) {
	list, err := w.dependencies(ctx, nil)
	var names []string
	for _, p := range list {
		for i := 0; i < len(p.GoFiles) && !w.InModuleCache(p.Dir); i++ {
			source, err := os.ReadFile(filepath.Join(p.Dir, p.GoFiles[i]))
			if err != nil {
				return nil, err
			}
			for _, match := range readsVariable.FindAllSubmatch(source, -1) {
				names = append(names, string(match[1]))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}
