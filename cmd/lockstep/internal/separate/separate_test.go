package separate_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/separate"
	"github.com/lockstep/lockstep/internal/harness/report"
)

const game = `package game

import (%q; "example.com/engine")

type world struct{ hero hero }
type hero struct{ sprite engine.Sprite }

var Game = lockstep.Game[world, bool]{Step: step}

func step(w *world, _ *lockstep.Tick[bool]) {}

func window() engine.Sprite { return 1 }
`

func TestAdviceNamesTheRulesAndTheirTies(t *testing.T) {
	dir := t.TempDir()
	library, err := filepath.Abs("../../../..")
	for name, text := range map[string]string{
		"go.mod": fmt.Sprintf("module example.com/game\ngo 1.26.0\nrequire (\n%[1]s v0.0.0\nexample.com/engine v0.0.0\n)\n"+
			"replace %[1]s => %q\nreplace example.com/engine => ./cache\n", report.Module, filepath.ToSlash(library)),
		"game.go":         fmt.Sprintf(game, report.Module),
		"cache/go.mod":    "module example.com/engine\n",
		"cache/engine.go": "//go:build !wasm\n\npackage engine\n\ntype Sprite int\n",
	} {
		path := filepath.Join(dir, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
	}
	w, failed := build.Open(t.Context(), build.Options{Package: dir})
	if err = errors.Join(err, failed); err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	w.Host.Cache = filepath.Join(dir, "cache") // so that the engine counts as downloaded

	advice := separate.Advice(t.Context(), w, build.Variant{Env: []string{"GOOS=wasip1", "GOARCH=wasm"}})
	for text, wanted := range map[string]bool{"example.com/game imports example.com/engine": true, "step": true, "hero at game.go:6": true, "window": false} {
		if strings.Contains(advice, text) != wanted {
			t.Errorf("%q should be there: %t\n%s", text, wanted, advice)
		}
	}
	if advice := separate.Advice(t.Context(), w, build.Variant{}); advice != "" {
		t.Errorf("where the engine compiles: %s", advice)
	}
}
