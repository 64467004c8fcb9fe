package vet

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/vet/link"
	"github.com/lockstep/lockstep/internal/vet/scan"
)

// Options says what to check.
type Options struct {
	Dir      string
	Patterns []string
	Tags     string
	Strict   bool
}

// Run loads the packages, with their dependencies, and checks the games in them.
func Run(ctx context.Context, options Options) (*Report, error) {
	roots, err := load(ctx, options)
	if err != nil {
		return nil, err
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{summarizer}, roots, nil)
	if err != nil {
		return nil, err
	}
	r := &Report{Findings: []Finding{}, Unseen: []Unseen{}, Skipped: []report.Skip{}}
	var found []link.Finding
	for _, action := range graph.Roots {
		if action.Err != nil {
			return nil, fmt.Errorf("%s: %w", action.Package.PkgPath, action.Err)
		}
		all, path := action.Result.(program), action.Package.PkgPath
		if all[path] == nil {
			continue
		}
		entries, _ := link.Entries(path, all)
		if len(entries) > 0 {
			r.Packages = append(r.Packages, path)
		}
		found = append(found, all.findings(path, len(entries) > 0, options.Strict)...)
	}
	if len(r.Packages) == 0 && len(found) == 0 {
		return nil, fmt.Errorf("no simulation in %s: name a package that declares a lockstep.Game, or write //lockstep:entry above the functions that start and step the game",
			strings.Join(options.Patterns, " "))
	}
	modules := map[string]*packages.Module{}
	for pkg := range packages.Postorder(roots) {
		modules[pkg.PkgPath] = pkg.Module
		if isRead(pkg) {
			r.noteUnseen(pkg)
		}
	}
	sources := map[string][]string{}
	for _, f := range link.Merge(found) {
		if sources[f.At.File] == nil {
			text, err := os.ReadFile(f.At.File)
			if err != nil {
				return nil, err
			}
			sources[f.At.File] = strings.Split(string(text), "\n")
		}
		r.Findings = append(r.Findings, newFinding(f, modules[f.Package], sources[f.At.File]))
	}
	return r, nil
}

func isRead(pkg *packages.Package) bool {
	return (pkg.Module != nil || pkg.PkgPath == "command-line-arguments") && !scan.IsListed(pkg.PkgPath)
}

// noteUnseen lists the code of the user's own modules that this build leaves out or that is not Go.
func (r *Report) noteUnseen(pkg *packages.Package) {
	if pkg.Module == nil || !pkg.Module.Main || pkg.Module.Path == report.Module {
		return
	}
	ignored := slices.DeleteFunc(slices.Clone(pkg.IgnoredFiles), func(name string) bool {
		return !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go")
	})
	if len(ignored) > 0 {
		r.Unseen = append(r.Unseen, Unseen{pkg.PkgPath, report.Count(len(ignored), "file") + " for other systems or tags; set GOOS, GOARCH or --tags to check there"})
	}
	if len(pkg.OtherFiles) > 0 {
		r.Unseen = append(r.Unseen, Unseen{pkg.PkgPath, "assembly and C are not read"})
	}
}

func load(ctx context.Context, options Options) ([]*packages.Package, error) {
	goEnv := exec.CommandContext(ctx, "go", "env", "GOROOT")
	goEnv.Dir = options.Dir
	goRoot, err := goEnv.Output()
	if err != nil {
		return nil, fmt.Errorf("cannot run go env; see that Go is installed and go.mod is valid: %w", err)
	}
	standard := filepath.Join(strings.TrimSpace(string(goRoot)), "src") + string(filepath.Separator)
	config := &packages.Config{Context: ctx, Dir: options.Dir, Mode: packages.LoadAllSyntax | packages.NeedModule}
	config.ParseFile = func(fset *token.FileSet, name string, source []byte) (*ast.File, error) {
		return parse(fset, name, source, strings.HasPrefix(name, standard))
	}
	if options.Tags != "" {
		config.BuildFlags = []string{"-tags=" + options.Tags}
	}
	roots, err := packages.Load(config, options.Patterns...)
	if err != nil {
		return nil, err
	}
	var problems []string
	for pkg := range packages.Postorder(roots) {
		for _, problem := range pkg.Errors {
			if isRead(pkg) || problem.Kind != packages.TypeError {
				problems = append(problems, strings.TrimPrefix(problem.Error(), "-: "))
			}
		}
		pkg.IllTyped = false // a library that has lost its bodies no longer uses its imports
	}
	if len(problems) > 0 {
		return nil, errors.New("the code does not compile; mend this first:\n" + strings.Join(problems[:min(len(problems), 10)], "\n"))
	}
	return roots, nil
}

// parse drops the function bodies of the standard library, which are most of the work and are never read.
func parse(fset *token.FileSet, name string, source []byte, isStandard bool) (*ast.File, error) {
	if !isStandard {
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
