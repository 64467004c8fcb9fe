package build

import (
	"bytes"
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/sealing"

	"golang.org/x/tools/go/packages"
)

// Foreign is the game's source as another target sees it.
type Foreign struct {
	// Root has been type-checked with all that it imports, errors or not. It is nil if every target sees the same source.
	Root *packages.Package
	// Dynamic lists the packages that make the program load the system's C library, even without cgo.
	Dynamic []string
	// Variable is the game's, if the user has named it.
	Variable string
}

// ReadFor reads the source for a target. It compiles nothing, so it takes seconds where a build can take minutes.
func (w *Workspace) ReadFor(ctx context.Context, env []string) (Foreign, error) {
	f := Foreign{Variable: w.options.Variable}
	list, err := w.list(ctx, env, "-e", "-deps", "-json=ImportPath,Dir,GoFiles,IgnoredGoFiles,Standard", w.pattern)
	if err != nil {
		return f, err
	}
	varies := false
	for _, p := range list {
		if p.Standard || sealing.IsLibrary(p.ImportPath) {
			continue
		}
		if loadsLibraries(p) {
			f.Dynamic = append(f.Dynamic, p.ImportPath)
		}
		varies = varies || len(p.IgnoredGoFiles) > 0 || len(p.GoFiles) == 0
	}
	if !varies && f.Dynamic == nil {
		return f, nil
	}
	loaded, err := packages.Load(&packages.Config{
		Context: ctx, Mode: loadMode | packages.NeedDeps, Dir: w.dir, Env: w.environ(env...), BuildFlags: w.flags, ParseFile: w.parseForTypes,
	}, w.pattern)
	if len(loaded) > 0 {
		f.Root = loaded[0]
	}
	return f, err
}

func loadsLibraries(p listed) bool {
	return slices.ContainsFunc(p.GoFiles, func(name string) bool {
		source, _ := os.ReadFile(filepath.Join(p.Dir, name)) // the build reports a file that cannot be read
		return bytes.Contains(source, []byte("\n//go:cgo_import_dynamic "))
	})
}

// parseForTypes leaves out the bodies of the standard library's functions, which are most of the work.
func (w *Workspace) parseForTypes(fset *token.FileSet, name string, source []byte) (*ast.File, error) {
	file, err := parser.ParseFile(fset, name, source, parser.SkipObjectResolution)
	if err == nil && strings.HasPrefix(name, filepath.Join(w.Host.Root, "src")+string(filepath.Separator)) {
		for _, decl := range file.Decls {
			if function, ok := decl.(*ast.FuncDecl); ok {
				function.Body = nil
			}
		}
	}
	return file, err
}
