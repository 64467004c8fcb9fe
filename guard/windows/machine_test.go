package windows

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/guard/internal/rig"
)

func TestTheClockFoldersShellsAndDrivesOfWindows(t *testing.T) {
	dir := checkedOut(t, "guard/testdata/machine")
	rig.Write(filepath.Join(dir, "level.txt"), "abc")
	lockstep := forWindows(t, filepath.Join(rig.Tree, "cmd/lockstep")).In(dir)

	t.Run("a stored stopwatch", func(t *testing.T) {
		if text := lockstep.Start(t, "check", ".", "--game", "Timed", "--ticks", "20").Exits(1); !strings.Contains(text, "twin:") || !strings.Contains(text, "took") {
			t.Errorf("check says:\n%s", text)
		}
	})

	t.Run("the user's folders", func(t *testing.T) {
		if r := lockstep.Report(t, 0, "check", ".", "--game", "'Settled'", "--ticks", "20"); !slices.Contains(r.Passed, "process") {
			t.Errorf("check says %+v", r)
		}
	})

	// The game is on drive Z, and its replays on C.
	onC := rig.Must(os.MkdirTemp(filepath.Join(rig.Setting(t, "WINEPREFIX", "windows"), "drive_c"), "replays"))
	defer os.RemoveAll(onC) //nolint:errcheck // nothing depends on it
	replays := `C:\` + filepath.Base(onC) + `\`
	lockstep.Run(t, "record", ".", "--game", "Reading", "-o", replays+"a.replay")
	rig.Write(filepath.Join(onC, "b.replay"), rig.Read(filepath.Join(onC, "a.replay")))

	t.Run("bench", func(t *testing.T) {
		var timing struct{ Runs []map[string]float64 }
		text := lockstep.Run(t, "bench", ".", replays+"a.replay", "--game", "Reading", "--count", "1", "--json")
		if err := json.Unmarshal([]byte(text), &timing); err != nil || len(timing.Runs) != 1 || timing.Runs[0]["p50_ns"] == 0 {
			t.Errorf("%v in:\n%s", err, text)
		}
	})

	t.Run("a pattern on another drive in WebAssembly", func(t *testing.T) {
		// So that Wine finds the standard library in the cache.
		forWasm := rig.Go
		forWasm.Env = []string{"GOROOT=" + rig.Setting(t, "LOCKSTEP_WINDOWS_GOROOT", "windows"), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0"}
		forWasm.In(rig.Tree).Run(t, "build", "./check/harness")
		text := lockstep.Run(t, "verify", ".", replays+"*.replay", "--game", "Reading", "--on", "wasm")
		if !strings.Contains(text, "a.replay on wasm") || !strings.Contains(text, "b.replay on wasm") {
			t.Errorf("verify says:\n%s", text)
		}
	})
}
