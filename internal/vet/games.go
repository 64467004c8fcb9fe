package vet

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/internal/harness/report"
)

// Game is a package variable that is a lockstep.Game, or points to one.
type Game struct {
	Variable  string
	IsPointer bool
	Sealed    bool // it refuses a plain build
}

// GamesIn returns the games that a package declares.
func GamesIn(pkg *packages.Package) (games []Game) {
	for _, name := range pkg.Types.Scope().Names() {
		if v, ok := pkg.Types.Scope().Lookup(name).(*types.Var); ok {
			pointer, isPointer := types.Unalias(v.Type()).(*types.Pointer)
			if IsGame(v.Type()) || isPointer && IsGame(pointer.Elem()) {
				games = append(games, Game{Variable: name, IsPointer: isPointer})
			}
		}
	}
	for i, game := range games {
		games[i].Sealed = requiresSealing(pkg, game.Variable, len(games) == 1)
	}
	return games
}

// IsGame reports whether t is an instance of lockstep.Game.
func IsGame(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == "Game" && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == report.Module
}

// isAlwaysSealed reports whether a package has games, and each refuses a plain build.
func isAlwaysSealed(pkg *packages.Package) bool {
	games := GamesIn(pkg)
	return len(games) > 0 && !slices.ContainsFunc(games, func(g Game) bool { return !g.Sealed })
}

// requiresSealing reports whether a package sets a game's Sealed to true. Of several games, it looks only at the declaration of one.
func requiresSealing(pkg *packages.Package, variable string, isOnly bool) (required bool) {
	note := func(field, value ast.Expr, around []ast.Node) {
		id, _ := field.(*ast.Ident)
		if selector, ok := field.(*ast.SelectorExpr); ok {
			id = selector.Sel
		}
		set, truth := pkg.TypesInfo.Uses[id], pkg.TypesInfo.Types[value].Value
		if v, ok := set.(*types.Var); ok && v.Name() == "Sealed" && v.Pkg().Path() == report.Module && truth != nil && constant.BoolVal(truth) {
			required = required || isOnly || types.ExprString(field) == variable+".Sealed" || slices.ContainsFunc(around, func(n ast.Node) bool {
				spec, ok := n.(*ast.ValueSpec)
				return ok && spec.Names[0].Name == variable
			})
		}
	}
	for _, file := range pkg.Syntax {
		ast.PreorderStack(file, nil, func(n ast.Node, around []ast.Node) bool {
			if pair, ok := n.(*ast.KeyValueExpr); ok {
				note(pair.Key, pair.Value, around)
			} else if assign, ok := n.(*ast.AssignStmt); ok {
				note(assign.Lhs[0], assign.Rhs[0], around)
			}
			return true
		})
	}
	return required
}
