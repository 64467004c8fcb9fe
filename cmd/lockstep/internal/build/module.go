package build

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/lockstep/lockstep/internal/harness/report"
)

type module struct {
	path, dir string
	// file is the scratch go.mod, or go.work, that the go command is pointed at.
	file string
}

// copyModuleFiles gives the go command scratch copies to add the harness's own requirements to.
func (w *Workspace) copyModuleFiles(ctx context.Context) error {
	data, err := os.ReadFile(w.Host.Mod)
	if err != nil {
		return err
	}
	file, err := modfile.Parse(w.Host.Mod, data, nil)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", w.Host.Mod, err)
	}
	if file.Module == nil {
		return fmt.Errorf("%s names no module; add a line such as: module example.com/game", w.Host.Mod)
	}
	w.module = module{path: file.Module.Mod.Path, dir: filepath.Dir(w.Host.Mod)}
	sums, scratchSums := filepath.Join(w.module.dir, "go.sum"), filepath.Join(w.Temp, "go.sum")
	if w.inWorkspace() {
		sums, scratchSums = w.Host.Work+".sum", filepath.Join(w.Temp, "go.work.sum")
		err = w.copyWork()
	} else {
		err = w.copyMod(file)
	}
	if err != nil {
		return err
	}
	known, _ := os.ReadFile(sums) // a module with no dependencies has none
	if err := os.WriteFile(scratchSums, known, 0o600); err != nil {
		return err
	}
	// The library's own sums spare a trip to the checksum database. If it is not a dependency, finding the game says so.
	if out, err := w.run(ctx, nil, "go", slices.Concat([]string{"list", "-m", "-f", "{{.Dir}}"}, w.flags, []string{report.Module})...); err == nil {
		library, _ := os.ReadFile(filepath.Join(strings.TrimSpace(string(out)), "go.sum"))
		return os.WriteFile(scratchSums, slices.Concat(known, []byte("\n"), library), 0o600)
	}
	return nil
}

func (w *Workspace) inWorkspace() bool { return w.Host.Work != "" && w.Host.Work != "off" }

func (w *Workspace) copyMod(file *modfile.File) error {
	for _, r := range slices.Clone(file.Replace) {
		if r.New.Version == "" {
			if err := file.AddReplace(r.Old.Path, r.Old.Version, w.resolve(w.module.dir, r.New.Path), ""); err != nil {
				return err
			}
		}
	}
	if _, err := os.Stat(filepath.Join(w.module.dir, "vendor", "modules.txt")); err == nil {
		w.Warnings = append(w.Warnings, "the vendor directory was not used, because the checks need packages that it lacks; changes made in it are not checked")
	}
	w.module.file = filepath.Join(w.Temp, "go.mod")
	w.flags = append(w.flags, "-mod=mod", "-modfile="+w.module.file)
	return os.WriteFile(w.module.file, modfile.Format(file.Syntax), 0o600)
}

func (w *Workspace) copyWork() error {
	data, err := os.ReadFile(w.Host.Work)
	if err != nil {
		return err
	}
	file, err := modfile.ParseWork(w.Host.Work, data, nil)
	if err != nil {
		return err
	}
	dir := filepath.Dir(w.Host.Work)
	var uses []*modfile.Use
	for _, use := range file.Use {
		uses = append(uses, &modfile.Use{Path: w.resolve(dir, use.Path)})
	}
	file.SetUse(uses)
	for _, r := range slices.Clone(file.Replace) {
		if r.New.Version == "" {
			if err := file.AddReplace(r.Old.Path, r.Old.Version, w.resolve(dir, r.New.Path), ""); err != nil {
				return err
			}
		}
	}
	file.Cleanup()
	w.module.file = filepath.Join(w.Temp, "go.work")
	w.env, w.flags = append(w.env, "GOWORK="+w.module.file), append(w.flags, "-mod=readonly")
	return os.WriteFile(w.module.file, modfile.Format(file.Syntax), 0o600)
}

// resolve makes a path in a module file absolute.
func (w *Workspace) resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	resolved := filepath.Join(dir, path)
	if m := w.options.moved; m != nil {
		if rel, err := filepath.Rel(m.to, resolved); err == nil && !filepath.IsLocal(rel) {
			return filepath.Join(m.from, rel)
		}
	}
	return resolved
}
