package why

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/edit"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/reach"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
)

// source is the code that the game's hooks can run, as each side compiles it.
type source struct {
	packages                 []*packages.Package
	simulation, presentation []reach.Part
	stepped                  []reach.Part // the parts of the simulation that Step reaches
	spyPath                  string
	contents                 map[*token.File][]byte
	crossed, narrow          bool
	results                  map[string]*rewrite.Result

	large   bool
	marked  map[rewrite.FunctionName]bool // seen to run
	tracing tracing
}

// read loads the source, the first time that it is needed.
func (l *lab) read() error {
	if l.source != nil {
		return nil
	}
	l.Progress("reading the game's source")
	w := l.Workspace
	s := &source{spyPath: w.SpyPackage(), contents: w.Contents, crossed: len(l.Sides) > 0, results: map[string]*rewrite.Result{}}
	var loaded []string
	for _, side := range append([]build.Side{l.Reference}, l.Sides...) {
		// This command's type checker may not read what another toolchain writes.
		env := slices.DeleteFunc(slices.Clone(side.Variant.Env), func(entry string) bool { return strings.HasPrefix(entry, "GOTOOLCHAIN=") })
		if s.narrow = s.narrow || side.Narrow; slices.Contains(loaded, fmt.Sprint(env)) {
			continue
		}
		loaded = append(loaded, fmt.Sprint(env))
		pkgs, err := w.Sources(l.ctx, env)
		if err != nil {
			return err
		}
		s.simulation = append(s.simulation, reach.From(pkgs, w.Game, reach.Simulation)...)
		s.stepped = append(s.stepped, reach.From(pkgs, w.Game, []report.Hook{report.Step})...)
		// What draws with a graphics engine would bring all of that in.
		for _, part := range reach.From(pkgs, w.Game, reach.Presentation) {
			if !w.InModuleCache(part.Package.Dir) || slices.ContainsFunc(s.simulation, func(p reach.Part) bool { return p.Package == part.Package }) {
				s.presentation = append(s.presentation, part)
			}
		}
	}
	for _, part := range slices.Concat(s.simulation, s.presentation) {
		if !slices.Contains(s.packages, part.Package) {
			s.packages = append(s.packages, part.Package)
		}
	}
	s.large, s.marked = linesIn(s.packages) > largeSource*len(loaded), map[rewrite.FunctionName]bool{}
	l.source = s
	return nil
}

// dropDownloaded leaves downloaded modules as they are from now on, and reports whether there were any.
func (s *source) dropDownloaded(w *build.Workspace) bool {
	own := slices.DeleteFunc(slices.Clone(s.packages), func(p *packages.Package) bool { return w.InModuleCache(p.Dir) })
	dropped := len(own) < len(s.packages)
	s.packages, s.results = own, map[string]*rewrite.Result{}
	return dropped
}

func linesIn(pkgs []*packages.Package) (lines int) {
	for _, pkg := range pkgs {
		for _, file := range pkg.Syntax {
			lines += pkg.Fset.File(file.FileStart).LineCount()
		}
	}
	return lines
}

func (s *source) paths() (paths []string) {
	for _, pkg := range s.packages {
		paths = append(paths, pkg.PkgPath)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// sites returns all the sites of some kinds, whether they ran or not.
func (s *source) sites(traced bool, kinds ...rewrite.Kind) []rewrite.Site {
	result, err := s.rewritten(form{traced: traced, marked: s.large})
	if err != nil {
		return nil // and the experiment that needs them says why
	}
	return distinct(ofKinds(result.Sites, kinds...))
}

func (s *source) has(file string) bool {
	return slices.ContainsFunc(s.packages, func(pkg *packages.Package) bool { return slices.Contains(pkg.GoFiles, file) })
}

// simulates reports whether a line is in a function that New, Step or Loaded can run.
func (s *source) simulates(file string, line int) bool {
	return slices.ContainsFunc(s.simulation, func(p reach.Part) bool {
		_, isFunction := p.Node.(*ast.FuncDecl)
		from, to := edit.Position(p.Package.Fset, p.Node.Pos()), edit.Position(p.Package.Fset, p.Node.End())
		return isFunction && from.Filename == file && from.Line <= line && line <= to.Line
	})
}

// module returns the downloaded module that a file is in, if it is in one.
func (s *source) module(w *build.Workspace, file string) string {
	for _, pkg := range s.packages {
		if pkg.Module != nil && w.InModuleCache(file) && slices.Contains(pkg.GoFiles, file) {
			return pkg.Module.Path
		}
	}
	return ""
}

// headlessRead returns where the simulation first reads Setup.Headless.
func (s *source) headlessRead() (sites []rewrite.Site) {
	for _, part := range s.simulation {
		part.Inspect(func(n ast.Node) {
			id, ok := n.(*ast.Ident)
			if object := part.Package.TypesInfo.Uses[id]; ok && id.Name == string(report.Headless) && sites == nil && object != nil && object.Pkg().Path() == report.Module {
				at := edit.Position(part.Package.Fset, id.Pos())
				sites = []rewrite.Site{{Cause: hazard.Presentation, File: at.Filename, Line: at.Line, Function: part.Name}}
			}
		})
	}
	return sites
}

// statementsOn returns the innermost statements that cover a line.
func statementsOn(statements []rewrite.Site, place build.Place) (found []rewrite.Site) {
	for _, s := range statements {
		switch {
		case s.File != place.File || s.Line > place.Line || s.EndLine < place.Line:
		case found == nil || s.Line > found[0].Line:
			found = []rewrite.Site{s}
		case s.Line == found[0].Line:
			found = append(found, s)
		}
	}
	return found
}

func (s *source) packageAt(path string) *packages.Package {
	return s.packages[slices.IndexFunc(s.packages, func(pkg *packages.Package) bool { return pkg.PkgPath == path })]
}

// ownerOf returns the struct type of a package that has a path's last field, if just one has.
func ownerOf(pkg *packages.Package, path string) (owner, field string) {
	names := identifier.FindAllString(report.WithoutKeys(path), -1)
	if len(names) == 0 {
		return "", ""
	}
	field = names[len(names)-1]
	var owners []string
	for _, name := range pkg.Types.Scope().Names() {
		named, isType := pkg.Types.Scope().Lookup(name).(*types.TypeName)
		if !isType {
			continue
		}
		if t, ok := named.Type().Underlying().(*types.Struct); ok && slices.ContainsFunc(slices.Collect(t.Fields()), func(v *types.Var) bool { return v.Name() == field }) {
			owners = append(owners, pkg.Name+"."+name)
		}
	}
	if len(owners) != 1 {
		return "", ""
	}
	return owners[0], field
}

// traits returns those of a value or a call.
func (s *source) traits(site rewrite.Site) rewrite.Traits {
	if code, err := s.rewritten(form{traced: true, marked: s.large}); err == nil && slices.Contains(code.Sites, site) {
		return code.Flows[slices.Index(code.Sites, site)].Traits
	}
	return 0
}
