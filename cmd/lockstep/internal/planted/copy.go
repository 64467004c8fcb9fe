package planted

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/lockstep/lockstep/internal/harness/report"
)

// copyGame copies a game's module to root/game, and beside it each library that the module replaces with a directory.
// It returns the game's package, from root. A package of Lockstep's own module is made a module of its own.
func copyGame(ctx context.Context, from, root string) (pkg string, err error) {
	cmd := exec.CommandContext(ctx, "go", "env", "GOMOD")
	cmd.Dir = from
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("cannot run go in %s: %w; give the directory of a game's package", from, err)
	}
	goMod := strings.TrimSpace(string(out))
	data, err := os.ReadFile(goMod)
	if err != nil || goMod == os.DevNull {
		return "", fmt.Errorf("%s is not in a Go module; give the directory of a game's package", from)
	}
	file, err := modfile.Parse(goMod, data, nil)
	if err != nil {
		return "", err
	}
	module, to := filepath.Dir(goMod), filepath.Join(root, "game")
	source := module
	if file.Module.Mod.Path == report.Module {
		source = from
		err = standAlone(file, module)
	}
	if err == nil {
		err = copyReplaced(file, module, root)
	}
	if err == nil {
		err = copyTree(source, to)
	}
	if err != nil {
		return "", err
	}
	sums, _ := os.ReadFile(filepath.Join(module, "go.sum")) // a module may have none
	if err := writeFiles(to, map[string]string{"go.mod": string(modfile.Format(file.Syntax)), "go.sum": string(sums)}); err != nil {
		return "", err
	}
	pkg, err = filepath.Rel(source, from)
	return filepath.Join("game", pkg), err
}

// standAlone turns Lockstep's own go.mod into that of a game which uses it.
func standAlone(file *modfile.File, library string) error {
	if err := file.AddModuleStmt("example.com/game"); err != nil {
		return err
	}
	file.AddNewRequire(report.Module, "v0.0.0", false)
	return file.AddReplace(report.Module, "", library, "")
}

func copyReplaced(file *modfile.File, module, root string) error {
	for i, r := range slices.Clone(file.Replace) {
		if r.New.Version != "" {
			continue
		}
		dir := r.New.Path
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(module, dir)
		}
		if r.Old.Path != report.Module {
			name := fmt.Sprint("lib", i, "-", filepath.Base(dir))
			if err := copyTree(dir, filepath.Join(root, name)); err != nil {
				return err
			}
			dir = "../" + name
		}
		if err := file.AddReplace(r.Old.Path, r.Old.Version, dir, ""); err != nil {
			return err
		}
	}
	return nil
}

// copyTree leaves out tests and hidden files.
func copyTree(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if hidden || !entry.Type().IsRegular() || strings.HasSuffix(path, "_test.go") {
			return nil
		}
		data, err := os.ReadFile(filepath.Join(from, path))
		if err != nil {
			return err
		}
		return writeFiles(to, map[string]string{path: string(data)})
	})
}

func writeFiles(root string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
