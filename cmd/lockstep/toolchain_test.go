package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Go 1.26 cannot parse a method with type parameters.
const gameForNewerGo = `package game

import "github.com/lockstep/lockstep"

type world struct{ first int }

func (w *world) pick[K ~int](from map[K]bool) {
	for key := range from {
		w.first = int(key)
	}
}

var Game = lockstep.Game[world, bool]{
	New:  func(lockstep.Setup) (*world, error) { return &world{}, nil },
	Step: func(w *world, _ *lockstep.Tick[bool]) { w.pick(map[int]bool{1: true, 2: true, 3: true, 4: true, 5: true}) },
}
`

// moduleForNewerGo returns a game whose go.mod makes the go command switch to the other toolchain.
func moduleForNewerGo(t *testing.T) (dir, version string) {
	version = os.Getenv("LOCKSTEP_OTHER_GO")
	if version == "" || version == runtime.Version() {
		t.Skip("LOCKSTEP_OTHER_GO names no second Go version to download")
	}
	t.Setenv("GOTOOLCHAIN", "auto")
	dir = userModule(t, map[string]string{"game.go": gameForNewerGo})
	writeFiles(t, dir, map[string]string{"go.mod": strings.Replace(readFiles(t, dir)["go.mod"], "1.26.0", strings.TrimPrefix(version, "go"), 1)})
	return dir, version
}

func TestTheCommandBuildsItselfForAGameOnANewerGo(t *testing.T) {
	dir, _ := moduleForNewerGo(t)
	f := reportOf(t, filepath.Dir(dir), 1, "why", dir).Findings[0]
	if filepath.Base(f.File) != "game.go" || f.Line != 8 || f.Confirmed == nil || !*f.Confirmed {
		t.Errorf("got %+v", f)
	}
}

func TestACommandThatCannotBuildItselfSaysWhatToRun(t *testing.T) {
	dir, version := moduleForNewerGo(t)
	cmd := command(t, dir, "check", ".")
	cmd.Env = append(cmd.Env, "GOCACHE=off")
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 2 {
		t.Errorf("it ends with %v", err)
	}
	contains(t, string(out), runtime.Version(), "With "+version+", run: go install github.com/lockstep/lockstep/cmd/lockstep@")
}

func TestWhyPlaysAReplayFromAnExperimentalBuildOnItsCPU(t *testing.T) {
	needOtherCPUs(t)
	t.Parallel()
	file := filepath.Join(t.TempDir(), "match.replay")
	record := command(t, games, "record", "./intwidth", "--on", "386", "-o", file)
	record.Env = append(record.Env, "GOEXPERIMENT=arenas")
	if out, err := record.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	r := reportOf(t, games, 1, "why", "./intwidth", file)
	if f := r.Findings[0]; f.Cause != "int-width" || f.Path != "inRange" || !strings.HasSuffix(string(f.Check), "X:arenas") {
		t.Errorf("got:\n%s", r.Text())
	}
}
