package scaffold

import (
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/vet"
)

// game is the user's type that implements ebiten.Game.
type game struct {
	pkg    *packages.Package
	named  *types.Named
	update *types.Func
	start  *start              // nil if the module does not run it
	own    []*packages.Package // what was loaded of the user's module
	engine *types.Package
}

// start is a call of ebiten.RunGame.
type start struct {
	pkg  *packages.Package
	body *ast.BlockStmt // of the function that it is in
	call *ast.CallExpr
}

func (s start) gameType() types.Type { return s.pkg.TypesInfo.TypeOf(s.call.Args[0]) }

// findGame looks in a package, and in those of its module that it imports.
func findGame(root *packages.Package, frontEnds []*packages.Package, wanted string) (*game, error) {
	if !isOwn(root) {
		return nil, fmt.Errorf("%s is not in your module; run this in the game's directory, after go mod init if it has no go.mod", root.PkgPath)
	}
	var own []*packages.Package
	var engine *types.Package
	for pkg := range packages.Postorder(append([]*packages.Package{root}, frontEnds...)) {
		if isOwn(pkg) {
			own = append(own, pkg)
		} else if pkg.PkgPath == hazard.Ebitengine {
			engine = pkg.Types
		}
	}
	var all []*game
	for pkg := range packages.Postorder([]*packages.Package{root}) {
		if isOwn(pkg) && engine != nil {
			all = append(all, gamesIn(pkg, engine)...)
		}
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("no type in %s has the Update, Draw and Layout methods of an Ebitengine v2 game; "+
			"name the package that calls ebiten.RunGame, or declare a lockstep.Game by hand as docs/games.md shows", root.PkgPath)
	}
	starts := startsIn(root)
	if len(starts) == 0 {
		starts = startsIn(own...)
	}
	g, err := choose(all, starts, wanted)
	if err != nil {
		return nil, err
	}
	g.own, g.engine = own, engine
	if i := slices.IndexFunc(starts, g.isRunBy); i >= 0 {
		g.start = &starts[i]
	} else if len(starts) == 1 && wanted == "" && types.IsInterface(starts[0].gameType()) {
		g.start = &starts[0]
	}
	return g, nil
}

func isOwn(pkg *packages.Package) bool { return pkg.Module != nil && pkg.Module.Main }

func gamesIn(pkg *packages.Package, engine *types.Package) (games []*game) {
	required := engine.Scope().Lookup("Game").Type().Underlying().(*types.Interface)
	for _, name := range pkg.Types.Scope().Names() {
		object, isType := pkg.Types.Scope().Lookup(name).(*types.TypeName)
		if !isType {
			continue
		}
		if named, ok := object.Type().(*types.Named); ok && named.TypeParams() == nil && types.Implements(types.NewPointer(named), required) {
			update, _, _ := types.LookupFieldOrMethod(named, true, pkg.Types, "Update")
			games = append(games, &game{pkg: pkg, named: named, update: update.(*types.Func)})
		}
	}
	return games
}

func startsIn(pkgs ...*packages.Package) (starts []start) {
	for _, pkg := range pkgs {
		eachCall(pkg, func(in *ast.FuncDecl, call *ast.CallExpr, callee *types.Func) {
			if in != nil && callee.Pkg().Path() == hazard.Ebitengine && strings.HasPrefix(callee.Name(), "RunGame") {
				starts = append(starts, start{pkg, in.Body, call})
			}
		})
	}
	return starts
}

// eachCall visits the calls of named functions. in is nil in a variable's declaration.
func eachCall(pkg *packages.Package, visit func(in *ast.FuncDecl, call *ast.CallExpr, callee *types.Func)) {
	for _, file := range pkg.Syntax {
		for _, decl := range file.Decls {
			in, _ := decl.(*ast.FuncDecl)
			for n := range ast.Preorder(decl) {
				if call, ok := n.(*ast.CallExpr); ok {
					if callee := typeutil.StaticCallee(pkg.TypesInfo, call); callee != nil && callee.Pkg() != nil {
						visit(in, call, callee)
					}
				}
			}
		}
	}
}

// choose prefers a type that is not a mere wrapper, and then the one that is run. It does not guess.
func choose(all []*game, starts []start, wanted string) (*game, error) {
	left := all
	if wanted != "" {
		left = matching(all, func(g *game) bool { return g.named.Obj().Name() == wanted || g.String() == wanted })
		if len(left) == 0 {
			return nil, fmt.Errorf("--type: there is no game type %s; choose from %s", wanted, namesOf(all))
		}
	}
	isRun := func(g *game) bool { return slices.ContainsFunc(starts, g.isRunBy) }
	canUpdate := func(g *game) bool { return !types.IsInterface(g.update.Signature().Recv().Type()) }
	for _, prefer := range []func(*game) bool{canUpdate, isRun} {
		if better := matching(left, prefer); len(better) > 0 {
			left = better
		}
	}
	if len(left) > 1 {
		return nil, fmt.Errorf("several types could be the game; choose one of %s with --type", namesOf(left))
	}
	return left[0], nil
}

func matching(games []*game, keep func(*game) bool) []*game {
	return slices.DeleteFunc(slices.Clone(games), func(g *game) bool { return !keep(g) })
}

func namesOf(games []*game) string {
	var names []string
	for _, g := range games {
		names = append(names, g.String())
	}
	return strings.Join(names, ", ")
}

func (g *game) String() string { return g.pkg.Name + "." + g.named.Obj().Name() }

// title is the name of the package that runs the game, since the game's own is often just "game".
func (g *game) title() string {
	if g.start != nil {
		return path.Base(g.start.pkg.PkgPath)
	}
	return path.Base(g.pkg.PkgPath)
}

func (g *game) isRunBy(s start) bool { return g.isPointer(s.gameType()) || g.isValue(s.gameType()) }

func (g *game) isValue(t types.Type) bool { return types.Identical(t, g.named) }

func (g *game) isPointer(t types.Type) bool { return types.Identical(t, types.NewPointer(g.named)) }

func (g *game) refuseAdopted() error {
	for _, name := range g.pkg.Types.Scope().Names() {
		if v, ok := g.pkg.Types.Scope().Lookup(name).(*types.Var); ok && vet.IsGame(v.Type()) {
			return fmt.Errorf("%s already declares the lockstep.Game %s, so nothing was written; lockstep vet lists what is left to do", g.pkg.PkgPath, name)
		}
	}
	for _, name := range allFiles {
		if _, err := os.Lstat(filepath.Join(g.pkg.Dir, name)); err == nil {
			return fmt.Errorf("%s already exists, so nothing was written; rename it and run this again", filepath.Join(g.pkg.Dir, name))
		}
	}
	return nil
}
