package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/pprof"
	"strings"
	"testing"
)

// stampedGame refuses to start, and its error tells how it was built.
const stampedGame = `package %s

import ("fmt"; "runtime/debug"; "github.com/lockstep/lockstep")

var version, tags = "dev", ""

var Game = lockstep.Game[int, bool]{
	Version: version,
	New: func(lockstep.Setup) (*int, error) {
		info, _ := debug.ReadBuildInfo() //lockstep:allow environment it shows the test how it was built
		return nil, fmt.Errorf("version %%s, tags%%s, %%v", version, tags, info.Settings)
	},
	Step: func(*int, *lockstep.Tick[bool]) {},
}

func main() {}
`

const playProgram = "package main\n\nimport _ \"example.com/game/rules\"\n\nfunc main() {}\n"

func TestGOFLAGSReachTheGame(t *testing.T) {
	tagged := "//go:build %[1]s\n\npackage rules\n\nfunc init() { tags += \" %[1]s\" }\n"
	dir := userModule(t, map[string]string{
		"rules/game.go": fmt.Sprintf(stampedGame, "rules"), "rules/a.go": fmt.Sprintf(tagged, "paid"), "rules/b.go": fmt.Sprintf(tagged, "demo"),
		"play/main.go": playProgram, "whole/game.go": fmt.Sprintf(stampedGame, "main"),
	})
	t.Setenv("GOFLAGS", `-tags=paid "-ldflags=./play=-X 'example.com/game/rules.version=1.2 beta'"`)
	contains(t, reportOf(t, dir, 2, "check", "./rules", "--tags", "demo").Error, "version 1.2 beta, tags paid demo,")

	// As go env -w stores them.
	settings, _ := exec.Command("go", "env", "GOENV").Output()
	stored, _ := os.ReadFile(strings.TrimSpace(string(settings))) // there may be none
	writeFiles(t, dir, map[string]string{"env": string(stored) + "\nGOFLAGS=-ldflags=-X=main.version=7\n"})
	t.Setenv("GOENV", filepath.Join(dir, "env"))
	t.Setenv("GOFLAGS", "")
	contains(t, reportOf(t, dir, 2, "check", "./whole").Error, "version 7,")
}

func TestTheProgramsProfileIsUsed(t *testing.T) {
	needSlow(t)
	var profile bytes.Buffer
	if err := pprof.StartCPUProfile(&profile); err != nil {
		t.Skip("the test is being profiled")
	}
	pprof.StopCPUProfile()
	source := strings.Replace(fmt.Sprintf(stampedGame, "rules"), "return nil, ", `if strings.Contains(fmt.Sprint(info.Settings), "default.pgo") { return new(int), nil }; return nil, `, 1)
	dir := userModule(t, map[string]string{
		"rules/game.go": strings.Replace(source, `"fmt";`, `"fmt"; "strings";`, 1),
		"play/main.go":  playProgram, "play/default.pgo": profile.String(), "serve/main.go": playProgram, "serve/default.pgo": profile.String(),
		"editor/main.go": "package main\n\nfunc main() {}\n", "editor/default.pgo": profile.String(),
	})
	t.Setenv("GOFLAGS", "-ldflags=-X=main.version=7")
	stdout, _ := output(t, dir, 0, "check", "./rules", "--ticks", "9")
	contains(t, stdout, "with the profile play/default.pgo", "; serve/default.pgo was not used: check each with GOFLAGS=-pgo=FILE", "-X main.version in GOFLAGS has no effect")
	t.Setenv("GOFLAGS", "-pgo=off")
	contains(t, reportOf(t, dir, 2, "check", "./rules").Error, "version dev")
}

// engineGame has a stand-in for an engine that loads the C library without cgo.
var engineGame = map[string]string{
	"game.go":          strings.Replace(fmt.Sprintf(counterGame, 1), "import ", "import _ \"example.com/game/engine\"\nimport ", 1),
	"engine/engine.go": "//go:build !wasm\n\npackage engine\n\n//go:cgo_import_dynamic _ _ \"libc.so.6\"\n",
}

func TestAGameThatLoadsTheCLibrary(t *testing.T) {
	needOtherCPUs(t, "qemu-aarch64", "/usr/aarch64-linux-gnu/lib/ld-linux-aarch64.so.1")
	dir := userModule(t, engineGame)
	if r := reportOf(t, dir, 0, "check", ".", "--on", "arm64", "--ticks", "50", "--no-skip"); r.Targets[0].Checksum != r.Checksum {
		t.Errorf("got %+v", r)
	}
	const cut = "example.com/game imports example.com/game/engine at game.go:3"
	contains(t, reportOf(t, dir, 2, "check", ".", "--on", "wasm").Error, "engine has no files for it", cut)
	if _, err := os.Stat("/lib/ld-linux-aarch64.so.1"); err != nil {
		t.Setenv("QEMU_LD_PREFIX", t.TempDir())
		contains(t, reportOf(t, dir, 2, "check", ".", "--on", "arm64").Error, "apt install libc6-arm64-cross", cut)
	}
}
