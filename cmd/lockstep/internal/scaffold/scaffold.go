// Package scaffold writes the first files that an existing Ebitengine game needs to use Lockstep.
package scaffold

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/vet"
)

// Options says which game to adopt.
type Options struct {
	Package string // a directory or an import path
	Type    string // the game's type, if there are several
	Tags    string
}

// The files that are written beside the game's type.
const (
	gameFile   = "lockstep_game.go"
	windowFile = "lockstep_window.go"
	testFile   = "lockstep_game_test.go"
)

var allFiles = []string{gameFile, windowFile, testFile}

// Run finds the game, and writes the files beside its type. If it fails, it has written nothing.
func Run(ctx context.Context, options Options) (*Result, error) {
	loading := vet.Options{Patterns: []string{options.Package}, Tags: options.Tags}
	if info, err := os.Stat(options.Package); err == nil && info.IsDir() {
		loading.Dir, loading.Patterns = options.Package, []string{"."}
	} else if err == nil {
		return nil, fmt.Errorf("%s is a file; name the directory of its package", options.Package)
	}
	roots, frontEnds, err := vet.Load(ctx, loading)
	if err != nil {
		return nil, err
	}
	if len(roots) != 1 {
		return nil, fmt.Errorf("%s matches %s; name the one with the game, in a module", options.Package, report.Count(len(roots), "package"))
	}
	g, err := findGame(roots[0], frontEnds, options.Type)
	if err != nil {
		return nil, err
	}
	if err := g.refuseAdopted(); err != nil {
		return nil, err
	}
	loading.Patterns = []string{g.pkg.PkgPath}
	d, err := newDraft(g, hasLibrary(ctx, loading, g.pkg))
	if err != nil {
		return nil, err
	}
	found, err := d.analyze(ctx, loading)
	if err != nil {
		return nil, err
	}
	d.Tables, d.privateTables = g.findTables(found.Findings)
	found.Findings = slices.DeleteFunc(withoutEchoes(found.Findings), d.isAboutTable)
	reads := d.addInputs(found.Findings)
	files, err := d.render(allFiles...)
	if err == nil && d.HasLibrary {
		err = typeCheck(ctx, loading, files)
	}
	if err != nil {
		return nil, cannotGenerate(err)
	}
	if err := create(filepath.Dir(d.controls.file), files); err != nil {
		return nil, err
	}
	return d.result(files, reads, found), nil
}

func cannotGenerate(err error) error {
	return fmt.Errorf("nothing was written, since the files would not compile; follow docs/guide-adopt.md by hand: %w", err)
}

// hasLibrary reports whether the new files' imports can be built with go.mod and go.sum as they are.
func hasLibrary(ctx context.Context, loading vet.Options, pkg *packages.Package) bool {
	config := &packages.Config{
		Context: ctx, Dir: loading.Dir, Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps,
		Overlay: map[string][]byte{filepath.Join(pkg.Dir, gameFile): fmt.Appendf(nil, "package %s\n\nimport _ %q\n", pkg.Name, report.Module+"/check")},
	}
	if loading.Tags != "" {
		config.BuildFlags = []string{"-tags=" + loading.Tags}
	}
	loaded, err := packages.Load(config, pkg.PkgPath)
	for dependency := range packages.Postorder(loaded) {
		if len(dependency.Errors) > 0 {
			return false
		}
	}
	return err == nil && len(loaded) > 0
}

// analyze settles on the best constructor that compiles, and has vet follow the game from there and from Update.
func (d *draft) analyze(ctx context.Context, loading vet.Options) (found *vet.Report, err error) {
	for _, d.New = range d.game.constructors() {
		if loading.Overlay, err = d.render(gameFile); err != nil {
			continue
		}
		// vet's own directive stands in for a Game that cannot be declared yet.
		if !d.HasLibrary {
			loading.Overlay[d.path(gameFile)], err = d.execute("entries", d.header())
		}
		if err == nil {
			found, err = vet.Run(ctx, loading)
		}
		if err == nil || ctx.Err() != nil {
			return found, err
		}
	}
	return nil, cannotGenerate(err)
}

// withoutEchoes leaves out what vet says a second time of a package variable, because main still runs Update as a front end.
func withoutEchoes(all []vet.Finding) []vet.Finding {
	return slices.DeleteFunc(slices.Clone(all), func(f vet.Finding) bool {
		return f.Cause == hazard.LocalData && slices.ContainsFunc(all, func(other vet.Finding) bool {
			return other.Cause == hazard.GlobalVar && other.File == f.File && other.Line == f.Line
		})
	})
}

func typeCheck(ctx context.Context, loading vet.Options, files map[string][]byte) error {
	loading.Overlay = map[string][]byte{}
	for path, text := range files {
		loading.Overlay[strings.Replace(path, testFile, "lockstep_game_tests.go", 1)] = text // tests are not loaded
	}
	_, _, err := vet.Load(ctx, loading)
	return err
}

// create makes a directory, and writes all of the files or none.
func create(dir string, files map[string][]byte) error {
	if err := os.Mkdir(dir, 0o777); err != nil {
		return fmt.Errorf("nothing was written; see that %s can be written to: %w", filepath.Dir(dir), err)
	}
	made := []string{dir}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			made = append(made, path)
			_, err = file.Write(files[path])
			err = errors.Join(err, file.Close())
		}
		if err != nil {
			for _, path := range slices.Backward(made) {
				err = errors.Join(err, os.Remove(path))
			}
			return fmt.Errorf("nothing was written; see that %s can be written to: %w", filepath.Dir(path), err)
		}
	}
	return nil
}
