package main

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
)

// engineModule makes a module with a stand-in for Ebitengine. It does not require the library yet.
func engineModule(t *testing.T, files map[string]string) string {
	t.Helper()
	library, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	engine := filepath.Join(library, "cmd/lockstep/internal/scaffold/testdata/engine")
	dir := filepath.Join(t.TempDir(), "my game")
	files["go.mod"] = "module example.com/game\n\ngo 1.26.0\n\nrequire " + hazard.Ebitengine + " v2.0.0\n" +
		"replace " + hazard.Ebitengine + " => " + strconv.Quote(engine) + "\nreplace " + report.Module + " => " + strconv.Quote(library) + "\n"
	files["go.sum"] = librarySums(t)
	writeFiles(t, dir, files)
	return dir
}

// librarySums spares a user's module a trip to the checksum database.
func librarySums(t *testing.T) string {
	t.Helper()
	sums, err := os.ReadFile("../../go.sum")
	if err != nil {
		t.Fatal(err)
	}
	return string(sums)
}

func goIn(t *testing.T, dir string, passes bool, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if passes != (err == nil) {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

func drawMethods(receiver string) string {
	return "\nfunc (" + receiver + ") Draw(*ebiten.Image) {}\nfunc (" + receiver + ") Layout(w, h int) (int, int) { return w, h }\n"
}

const importEngine = "import \"" + hazard.Ebitengine + "\"\n"

func TestInitLeadsFromAFailingCheckToAPassingOne(t *testing.T) {
	source := "package main\n" + importEngine + `
type Game struct{ x, age int32; look *ebiten.Image }

func (g *Game) Update() error {
	if g.age++; g.age > 20 && ebiten.IsKeyPressed(ebiten.KeyA) {
		g.x, g.look = g.x+1, frames[g.x%2]
	}
	if g.age > 1000 && ebiten.IsKeyPressed(ebiten.KeySpace) {
		g.x--
	}
	if g.age == 40 { ebiten.SetWindowTitle("late") }
	return nil
}

func main() {
	ebiten.SetWindowTitle("walk")
	_ = ebiten.RunGame(&Game{x: 7})
}

var frames = []*ebiten.Image{{}, {}}
` + drawMethods("*Game")
	dir := engineModule(t, map[string]string{"main.go": source})
	before := readFiles(t, dir)
	stdout, _ := output(t, dir, 0, "init", ".")
	contains(t, stdout, "main.go:7: ebiten.IsKeyPressed(ebiten.KeyA) becomes controls.Now.KeyAPressed", "go mod tidy", "At main.go:19", "Call controls.Emit in its place")
	written := readFiles(t, dir)
	for name, text := range before {
		if written[name] != text {
			t.Errorf("%s was changed", name)
		}
	}
	contains(t, written["lockstep_game.go"], "return &Game{x: 7}, nil")

	contains(t, goIn(t, dir, false, "test", "-vet=off", "-mod=mod"), "random input changed nothing")
	for ticks, readsTheKey := range map[string]bool{"10": false, "30": true} {
		f := reportOf(t, dir, 1, "check", ".", "--ticks", ticks).Findings[0]
		if f.Cause != hazard.Environment || f.Line != 7 || *f.Confirmed != readsTheKey {
			t.Errorf("in %s ticks, check found %+v", ticks, f)
		}
	}
	_, stderr := output(t, dir, 2, "init", ".")
	contains(t, stderr, "already declares")

	writeFiles(t, dir, map[string]string{
		"main.go": strings.NewReplacer(importEngine, importEngine+`import "example.com/game/controls"`, "ebiten.IsKeyPressed(ebiten.KeyA)", "controls.Now.KeyAPressed",
			`ebiten.SetWindowTitle("late")`, `controls.Emit("late")`,
			"_ = ebiten.RunGame(&Game{x: 7})", "w, _ := NewWindow(1)\n_ = ebiten.RunGame(w)").Replace(source),
	})
	writeFiles(t, dir, map[string]string{"effect_test.go": `package main
import "testing"
func TestTheEffectIsDelivered(t *testing.T) {
	w, _ := NewWindow(1)
	for range 50 { w.sim.Step() }
	if got := w.sim.Effects(nil); len(got) != 1 || got[0].Value != "late" { t.Error(got) }
}`})
	goIn(t, dir, true, "test", "-vet=off")
	stdout, _ = output(t, dir, 0, "check", ".", "--ticks=60", "--no-skip")
	contains(t, stdout, "at 1 place that this match did not run, such as main.go:10")
	writeFiles(t, dir, map[string]string{"main.go": strings.Replace(readFiles(t, dir)["main.go"], "(*Game) Draw(*ebiten.Image) {}", "(g *Game) Draw(*ebiten.Image) { g.x++ }", 1)})
	contains(t, goIn(t, dir, false, "test", "-vet=off", "-run", "Deterministic"), "Draw changes the state")
}

func TestInitWritesBesideALibrarysTypeAndAvoidsItsNames(t *testing.T) {
	dir := engineModule(t, map[string]string{
		"main.go": "package main\n" + importEngine + `import ("flag"; "log"; "example.com/game/play")

const size = 3

func main() {
	log.SetFlags(0)
	play.Load()
	var extra int
	flag.IntVar(&extra, "extra", 4, "")
	scale := flag.Int("scale", 2, "")
	flag.Parse()
	g, err := play.New(size * *scale + extra)
	if err != nil {
		log.Fatal(err)
	}
	_ = ebiten.RunGame(g)
}`,
		"play/play.go": "//go:build !never\n\npackage play\n" + importEngine + "import \"" + hazard.Ebitengine + `/audio"
import "example.com/game/keys"

type Window struct{}

type World struct {
	x, y   int
	sound  *audio.Context
	sprite *ebiten.Image
}

var check, errors, score, controls int

var hero struct {
	look *ebiten.Image
	hp   int
}

const jump = ebiten.KeySpace

func Load() {}

func New(size int) (*World, error) { return &World{x: size, sound: audio.NewContext(1)}, nil }

func (w *World) Update() error {
	if keys.Held(ebiten.KeyA) || ebiten.IsKeyPressed(jump) {
		w.x, w.y = ebiten.CursorPosition()
	}
	for _, id := range ebiten.AppendTouchIDs(nil) {
		w.x, _ = ebiten.TouchPosition(id)
	}
	score++
	hero.hp--
	w.y += score + hero.hp
	return nil
}
` + drawMethods("*World"),
		"tools/tools.go":    "package tools\n\nimport _ \"" + report.Module + "/check\"\n",
		"keys/keys.go":      "package keys\n" + importEngine + "func Held(k ebiten.Key) bool { return ebiten.IsKeyPressed(k) }\nvar Icons, glyphs map[string]*ebiten.Image\n",
		"play/play_test.go": "package play\n\nfunc newState() {}\n",
	})
	goIn(t, dir, true, "list", "-mod=mod", "-deps", "./tools")
	stdout, _ := output(t, dir, 0, "init", ".")
	contains(t, stdout, "becomes playerinput.Now.KeyPressed[k]", "(jump) becomes playerinput.Now.Key", "CursorPositionX, playerinput.Now.CursorPositionY",
		"TouchPosition(id) has no field", "reads score", "reads hero", "mends 2 of the 2", "call audio.NewContext (play/play.go:27)", "World.sound, World.sprite", "in keys.glyphs,",
		"Flags have their default", "but not main.go:9 (play.Load())", "NewWindow", "check ./play")
	if strings.Contains(stdout, "go mod tidy") {
		t.Error("it did not see that the module has the library")
	}
	written := readFiles(t, dir)["play/lockstep_game.go"]
	contains(t, written, "//go:build !never", "extra = 4", "scale := new(int(2))", "g, err := New((3)", "return nil, err", `Handles("keys.Icons", &keys.Icons)`)
	if strings.Contains(written, "hero") {
		t.Errorf("a variable that the game changes is taken for a table:\n%s", written)
	}
	goIn(t, dir, true, "test", "-vet=off", "-run=^$", "./play")
}

func TestInitRefusesWithoutWriting(t *testing.T) {
	candidate := func(name string) string {
		return "type " + name + " struct{}\nfunc (" + name + ") Update() error { return nil }" + drawMethods(name)
	}
	dir := engineModule(t, map[string]string{
		"none/none.go":             "package none\n",
		"two/two.go":               "package two\n" + importEngine + candidate("A") + candidate("B") + "func NewB(level string) B { return B{} }\n",
		"taken/taken.go":           "package taken\n" + importEngine + candidate("A"),
		"taken/lockstep_window.go": "package taken\n",
	})
	before := readFiles(t, dir)
	for pkg, want := range map[string]string{"./none": "no type in", "./two": "two.A, two.B with --type", "./taken": "already exists", "./...": "3 packages"} {
		_, stderr := output(t, dir, 2, "init", pkg)
		contains(t, stderr, want)
	}
	if !maps.Equal(before, readFiles(t, dir)) {
		t.Error("files were changed")
	}
	stdout, _ := output(t, dir, 0, "init", "./two", "--type", "B", "--json")
	contains(t, stdout, `"type": "two.B"`, "It calls NewB with zero for level")
	goIn(t, dir, true, "build", "-mod=mod", "./two")
}

func TestInitGivesEachSimAGameOfItsOwn(t *testing.T) {
	dir := engineModule(t, map[string]string{"main.go": "package main\n" + importEngine + `import "` + hazard.Ebitengine + `/inpututil"
type Game struct{ ticks int; zoom float64; key ebiten.Key }

var game = newGame()

var Logo *ebiten.Image

func newGame() *Game { return &Game{ticks: 1} }

func (g *Game) Update() error {
	if inpututil.IsKeyJustPressed(ebiten.KeyA) || inpututil.IsKeyJustPressed(g.key) || ebiten.IsKeyPressed(ebiten.KeySpace) {
		g.ticks += len(inpututil.AppendJustPressedKeys(nil))
	}
	_, g.zoom = ebiten.Wheel()
	return nil
}

func (g *Game) LayoutF(w, h float64) (float64, float64) { return w, h }

func main() { _ = ebiten.RunGame(game) }
` + drawMethods("*Game")})
	output(t, dir, 0, "init", ".")
	written := readFiles(t, dir)
	contains(t, written["lockstep_game.go"], "return newGame(), nil")
	if strings.Contains(written["lockstep_game.go"], "Logo") {
		t.Error("a state that can hold no image has a rule for one")
	}
	contains(t, written["lockstep_window.go"], "State().LayoutF(")
	writeFiles(t, dir, map[string]string{"press_test.go": `package main
import ("testing"; "example.com/game/controls"; "` + hazard.Ebitengine + `/inpututil")
func TestAPressGoesToOneTick(t *testing.T) {
	var d controls.Devices
	for _, inpututil.Pressed = range []bool{true, false} { d.Poll() }
	if first, second := d.Take(0), d.Take(0); !first.KeyAJustPressed || !first.KeyJustPressed[1] || second.KeyAJustPressed || second.KeyJustPressed[1] {
		t.Error(first, second)
	}
}`})
	goIn(t, dir, true, "test", "-vet=off", "-mod=mod", "-run", "Deterministic|APress")
}
