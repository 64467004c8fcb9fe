package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/internal/harness/report"
)

func TestCheckNamesEachFault(t *testing.T) {
	covered := map[string]bool{}
	for _, c := range []struct {
		args, check, path string
		tick              int64 // the earliest at which it can show
	}{
		{"./address", "twin", "turns", 1},
		{"./box2dtimer", "twin", "physics.M_profile.", 1},
		{"./captured", "rollback", "waves", 1},
		{"./clock", "twin", "lastShot", 61},
		{"./drawsorts", "presentation", "units[", 1},
		{"./globalvar", "twin", "bullets[0]", 1},
		{"./goroutines", "twin", "finished[", 1},
		{"./headless", "presentation", "dice.src.(*rand.PCG).hi", 20},
		{"./lostonload", "saveload", "carts[0].x", 26},
		{"./maporder", "twin", "].hp", 30},
		{"./unsortedkeys", "twin", "doors[", 0},
		{"./environment --game zone", "process", "luck", 7},
		{"./environment --game workers", "process", "luck", 7},
		{"./environment --game cheat", "process", "luck", 7},
		{"./environment --game second", "process", "luck", 7},
		{"./environment --game hashed", "process", "luck", 7},
	} {
		t.Run(c.args, func(t *testing.T) {
			if covered[c.check] {
				needSlow(t)
			}
			covered[c.check] = true
			t.Parallel()
			f := reportOf(t, games, 1, strings.Fields("check "+c.args)...).Findings[0]
			if string(f.Check) != c.check || !strings.Contains(f.Path, c.path) || f.Tick < c.tick || f.A == f.B || f.Reproduce != "lockstep check "+c.args {
				t.Errorf("got %+v", f)
			}
		})
	}
}

func TestCheckPassesCleanGames(t *testing.T) {
	for game, skipped := range map[string]int{"./ark": 0, "./box2d": 1, "./cleangraph": 1, "./commands": 0, "./shipped": 0, motesPackage: 0} {
		t.Run(game, func(t *testing.T) {
			if game != motesPackage && game != "./cleangraph" {
				needSlow(t)
			}
			t.Parallel()
			r := reportOf(t, games, 0, "check", game)
			if len(r.Skipped) != skipped || len(r.Passed) != 6-skipped || (len(r.Unseen) > 0) != (skipped > 0 && game != "./box2d") || len(r.Checksum) != 16 {
				t.Errorf("got %+v", r)
			}
		})
	}
}

func TestAGameThatStopsIsAFinding(t *testing.T) {
	for game, c := range map[string]struct {
		message string
		line    int
	}{
		"Panics":          {"Step panics at tick 9: runtime error: index out of range [3]", 24},
		"Spins":           {"Step did not return within 1s at tick 9", 27},
		"Blocks":          {"Step did not return within 1s at tick 9", 31},
		"Recurses":        {"Step crashed the process at tick 9: fatal error: stack overflow", 35},
		"Exits":           {"Step ended the process at tick 9: exit status 0", 0},
		"PanicsElsewhere": {"Step crashed the process at tick 9: panic: in a worker", 39},
	} {
		t.Run(game, func(t *testing.T) {
			if game != "Panics" && game != "Spins" && game != "Recurses" {
				needSlow(t)
			}
			t.Parallel()
			r := reportOf(t, games, 1, "check", "./stops", "--game", game, "--timeout", "1s")
			f := r.Findings[0]
			if contains(t, f.Message, c.message); f.Tick != 9 || f.Line != c.line || c.line > 0 && f.File != "stops/game.go" || len(r.Skipped) != 5 {
				t.Errorf("got %+v", r)
			}
		})
	}
}

