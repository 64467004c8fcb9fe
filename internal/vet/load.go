package vet

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/internal/vet/scan"
)

// loaded is the packages that were asked for, and the front ends: the other packages of their module that import them,
// or a package of the module that they import.
type loaded struct {
	roots, frontEnds []*packages.Package
	unseen           []Unseen
}

type listed struct {
	ImportPath, Dir   string
	Deps, Match       []string
	DepOnly, Standard bool
}

func (o Options) buildFlags() []string {
	if o.Tags == "" {
		return o.BuildFlags
	}
	return append(slices.Clip(o.BuildFlags), "-tags="+o.Tags)
}

func (o Options) goCommand(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Env = o.Dir, o.Env
	return cmd.Output()
}

// list returns the packages of some patterns, with all that they import.
func (o Options) list(ctx context.Context, patterns ...string) (all []listed, err error) {
	out, err := o.goCommand(ctx, slices.Concat([]string{"list", "-e", "-deps", "-json=ImportPath,Dir,Deps,Match,DepOnly,Standard"}, o.buildFlags(), []string{"--"}, patterns)...)
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		all = append(all, listed{})
		err = decoder.Decode(&all[len(all)-1])
	}
	return all, err
}

// Load returns the packages that were asked for and their front ends, as Run would read them.
func Load(ctx context.Context, options Options) (roots, frontEnds []*packages.Package, err error) {
	l, err := load(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	return l.roots, l.frontEnds, nil
}

func load(ctx context.Context, options Options) (*loaded, error) {
	goMod, err := options.goCommand(ctx, "env", "GOMOD")
	if err != nil {
		return nil, fmt.Errorf("cannot run go env; see that Go is installed and go.mod is valid: %w", err)
	}
	l := &loaded{}
	all, err := options.list(ctx, append(slices.Clip(options.Patterns), filepath.Join(filepath.Dir(strings.TrimSpace(string(goMod))), "..."))...)
	if err != nil { // if the fault is in what was asked for, loading that says so
		l.unseen = []Unseen{{"the front end", "the module's other packages cannot be listed, so what they write was not read", true}}
		all, _ = options.list(ctx, options.Patterns...)
	}
	frontEnds, isBodiless := sortListed(all, options.Patterns)
	config := &packages.Config{Context: ctx, Dir: options.Dir, Env: options.Env, BuildFlags: options.buildFlags(), Overlay: options.Overlay, Mode: packages.LoadAllSyntax | packages.NeedModule}
	config.ParseFile = func(fset *token.FileSet, name string, source []byte) (*ast.File, error) {
		return parse(fset, name, source, isBodiless[filepath.Dir(name)])
	}
	pkgs, err := packages.Load(config, slices.Concat(options.Patterns, frontEnds)...)
	if err != nil {
		return nil, fmt.Errorf("the go command cannot list the packages; if go.mod is out of date, run go mod tidy: %w", err)
	}
	for _, pkg := range pkgs {
		if !slices.Contains(frontEnds, pkg.PkgPath) {
			l.roots = append(l.roots, pkg)
		} else if problems := problemsIn(pkg); len(problems) > 0 {
			l.unseen = append(l.unseen, Unseen{pkg.PkgPath, "it does not compile, so what it writes was not read: " + problems[0], true})
		} else {
			l.frontEnds = append(l.frontEnds, pkg)
		}
	}
	if problems := problemsIn(l.roots...); len(problems) > 0 {
		return nil, errors.New("the code does not compile; mend this first:\n" + strings.Join(problems[:min(len(problems), 10)], "\n"))
	}
	return l, nil
}

// sortListed returns the front ends, and the folders whose function bodies are never read, which are most of the work.
func sortListed(all []listed, patterns []string) (frontEnds []string, isBodiless map[string]bool) {
	isBodiless = map[string]bool{}
	isAsked, isShared := map[string]bool{}, map[string]bool{}
	for _, p := range all {
		isBodiless[p.Dir] = p.Standard && !scan.IsContainer(p.ImportPath) || scan.IsListed(p.ImportPath)
		isAsked[p.ImportPath] = slices.ContainsFunc(p.Match, func(match string) bool {
			return slices.ContainsFunc(patterns, func(pattern string) bool { return filepath.Clean(pattern) == filepath.Clean(match) })
		})
		if isAsked[p.ImportPath] {
			for _, path := range append(p.Deps, p.ImportPath) {
				isShared[path] = true
			}
		}
	}
	isOwn := map[string]bool{}
	for _, p := range all { // in which a package follows those that it imports
		isOwn[p.ImportPath] = isAsked[p.ImportPath] || isShared[p.ImportPath] && !p.DepOnly && !isLockstep(p.ImportPath+"/")
		if !p.DepOnly && !isShared[p.ImportPath] && slices.ContainsFunc(p.Deps, func(path string) bool { return isOwn[path] }) {
			frontEnds = append(frontEnds, p.ImportPath)
		}
	}
	return frontEnds, isBodiless
}

func problemsIn(roots ...*packages.Package) (problems []string) {
	for pkg := range packages.Postorder(roots) {
		for _, problem := range pkg.Errors {
			if isRead(pkg) || problem.Kind != packages.TypeError {
				problems = append(problems, strings.TrimPrefix(problem.Error(), "-: "))
			}
		}
		pkg.IllTyped = false // a library that has lost its bodies no longer uses its imports
	}
	return problems
}

func parse(fset *token.FileSet, name string, source []byte, isBodiless bool) (*ast.File, error) {
	if !isBodiless {
		return parser.ParseFile(fset, name, source, parser.ParseComments|parser.SkipObjectResolution)
	}
	file, err := parser.ParseFile(fset, name, source, parser.SkipObjectResolution)
	if err == nil {
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok {
				f.Body = nil
			}
		}
	}
	return file, err
}
