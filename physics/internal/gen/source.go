package main

import (
	"go/ast"
	exact "go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
)

// source is the files that define the kernels.
type source struct {
	files *token.FileSet
	info  types.Info
	funcs map[string]*ast.FuncDecl
	lists map[string][]ast.Expr // the elements of the package's arrays
}

func parse(dir string, names []string) (*source, error) {
	s := &source{files: token.NewFileSet(), funcs: map[string]*ast.FuncDecl{}, lists: map[string][]ast.Expr{}}
	s.info = types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Selections: map[*ast.SelectorExpr]*types.Selection{}}
	var files []*ast.File
	for _, name := range names {
		file, err := parser.ParseFile(s.files, filepath.Join(dir, name+".go"), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
		ast.Inspect(file, s.note)
	}
	// The rest of the package is missing, and the kernels use none of it. The compiler reports any real error.
	_, _ = (&types.Config{Error: func(error) {}}).Check(filepath.Base(dir), s.files, files, &s.info)
	return s, nil
}

func (s *source) note(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.FuncDecl:
		if n.Recv == nil {
			s.funcs[n.Name.Name] = n
		}
	case *ast.ValueSpec:
		for i, v := range n.Values {
			if list, ok := v.(*ast.CompositeLit); ok {
				s.lists[n.Names[i].Name] = list.Elts
			}
		}
	}
	return true
}

// variants returns the values in one of the package's arrays.
func (s *source) variants(list string) (values []variant) {
	for _, e := range s.lists[list] {
		bits, _ := exact.Uint64Val(s.info.Types[e].Value)
		values = append(values, variant(bits))
	}
	return values
}

func (s *source) translate(name string, v variant) program {
	t := translator{source: s}
	t.call(s.funcs[name], []value{place{"DI", "", "c"}, lane{}, place{"SI", "", "f"}, v})
	return t.code
}