func TestWhatCannotRunIsExplained(t *testing.T) {
	for args, want := range map[string]string{
		"./nogame":                  "declares no variable of type lockstep.Game; add one",
		"./broken":                  "game.go:4:16: cannot use",
		"./missing":                 "there is no directory ./missing",
		"./...":                     "is not one package",
		"./stops":                   "choose one of BadInput, Blocks",
		"./stops --game Nope":       "has no game named Nope",
		"./stops --game NoStep":     "its Step is nil; set it",
		"./stops --game BadInput":   "the input type chan int cannot be used",
		"./menu --on z80":           `no target "z80"`,
		"./menu --go newest":        "is not a Go version",
		"./menu --players 0":        "--players must be from 1 to 64",
		"./menu --level missing.js": "--level: open missing.js",
		"./menu --tick 3":           "unknown flag: --tick",
		"./cleangraph --no-skip":    "saveload was skipped",
		"":                          "usage: lockstep check PKG",
	} {
		t.Run(args, func(t *testing.T) {
			t.Parallel()
			contains(t, reportOf(t, games, 2, strings.Fields("check "+args)...).Error, want)
		})
	}
}

func TestAGameStuckInItsMenuIsPointedOut(t *testing.T) {
	t.Parallel()
	stdout, stderr := output(t, games, 0, "check", "./menu", "--cover", "--seeds", "3")
	contains(t, stdout, "warning: the state never changed", "3 seeds", "reached 3 of the simulation's 7 statements",
		"menu/game.go:23  in step\n  never reached: menu/game.go:26  in step\n  never reached: menu/game.go:31-32  in play\nwarning")
	if stderr != "" {
		t.Errorf("progress was written to a pipe: %q", stderr)
	}
}

const counterGame = `package rules

import "github.com/lockstep/lockstep"

type world struct{ gold int32 }

var game = lockstep.Game[world, bool]{
	New: func(s lockstep.Setup) (*world, error) { return &world{int32(len(s.Level))}, nil },
	Step: func(w *world, t *lockstep.Tick[bool]) {
		if t.Number > 40 {
			w.gold += %d
		}
	},
}
`

func TestTheUsersTreeIsLeftAlone(t *testing.T) {
	needSlow(t)
	t.Parallel()
	dir := userModule(t, map[string]string{"internal/rules/game.go": fmt.Sprintf(counterGame, 1), "level.txt": "abc"})
	for _, layout := range []map[string]string{{}, {"go.work": "go 1.26.0\n\nuse .\n"}} {
		writeFiles(t, dir, layout)
		before := readFiles(t, dir)
		plain := reportOf(t, dir, 0, "check", "example.com/game/internal/rules", "--ticks", "50", "--cover")
		if withLevel := reportOf(t, dir, 0, "check", "./internal/rules", "--ticks", "50", "--level", "level.txt"); withLevel.Checksum == plain.Checksum {
			t.Error("the level did not reach the game")
		}
		if after := readFiles(t, dir); !maps.Equal(before, after) {
			t.Errorf("the files are now %v", slices.Sorted(maps.Keys(after)))
		}
	}
}

func TestAGameIsFoundThroughALink(t *testing.T) {
	needSlow(t)
	t.Parallel()
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(userModule(t, map[string]string{"rules/game.go": fmt.Sprintf(counterGame, 1)}), link); err != nil {
		t.Skipf("no link can be made here: %v", err)
	}
	reportOf(t, ".", 0, "check", filepath.Join(link, "rules"), "--ticks", "50")
}

