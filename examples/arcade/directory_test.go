//go:build !js

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/sand"
)

func TestFilesWithTheFirstReleasesNamesOpen(t *testing.T) {
	const save, recorded = "2026-03-04 10.20.30.400 chaos.sand", "2026-03-04 10.20.31.000 sand.replay"
	dir := directory(t.TempDir())
	for name, data := range map[string][]byte{
		save:     must(must(lockstep.NewSim(sand.Game, lockstep.Setup{Level: []byte("chaos")})).Marshal()),
		recorded: must(os.ReadFile("../sand/chaos.replay")),
	} {
		if err := os.WriteFile(dir.path(name), data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	a := appOn(dir)
	if s := summariseStored(a.store, save); s != (summary{"Sand save: Chaos", "4 Mar 10:20:30"}) {
		t.Errorf("the save is listed as %v", s)
	}
	a.openStored(recorded)
	if _, ok := a.next.(*viewer[sand.World, sand.Input]); !ok {
		t.Errorf("the replay gave %q", a.notice.text)
	}
	new(sandbox).loadLatest(a)
	if s, ok := a.next.(*sandbox); !ok || sandLevel(s.sim.Setup()) != "chaos" {
		t.Errorf("Load gave %q", a.notice.text)
	}
	a.quit()
}

func TestSandIsNotCalledSavedInAFolderThatHasGone(t *testing.T) {
	a := appOn(directory(filepath.Join(t.TempDir(), "gone")))
	s := must(newSandbox(a, "empty")).(*sandbox)
	if s.save(a, "") || !strings.HasPrefix(a.notice.text, "Your world is not saved. The arcade's folder") {
		t.Errorf("the notice is %q", a.notice.text)
	}
}
