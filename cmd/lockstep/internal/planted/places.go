package planted

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A spot is an offset in a file, which is named from the copy's root.
type spot struct {
	file   string
	offset int
}

// A place is the end of a statement that sets a number.
type place struct {
	spot
	header   spot   // the end of the file's package clause
	number   string // the expression, which is safe to evaluate again
	typeName string // the number's type, if the file can name it without an import
	isFloat  bool
	// owner is a pointer to a struct of the same package through which the number is reached, and fields is where that struct's fields start.
	owner  string
	fields spot
	runs   int // in one match, rounded down to a power of two
}

// readPlaces reads the copied packages that the game imports.
func (g *Game) readPlaces(ctx context.Context) error {
	config := &packages.Config{
		Context: ctx, Dir: g.Dir(), Env: append(os.Environ(), "GOWORK=off", "PWD="+g.Dir()), BuildFlags: []string{"-mod=mod"},
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps,
	}
	all, err := packages.Load(config, ".")
	if err != nil {
		return err
	}
	var copied []string
	for p := range packages.Postorder(all) {
		if strings.HasPrefix(p.Dir, g.root+string(filepath.Separator)) {
			copied = append(copied, p.PkgPath)
		}
	}
	config.Mode = packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedTypes | packages.NeedSyntax | packages.NeedTypesInfo
	pkgs, err := packages.Load(config, copied...)
	if err != nil {
		return err
	}
	slices.SortFunc(pkgs, func(a, b *packages.Package) int { return strings.Compare(a.PkgPath, b.PkgPath) })
	for _, p := range pkgs {
		if len(p.Errors) > 0 {
			return fmt.Errorf("%s does not build; mend this first: %w", p.PkgPath, p.Errors[0])
		}
		for _, file := range p.Syntax {
			if err := g.readFile(p, file); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *Game) readFile(p *packages.Package, file *ast.File) error {
	path := p.Fset.File(file.FileStart).Name()
	if !slices.Contains(p.GoFiles, path) { // cgo made it
		return nil
	}
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	at := func(pos token.Pos) spot {
		position := p.Fset.PositionFor(pos, false)
		return spot{strings.TrimPrefix(position.Filename, g.root+string(filepath.Separator)), position.Offset}
	}
	header := at(file.Name.End())
	g.sources[header.file] = string(source)
	for node := range ast.Preorder(file) {
		for _, statement := range statementsOf(node) {
			target := targetOf(statement)
			if target == nil || !isPure(target) || p.TypesInfo.TypeOf(target) == nil {
				continue
			}
			t := p.TypesInfo.TypeOf(target)
			basic, isBasic := t.Underlying().(*types.Basic)
			if !isBasic || basic.Info()&(types.IsInteger|types.IsFloat) == 0 || basic.Kind() == types.Uintptr {
				continue
			}
			found := place{
				spot: at(statement.End()), header: header,
				number: string(source[at(target.Pos()).offset:at(target.End()).offset]), isFloat: basic.Info()&types.IsFloat != 0,
			}
			if name := types.TypeString(t, types.RelativeTo(p.Types)); token.IsIdentifier(name) {
				found.typeName = name
			}
			if owner, fields := ownerOf(p, target); fields.IsValid() {
				found.owner, found.fields = owner, at(fields)
			}
			g.places = append(g.places, found)
		}
	}
	return nil
}

func statementsOf(node ast.Node) []ast.Stmt {
	switch node := node.(type) {
	case *ast.BlockStmt:
		return node.List
	case *ast.CaseClause:
		return node.Body
	}
	return nil
}

func targetOf(statement ast.Stmt) ast.Expr {
	switch s := statement.(type) {
	case *ast.AssignStmt:
		return s.Lhs[0]
	case *ast.IncDecStmt:
		return s.X
	}
	return nil
}

func isPure(e ast.Expr) bool {
	for node := range ast.Preorder(e) {
		switch node := node.(type) {
		case *ast.CallExpr, *ast.UnaryExpr:
			return false
		case *ast.Ident:
			if node.Name == "_" {
				return false
			}
		}
	}
	return true
}

// ownerOf finds the w of w.a.b, and the place for one more field in its struct.
func ownerOf(p *packages.Package, target ast.Expr) (name string, fields token.Pos) {
	selector, ok := target.(*ast.SelectorExpr)
	if !ok {
		return "", token.NoPos
	}
	owner, ok := selector.X.(*ast.Ident)
	if !ok {
		return ownerOf(p, selector.X)
	}
	pointer, ok := p.TypesInfo.TypeOf(owner).(*types.Pointer)
	if !ok {
		return "", token.NoPos
	}
	named, ok := pointer.Elem().(*types.Named)
	for i := 0; ok && i < len(p.Syntax); i++ {
		for node := range ast.Preorder(p.Syntax[i]) {
			if spec, isType := node.(*ast.TypeSpec); isType && spec.Name.Pos() == named.Obj().Pos() {
				if s, isStruct := spec.Type.(*ast.StructType); isStruct {
					return owner.Name, s.Fields.Opening + 1
				}
			}
		}
	}
	return "", token.NoPos
}
