package build

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/lockstep/lockstep/internal/harness/report"
)

const fusingGame = `package game

import (
	"example.com/game/motion"
	"github.com/lockstep/lockstep"
)

var Game = lockstep.Game[float64, float64]{Step: func(x *float64, t *lockstep.Tick[float64]) { *x = motion.Move(*x, t.Inputs[0]) }}
`

// The second game gets the compiler's output for package motion from the build cache.
func TestFusedLinesAreRightFromEveryDirectory(t *testing.T) {
	if testing.Short() || os.Getenv("CI") == "" {
		t.Skip("it is slow; set CI=true to run it")
	}
	library, err := filepath.Abs("../../../..")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.mod":           "module example.com/game\n\ngo 1.26.0\n\nrequire " + report.Module + " v0.0.0\n\nreplace " + report.Module + ` => "` + filepath.ToSlash(library) + "\"\n",
		"motion/motion.go": "package motion\n\nfunc Move(x, v float64) float64 {\n\treturn x + v*0.3\n}\n",
		"mo/game.go":       fusingGame, // its directory's name starts that of the other
		"far/down/game.go": fusingGame,
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, game := range []string{"mo", "far/down"} {
		w, err := Open(t.Context(), Options{Package: filepath.Join(dir, game)})
		if err != nil {
			t.Fatal(err)
		}
		defer w.Close()
		products, err := w.Products(t.Context(), Variant{
			Env:    []string{"CGO_ENABLED=0", "GOOS=" + runtime.GOOS, "GOARCH=arm64", "GOARM64=v8.0"},
			Fusion: Fusion{Packages: []string{"example.com/game/motion", w.Game.Package}},
		})
		if err != nil || len(products) != 2 {
			t.Fatalf("%s: got %v, %v", game, products, err)
		}
		sum, call := Place{filepath.Join(dir, "motion", "motion.go"), 4}, Place{filepath.Join(dir, game, "game.go"), 8}
		for _, p := range products {
			if !slices.Equal(p.Places, []Place{sum}) && !slices.Equal(p.Places, []Place{call, sum}) {
				t.Errorf("%s: a product is at %v", game, p.Places)
			}
		}
	}
}
