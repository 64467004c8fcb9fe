package build

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/internal/vet"
)

// Game is where a variable of type lockstep.Game is declared.
type Game struct {
	Package     string // the import path
	PackageName string
	Dir         string
	Variable    string
	isPointer   bool
}

const loadMode = packages.NeedName | packages.NeedFiles | packages.NeedCompiledGoFiles | packages.NeedImports |
	packages.NeedTypes | packages.NeedTypesSizes | packages.NeedSyntax | packages.NeedTypesInfo | packages.NeedModule

func (w *Workspace) load(ctx context.Context, env []string, patterns ...string) ([]*packages.Package, error) {
	loaded, err := packages.Load(&packages.Config{Context: ctx, Mode: loadMode, Dir: w.dir, Env: w.environ(env...), BuildFlags: w.flags}, patterns...)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	broken := err != nil || len(loaded) == 0 || slices.ContainsFunc(loaded, func(p *packages.Package) bool { return p.IllTyped || len(p.Errors) > 0 })
	if !broken {
		return loaded, nil
	}
	// The compiler's messages are the ones that people know.
	if _, buildErr := w.run(ctx, env, "go", slices.Concat([]string{"list", "-export", "-deps"}, w.flags, patterns)...); buildErr != nil {
		err = buildErr
	} else if err == nil && len(loaded) > 0 && len(loaded[0].Errors) > 0 {
		err = loaded[0].Errors[0]
	}
	name := w.options.Package
	if name == "." {
		name = "the game"
	}
	return nil, fmt.Errorf("%s does not build; mend this first:\n%w", name, err)
}

func (w *Workspace) findGame(ctx context.Context, pattern string) error {
	loaded, err := w.load(ctx, nil, pattern)
	if err != nil {
		return err
	}
	pkg, wanted := loaded[0], w.options.Variable
	games := vet.GamesIn(pkg)
	var names []string
	for _, game := range games {
		names = append(names, game.Variable)
	}
	var chosen vet.Game
	switch i := slices.Index(names, wanted); {
	case len(games) == 0:
		return fmt.Errorf("package %s declares no variable of type lockstep.Game; add one outside its tests, as in: "+
			"var Game = lockstep.Game[world, input]{New: newWorld, Step: step}", pkg.PkgPath)
	case i >= 0:
		chosen = games[i]
	case wanted != "":
		return fmt.Errorf("package %s has no game named %s; choose from %s", pkg.PkgPath, wanted, strings.Join(names, ", "))
	case len(games) > 1:
		return fmt.Errorf("package %s declares several games; choose one of %s with --game", pkg.PkgPath, strings.Join(names, ", "))
	default:
		chosen = games[0]
	}
	w.Game, w.Sealed = Game{pkg.PkgPath, pkg.Name, pkg.Dir, chosen.Variable, chosen.IsPointer}, w.options.Sealed || chosen.Sealed
	return nil
}
