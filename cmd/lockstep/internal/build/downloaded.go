package build

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/packages"
)

// moveDownloaded makes files of the module cache writable, in effect. The go command refuses to lay anything over
// that cache, so their modules are copied and replaced by the copies.
// It returns the files under their new paths, and the flags and environment of a build that uses them.
func (w *Workspace) moveDownloaded(dir string, files map[string][]byte) (moved map[string][]byte, flags, env []string, err error) {
	moved, copies := map[string][]byte{}, map[string]string{}
	for path, source := range files {
		for _, module := range w.downloaded {
			rel, err := filepath.Rel(module.Dir, path)
			if err != nil || !filepath.IsLocal(rel) {
				continue
			}
			if copies[module.Path], err = w.copyDownloaded(module); err != nil {
				return nil, nil, nil, fmt.Errorf("cannot copy %s to %s: %w", module.Path, w.copyOf(module), err)
			}
			path = filepath.Join(copies[module.Path], rel)
		}
		moved[path] = source
	}
	if len(copies) == 0 {
		return moved, nil, nil, nil
	}
	file := filepath.Join(dir, filepath.Base(w.module.file))
	if err := w.writeReplacements(file, copies); err != nil {
		return nil, nil, nil, err
	}
	if w.inWorkspace() {
		return moved, nil, []string{"GOWORK=" + file}, nil
	}
	return moved, []string{"-modfile=" + file}, nil, nil
}

// Original returns the path in the module cache of a file that was compiled from a copy, and any other path as it is.
func (w *Workspace) Original(path string) string {
	for _, module := range w.downloaded {
		if rel, err := filepath.Rel(w.copyOf(module), filepath.FromSlash(path)); err == nil && filepath.IsLocal(rel) {
			return filepath.Join(module.Dir, rel)
		}
	}
	return path
}

// copyOf is the same for every command if it can be, since Go's build cache tells packages apart by their directories.
func (w *Workspace) copyOf(module *packages.Module) string {
	cache, err := os.UserCacheDir()
	if cache = filepath.Join(cache, "lockstep", "modules"); err != nil || os.MkdirAll(cache, 0o700) != nil {
		cache = w.Temp
	}
	sum := sha256.Sum256([]byte(module.Path + " " + module.Dir))
	return filepath.Join(cache, fmt.Sprintf("%s-%x", strings.ReplaceAll(filepath.Base(module.Dir), "@", "-"), sum[:6]))
}

func (w *Workspace) noteDownloaded(m *packages.Module) {
	if m != nil && w.InModuleCache(m.Dir) && !slices.ContainsFunc(w.downloaded, func(known *packages.Module) bool { return known.Dir == m.Dir }) {
		w.downloaded = append(w.downloaded, m)
	}
}

func (w *Workspace) copyDownloaded(module *packages.Module) (string, error) {
	dir := w.copyOf(module)
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	// It gets its name when it is whole, because the command may be stopped, or another may be copying too.
	draft, err := os.MkdirTemp(filepath.Dir(dir), "draft-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft) //nolint:errcheck // it is gone if all went well
	if err := copyModule(draft, module); err != nil {
		return "", err
	}
	_ = os.Rename(draft, dir) // it fails if the other command was first
	_, err = os.Stat(dir)
	return dir, err
}

func copyModule(dir string, module *packages.Module) error {
	if err := os.CopyFS(dir, os.DirFS(module.Dir)); err != nil {
		return err
	}
	// An old module has no go.mod, and a fork's names another path.
	name := filepath.Join(dir, "go.mod")
	data, _ := os.ReadFile(name)
	file, err := modfile.ParseLax(name, data, nil)
	if err == nil {
		err = file.AddModuleStmt(module.Path)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(name, modfile.Format(file.Syntax), 0o600)
}

// writeReplacements writes the scratch go.mod or go.work again, with its sums, and with modules replaced by directories.
func (w *Workspace) writeReplacements(name string, dirs map[string]string) error {
	data, err := os.ReadFile(w.module.file)
	if err != nil {
		return err
	}
	var syntax *modfile.FileSyntax
	var replace func(oldPath, oldVersion, newPath, newVersion string) error
	if w.inWorkspace() {
		file, err := modfile.ParseWork(name, data, nil)
		if err != nil {
			return err
		}
		syntax, replace = file.Syntax, file.AddReplace
	} else {
		file, err := modfile.Parse(name, data, nil)
		if err != nil {
			return err
		}
		syntax, replace = file.Syntax, file.AddReplace
	}
	for path, dir := range dirs {
		if err := replace(path, "", dir, ""); err != nil {
			return err
		}
	}
	sumsOf := func(file string) string { return strings.TrimSuffix(file, ".mod") + ".sum" }
	sums, err := os.ReadFile(sumsOf(w.module.file))
	if err == nil {
		err = os.WriteFile(sumsOf(name), sums, 0o600)
	}
	if syntax.Cleanup(); err != nil {
		return err
	}
	return os.WriteFile(name, modfile.Format(syntax), 0o600)
}
