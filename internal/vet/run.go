package vet

import (
	"context"
	"fmt"
	"maps"
	"os"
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
	Game     string // the one variable to check, if a package has several
	// HeedSealing leaves out what sealing mends, for a game that refuses a plain build.
	HeedSealing bool

	Env, BuildFlags []string // for the go command; a nil Env is this process's

	Overlay map[string][]byte // files that are not on disk, by absolute path
}

func (o Options) readFile(path string) ([]byte, error) {
	if text, found := o.Overlay[path]; found {
		return text, nil
	}
	return os.ReadFile(path)
}

// Run loads the packages, with their dependencies, and checks the games in them.
func Run(ctx context.Context, options Options) (*Report, error) {
	l, err := load(ctx, options)
	if err != nil {
		return nil, err
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{summarizer}, slices.Concat(l.roots, l.frontEnds), nil)
	if err != nil {
		return nil, err
	}
	for action := range graph.All() { // the first has the cause, and the rest only import it
		if action.Err != nil {
			return nil, fmt.Errorf("%s: %w", action.Package.PkgPath, action.Err)
		}
	}
	r := &Report{Findings: []Finding{}, Unseen: append([]Unseen{}, l.unseen...), Skipped: []report.Skip{}}
	var found []link.Finding
	linked := map[string]bool{}
	for _, action := range graph.Roots[:len(l.roots)] {
		path, all := action.Package.PkgPath, withFrontEnds(action, graph.Roots)
		if all[path] == nil {
			continue
		}
		var games string
		for _, game := range link.Games(path, all) {
			games += game.Path + " "
		}
		if games != "" {
			r.Packages = append(r.Packages, path)
		}
		findings, gap := all.findings(path, !linked[games], options)
		if options.HeedSealing && isAlwaysSealed(action.Package) {
			findings = slices.DeleteFunc(findings, link.Finding.IsSealable)
		}
		found, linked[games] = append(found, findings...), true
		if gap != "" {
			r.Skipped = append(r.Skipped, report.Skip{Check: report.Vet, Why: path + ": " + gap})
		}
	}
	if len(r.Packages) == 0 && len(found) == 0 {
		return nil, fmt.Errorf("no simulation in %s: name a package that declares a lockstep.Game, or write //lockstep:entry above the functions that start and step the game",
			strings.Join(options.Patterns, " "))
	}
	modules := map[string]*packages.Module{}
	for pkg := range packages.Postorder(slices.Concat(l.roots, l.frontEnds)) {
		modules[pkg.PkgPath] = pkg.Module
	}
	for pkg := range packages.Postorder(l.roots) {
		if isRead(pkg) {
			r.noteUnseen(pkg)
		}
	}
	sources := map[string][]string{}
	for _, f := range link.Merge(found) {
		if f.Excused {
			r.Unseen = append(r.Unseen, Unseen{Path: fmt.Sprintf("%s/%s:%d", f.Package, filepath.Base(f.At.File), f.At.Line),
				Why: "what this writes outlives the match; whether the game's Restored deals with that, only lockstep check can tell"})
			continue
		}
		if sources[f.At.File] == nil {
			text, err := options.readFile(f.At.File)
			if err != nil {
				return nil, err
			}
			sources[f.At.File] = strings.Split(string(text), "\n")
		}
		r.Findings = append(r.Findings, newFinding(f, modules[f.Package], sources[f.At.File]))
	}
	return r, nil
}

// withFrontEnds returns the summaries of a package, of those that share one of its module's with it, and of all that they import.
func withFrontEnds(game *checker.Action, roots []*checker.Action) program {
	path, imports := game.Package.PkgPath, game.Result.(program)
	all := maps.Clone(imports)
	for _, root := range roots {
		other := root.Result.(program)
		for shared, pkg := range imports {
			isOwn := imports[path] != nil && pkg.Module == imports[path].Module && (!isLockstep(shared) || strings.HasPrefix(shared+"/", path+"/"))
			if isOwn && other[shared] != nil && (other[path] != nil || len(link.Games(root.Package.PkgPath, other)) == 0) {
				maps.Copy(all, other)
				break
			}
		}
	}
	return all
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
		r.Unseen = append(r.Unseen, Unseen{pkg.PkgPath, report.Count(len(ignored), "file") + " for other systems or tags; set GOOS, GOARCH or --tags to check there", false})
	}
	if len(pkg.OtherFiles) > 0 {
		r.Unseen = append(r.Unseen, Unseen{pkg.PkgPath, "assembly and C are not read", false})
	}
}
