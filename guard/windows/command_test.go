package windows

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/guard/internal/rig"
)

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

// checkedOut makes a module as git on Windows would, in a path with a space.
func checkedOut(t *testing.T, source string) string {
	t.Helper()
	dir := rig.Module(t, filepath.Join(t.TempDir(), "my game"), source, rig.Tree)
	for _, pattern := range []string{"*.go", "go.*"} {
		for _, file := range rig.Must(filepath.Glob(filepath.Join(dir, pattern))) {
			rig.Write(file, crlf(rig.Read(file)))
		}
	}
	return dir
}

const fusing = `package game

//lockstep:entry
func Move(x *float64, v, dt float64) {
	*x += v * dt // moved
}
`

func TestTheCommandOnCRLFSourcesInAPathWithASpace(t *testing.T) {
	source := filepath.Join(rig.Tree, "cmd/lockstep")
	lockstep := forWindows(t, source)

	t.Run("check", func(t *testing.T) {
		want := forLinux(t, source).In(rig.Tree).Report(t, 0, "check", "./examples/motes", "--ticks", "200")
		dir := checkedOut(t, "examples/motes")
		got := lockstep.In(filepath.Dir(dir)).Report(t, 0, "check", `.\my game`, "--ticks", "200")
		if got.Checksum == "" || got.Checksum != want.Checksum || !slices.Equal(got.Passed, want.Passed) {
			t.Errorf("Windows says %+v, and Linux %+v", got, want)
		}
	})

	t.Run("why", func(t *testing.T) { rig.WhyNamesTheFaults(t, lockstep.In(checkedOut(t, rig.Faulty))) })

	t.Run("vet --fix", func(t *testing.T) {
		dir := filepath.Join(t.TempDir(), "my game")
		file := filepath.Join(dir, "move.go")
		rig.Must(0, os.Mkdir(dir, 0o700))
		rig.Write(filepath.Join(dir, "go.mod"), crlf("module example.com/game\n\ngo 1.26.0\n"))
		rig.Write(file, crlf(fusing))
		if f := lockstep.In(dir).Report(t, 1, "vet").Findings[0]; f.File != "move.go" || f.Line != 5 || f.Cause != "fma" {
			t.Errorf("vet finds %+v", f)
		}
		lockstep.In(dir).Run(t, "vet", "--fix")
		if got, want := rig.Read(file), crlf(strings.Replace(fusing, "v * dt", "float64(v * dt)", 1)); got != want {
			t.Errorf("the file is %q, and not %q", got, want)
		}
	})
}
