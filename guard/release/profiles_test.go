package release

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/guard/internal/rig"
	"github.com/lockstep/lockstep/replay"
)

func (v version) keeper(t *testing.T) rig.Program {
	module := v.made("keeper-source", func(dir string) { rig.Module(t, dir, "guard/release/keeper", v.source(t)) })
	return v.program(t, "keeper", module)
}

func TestAStateThatHoldsTheLibrarysValuesKeepsItsBytes(t *testing.T) {
	old, now := release.keeper(t), tree.keeper(t)
	oldSave, newSave := filepath.Join(t.TempDir(), "old"), filepath.Join(t.TempDir(), "new")
	want := old.Run(t, oldSave, oldSave)
	for _, got := range []string{now.Run(t, oldSave, newSave), old.Run(t, newSave)} {
		if got != want {
			t.Errorf("the release prints:\n%sand with the tree it is:\n%s", want, got)
		}
	}
}

func TestTheReleaseRefusesFilesWithProfiles(t *testing.T) {
	game := lockstep.Game[int, int]{
		Name: "guard", New: func(lockstep.Setup) (*int, error) { return new(int), nil }, Step: func(*int, *lockstep.Tick[int]) {},
	}
	plain := lockstep.Setup{Players: 2, Vacant: lockstep.SlotsOf(1)}
	named := plain
	named.Profiles = [][]byte{[]byte("ada")}
	record := func(setup lockstep.Setup) []byte {
		var file bytes.Buffer
		recorder := rig.Must(replay.NewRecorder(&file, rig.Must(lockstep.NewSim(game, setup)), replay.Config{}))
		rig.Must(0, recorder.StepFrame(lockstep.Frame[int]{Joined: lockstep.SlotsOf(1), Profiles: [][]byte{1: []byte("bo")}}))
		rig.Must(0, recorder.Close())
		return file.Bytes()
	}
	for _, c := range []struct {
		kind string
		data []byte
		want string
	}{
		{"replay", record(named), "has version 2"},
		{"replay", record(plain), "a chunk of kind 'J'"},
		{"save", rig.Must(rig.Must(lockstep.NewSim(game, named)).Marshal()), "version 2"},
		{"solution", rig.Must(rig.Must(replay.NewSolution(game, named, 1)).MarshalText()), "has version 2"},
	} {
		file := filepath.Join(t.TempDir(), c.kind)
		rig.Write(file, string(c.data))
		out, err := exec.CommandContext(t.Context(), release.player(t).Args[0], "read", c.kind, file).CombinedOutput()
		if err == nil || !strings.Contains(string(out), c.want) {
			t.Errorf("want %q for a %s, and the release ends with %v:\n%s", c.want, c.kind, err, out)
		}
	}
}
