package sealing

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"slices"

	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/sealer"
)

// importer gives one package the types of those that it imports.
type importer struct {
	*session
	from   *listed
	fset   *token.FileSet
	loaded map[string]*types.Package
}

func (i importer) Import(path string) (*types.Package, error) {
	p := i.packages[cmp.Or(i.from.ImportMap[path], path)]
	switch {
	case path == "unsafe":
		return types.Unsafe, nil
	case p == nil:
		return nil, fmt.Errorf("the go command did not list %s", path)
	case i.loaded[p.path()] != nil && i.loaded[p.path()].Complete():
		return i.loaded[p.path()], nil
	}
	file, err := os.Open(p.Export)
	if err != nil {
		return nil, err
	}
	defer file.Close()                        //nolint:errcheck // it is only read
	data, err := gcexportdata.NewReader(file) //nolint:staticcheck // go list gives archives until Go 1.28
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(data, i.fset, i.loaded, p.path())
}

// check type-checks the package, with some of its files' contents replaced.
func (i importer) check(contents map[string][]byte) (*sealer.Source, error) {
	p := i.from
	source := &sealer.Source{Fset: i.fset, Editable: p.absolute(p.GoFiles), Info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Instances: map[*ast.Ident]types.Instance{}, Scopes: map[ast.Node]*types.Scope{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, FileVersions: map[*ast.File]string{},
	}}
	for _, path := range p.absolute(p.CompiledGoFiles) {
		var text any // nil makes the parser read the file
		if contents[path] != nil {
			text = contents[path]
		}
		file, err := parser.ParseFile(i.fset, path, text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		source.Files = append(source.Files, file)
	}
	if p.Module != nil {
		source.GoVersion = "go" + cmp.Or(p.Module.GoVersion, "1.16")
	}
	config := types.Config{Importer: i, Sizes: types.SizesFor("gc", i.Arch), GoVersion: source.GoVersion}
	var err error
	if source.Types, err = config.Check(p.path(), i.fset, source.Files, source.Info); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", p.path(), err)
	}
	return source, nil
}

// sourceOf has a set of types for each package, since a test can make two packages of one path.
func (s *session) sourceOf(p *listed) (source *sealer.Source, err error) {
	if p.source == nil {
		p.source, err = importer{s, p, token.NewFileSet(), map[string]*types.Package{}}.check(nil)
	}
	return p.source, err
}

// Sources type-checks the sealed packages as they are once rewritten, and returns the contents of their files too.
func (plan *Plan) Sources() (list []*packages.Package, contents map[*token.File][]byte, err error) {
	i := importer{session: plan.session, fset: token.NewFileSet(), loaded: map[string]*types.Package{}}
	contents = map[*token.File][]byte{}
	for _, i.from = range plan.sealed {
		source, err := i.check(plan.Files)
		if err != nil {
			return nil, nil, err
		}
		p := i.from
		i.loaded[p.path()] = source.Types
		list = append(list, &packages.Package{
			ID: p.ImportPath, Name: p.Name, PkgPath: p.path(), Dir: p.Dir, GoFiles: source.Editable, CompiledGoFiles: p.absolute(p.CompiledGoFiles), Module: p.Module,
			Fset: i.fset, Syntax: source.Files, Types: source.Types, TypesInfo: source.Info, TypesSizes: types.SizesFor("gc", i.Arch),
		})
		for _, file := range source.Files {
			if lines := i.fset.File(file.FileStart); slices.Contains(source.Editable, lines.Name()) {
				contents[lines] = plan.Files[lines.Name()]
			}
		}
	}
	return list, contents, nil
}
