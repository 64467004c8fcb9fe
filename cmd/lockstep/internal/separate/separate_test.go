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

import (%q; "example.com/game/units")

type world struct{ hero units.Hero }

var Game = lockstep.Game[world, bool]{Step: step}

func step(w *world, _ *lockstep.Tick[bool]) {}
`

const units = `package units

import "example.com/engine"
import "example.com/engine/sound"

type Hero struct{ sprite engine.Sprite }

func window() engine.Sprite { return sound.Volume }
`

func TestAdviceNamesTheImportsToCut(t *testing.T) {
	dir := t.TempDir()
	library, err := filepath.Abs("../../../..")
	for name, text := range map[string]string{
		"go.mod": fmt.Sprintf("module example.com/game\ngo 1.26.0\nrequire (\n%[1]s v0.0.0\nexample.com/engine v0.0.0\n)\n"+
			"replace %[1]s => %q\nreplace example.com/engine => ./engine\n", report.Module, filepath.ToSlash(library)),
		"game.go":               fmt.Sprintf(game, report.Module),
		"units/units.go":        units,
		"engine/go.mod":         "module example.com/engine\n",
		"engine/engine.go":      "package engine\n\nimport _ \"example.com/engine/gl\"\n\ntype Sprite int\n",
		"engine/gl/gl.go":       "//go:build !wasm\n\npackage gl\n\n//go:cgo_import_dynamic _ _ \"libGL.so\"\n",
		"engine/sound/sound.go": "package sound\n\nconst Volume = loudest\n",
		"engine/sound/most.go":  "//go:build !wasm && !s390x\n\npackage sound\n\nconst loudest = 1\n",
	} {
		path := filepath.Join(dir, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
	}
	w, failed := build.Open(t.Context(), build.Options{Package: dir})
	if err = errors.Join(err, failed); err != nil {
		t.Fatal(err)
	}
	defer w.Close()

	const chain = "\n    example.com/game -> example.com/game/units imports example.com/engine"
	const engine = chain + " at units/units.go:3\n      the game uses it in Hero at units/units.go:6"
	const sound = chain + "/sound at units/units.go:4\n      the game does not use it, so move the code that does to another package"
	for target, want := range map[string]struct {
		problem, cuts string
		dynamic       int
	}{
		"GOOS=wasip1 GOARCH=wasm": {"example.com/engine/gl has no files for it", engine + sound, 0},
		"GOOS=linux GOARCH=s390x": {"example.com/engine/sound: sound.go:3:16: undefined: loudest", sound, 1},
		"GOOS=linux GOARCH=arm64": {"", "", 1},
	} {
		source, err := w.ReadFor(t.Context(), strings.Fields(target))
		if err != nil {
			t.Fatal(err)
		}
		broken, problem := separate.Broken(source)
		advice := separate.Advice(source, broken)
		if problem != want.problem || !strings.HasSuffix(advice, ":"+want.cuts) || len(source.Dynamic) != want.dynamic {
			t.Errorf("%s: %v load libraries; %s%s", target, source.Dynamic, problem, advice)
		}
	}
}
