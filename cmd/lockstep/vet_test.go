package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A game with no Game, so that nothing but itself is loaded.
const movingMote = `package mote

//lockstep:entry
func Step(x *float64, v, dt float64) {
	*x += v * dt // moved
}
`

// moteModule makes a module of one file, and returns that file's path.
func moteModule(t *testing.T, source string) (dir, file string) {
	t.Helper()
	dir = t.TempDir()
	for name, text := range map[string]string{"go.mod": "module mote\n\ngo 1.26\n", "mote.go": source} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir, filepath.Join(dir, "mote.go")
}

func TestVetIsSilentOnCleanGames(t *testing.T) {
	for dir, patterns := range map[string][]string{
		"../..": {"./examples/motes", "./physics/internal/showcase"},
		games:   {"./cleangraph", "./cleanfloats", "./ark"},
	} {
		if stdout, stderr := output(t, dir, 0, append([]string{"vet"}, patterns...)...); stdout+stderr != "" {
			t.Errorf("%v:\n%s%s", patterns, stdout, stderr)
		}
	}
}

func TestVetGroupsADependencyAndLeavesItAlone(t *testing.T) {
	stdout, _ := output(t, games, 1, "vet", "--fix", "./box2d")
	contains(t, stdout, "In the dependency github.com/ByteArena/box2d", "reached by box2d.step > box2d.B2World.Step", "go mod edit -replace")
	if strings.Contains(stdout, "fixed ") || strings.Contains(stdout, "clock") {
		t.Errorf("it edited the module cache, or reported timers that a rule covers:\n%s", stdout)
	}
}

func TestVetFixKeepsLineEndsAndMark(t *testing.T) {
	saved := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	dir, file := moteModule(t, saved(movingMote))
	if found := reportOf(t, dir, 1, "vet").Findings[0]; found.File != "mote.go" || found.Line != 5 || found.Cause != "fma" {
		t.Errorf("found %+v", found)
	}
	stdout, _ := output(t, dir, 1, "vet", "--diff")
	contains(t, stdout, "+\t*x += float64(v * dt) // moved")
	for _, want := range []string{"fixed mote.go\n", ""} {
		stdout, _ := output(t, dir, 0, "vet", "--fix")
		if got, _ := os.ReadFile(file); stdout != want || string(got) != saved(strings.Replace(movingMote, "v * dt", "float64(v * dt)", 1)) {
			t.Errorf("said %q and left %q", stdout, got)
		}
	}
}

func TestVetBaselineHidesOnlyOldFindings(t *testing.T) {
	dir, file := moteModule(t, movingMote)
	output(t, dir, 0, "vet", "--write-baseline", "known")
	if err := os.WriteFile(file, []byte(strings.Replace(movingMote, "\t*x", "\t*x -= v * v\n\t*x", 1)), 0o666); err != nil {
		t.Fatal(err)
	}
	stdout, _ := output(t, dir, 1, "vet", "--baseline", "known")
	contains(t, stdout, "mote.go:5:8: fma", "1 finding", "1 more in the baseline")
}

func TestVetSaysWhyItCannotRun(t *testing.T) {
	for source, want := range map[string]string{
		movingMote + "var _ = missing\n": "mote.go:7:9: undefined: missing",
		"package mote\n":                 "//lockstep:entry",
	} {
		dir, _ := moteModule(t, source)
		_, stderr := output(t, dir, 2, "vet")
		contains(t, stderr, want)
	}
}

func TestVetServesGoVet(t *testing.T) {
	dir, _ := moteModule(t, "package mote\n\nimport \"mote/a\"\n\n//lockstep:entry\nfunc Run() { a.Step() }\n")
	for name, text := range map[string]string{
		"a": "package a\n\nimport \"mote/b\"\n\nfunc Step() { b.Step(nil, 1, 2) }\n",
		"b": strings.Replace(movingMote, "package mote", "package b", 1),
	} {
		if err := errors.Join(os.Mkdir(filepath.Join(dir, name), 0o777), os.WriteFile(filepath.Join(dir, name, name+".go"), []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	tool := command(t, dir)
	goVet := exec.CommandContext(t.Context(), "go", "vet", "-vettool="+tool.Path, ".")
	goVet.Dir, goVet.Env = dir, tool.Env
	out, err := goVet.CombinedOutput()
	if err == nil {
		t.Error("go vet passed")
	}
	contains(t, string(out), "mote.go:6:14", "b.go:5:8: fma", "mote.Run > a.Step > b.Step")
}