func TestAgainstAnEarlierCommit(t *testing.T) {
	t.Parallel()
	need(t, "git")
	dir := userModule(t, map[string]string{"game.go": fmt.Sprintf(counterGame, 1)})
	for _, args := range []string{"init -q", "add .", "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm shipped", "tag v1"} {
		if out, err := exec.Command("git", append([]string{"-C", dir}, strings.Fields(args)...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	writeFiles(t, dir, map[string]string{"game.go": strings.ReplaceAll(fmt.Sprintf(counterGame, 1), "gold", "coins")})
	reportOf(t, dir, 0, "check", ".", "--against", "v1")
	writeFiles(t, dir, map[string]string{"game.go": fmt.Sprintf(counterGame, 2)})
	before := readFiles(t, dir)
	if f := reportOf(t, dir, 1, "check", ".", "--against", "v1").Findings[0]; f.Tick != 41 || f.Path != "gold" || f.A != "2" || f.B != "1" {
		t.Errorf("got %+v", f)
	}
	if contains(t, reportOf(t, dir, 2, "check", ".", "--against", "v2").Error, `no commit "v2"`); !maps.Equal(before, readFiles(t, dir)) {
		t.Error("the repository was changed")
	}
}

func TestAnotherToolchain(t *testing.T) {
	t.Parallel()
	version := os.Getenv("LOCKSTEP_OTHER_GO")
	if version == "" {
		t.Skip("LOCKSTEP_OTHER_GO names no second Go version to download")
	}
	source := strings.NewReplacer("%d", "int32(runtime.Version()[5])", "import ", "import \"runtime\"\nimport ").Replace(counterGame)
	r := reportOf(t, userModule(t, map[string]string{"game.go": source}), 1, "check", ".", "--go", version)
	if f := r.Findings[0]; f.Tick != 41 || f.Path != "gold" || string(f.Check) != version {
		t.Errorf("got %+v", f)
	}
}

func TestOtherCPUs(t *testing.T) {
	for _, c := range []struct{ game, on, path, needs string }{
		{"intwidth", "386", "inRange", "go"},
		{"mathfunc", "wasm", "heat", "go"},
		{"fma", "arm64", "motes[0].x", "qemu-aarch64"},
		{"floattoint", "arm64", "facing", "qemu-aarch64"},
		{"cleanfloats", "386,arm64", "", "qemu-aarch64"},
	} {
		t.Run(c.game, func(t *testing.T) {
			t.Parallel()
			if c.on == "wasm" {
				needAMD64(t) // an ordinary run compares one target, and this one needs nothing installed
			} else {
				needOtherCPUs(t, c.needs)
			}
			r := reportOf(t, games, min(1, len(c.path)), "check", "./"+c.game, "--on", c.on)
			if c.path == "" && (len(r.Targets) != 2 || r.Targets[1].Checksum != r.Checksum) || c.path != "" && (r.Findings[0].Path != c.path || string(r.Findings[0].Check) != c.on) {
				t.Errorf("got %+v", r)
			}
		})
	}
}

func TestNoFMAMendsAFusedProduct(t *testing.T) {
	t.Parallel()
	needOtherCPUs(t, "qemu-aarch64")
	reportOf(t, games, 0, "check", "./fma", "--on", "arm64", "--no-fma")
}

func TestATargetWithNoEmulator(t *testing.T) {
	needOtherCPUs(t)
	goTool, err := exec.LookPath("go")
	if err != nil {
		t.Fatal(err)
	}
	onlyGo := t.TempDir()
	if err := os.Symlink(goTool, filepath.Join(onlyGo, "go")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", onlyGo)
	t.Setenv("CGO_ENABLED", "0")
	contains(t, reportOf(t, games, 2, "check", "./cleanfloats", "--on", "s390x").Error, "qemu-s390x is not on the PATH; install")
	r := reportOf(t, games, 2, "check", "./cleanfloats", "--on", "all", "--no-skip")
	if len(r.Targets) != 10 || !r.WasSkipped("s390x") || !slices.Contains(r.Targets, report.Target{Name: "wasm", How: "wazero", Result: "same", Checksum: r.Checksum}) {
		t.Errorf("got %+v", r)
	}
}

func TestCoverLeavesOutTheFrontEndAndTheRules(t *testing.T) {
	t.Parallel()
	dir := userModule(t, map[string]string{"game.go": `package rules

import (
	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/state"
)

type world struct{ gold int32 }
type scene interface{ Update(*world) }
type mine struct{}
type window struct{}

func (mine) Update(w *world) { w.gold++ }
func (window) Update() error { return nil }
func sprites() []*window { return nil }

var game = lockstep.Game[world, bool]{
	Rules: []state.Rule{state.Handles("sprites", new(sprites))},
	New:  func(lockstep.Setup) (*world, error) { return &world{}, nil },
	Step: func(w *world, _ *lockstep.Tick[bool]) { scene(mine{}).Update(w) },
}
`})
	stdout, _ := output(t, dir, 0, "check", ".", "--cover", "--ticks", "10")
	contains(t, stdout, "reached 3 of the simulation's 3 statements")
}
