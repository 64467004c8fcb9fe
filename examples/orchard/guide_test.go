package orchard_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/check"
	patch1 "github.com/lockstep/lockstep/examples/orchard/patch1"
	patch2 "github.com/lockstep/lockstep/examples/orchard/patch2"
	patch3 "github.com/lockstep/lockstep/examples/orchard/patch3"
	shipped "github.com/lockstep/lockstep/examples/orchard/shipped"
	"github.com/lockstep/lockstep/replay"
	"github.com/lockstep/lockstep/state"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// inGuide checks that the guide shows a text, however it breaks the lines.
func inGuide(t *testing.T, text string) {
	t.Helper()
	if testing.Short() { // not every target can read outside its directory
		return
	}
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	if !strings.Contains(squeeze(string(must(os.ReadFile("../../docs/patches.md")))), squeeze(text)) {
		t.Errorf("the guide does not show:\n%s", text)
	}
}

// play picks on every 150th tick, and ends while both trees are ripe. Every version encodes a pick as the byte 1.
func play[S, I any](t *testing.T, game lockstep.Game[S, I]) (save, recording []byte) {
	t.Helper()
	sim, file := must(lockstep.NewSim(game, lockstep.Setup{})), new(bytes.Buffer)
	recorder := must(replay.NewRecorder(file, sim, replay.Config{}))
	var pick, rest I
	err := must(state.NewSchema[I]()).UnmarshalCompact([]byte{1}, &pick)
	for err == nil && sim.Tick() < 1340 {
		if sim.Tick()%150 == 149 {
			err = recorder.Step(pick)
		} else {
			err = recorder.Step(rest)
		}
	}
	if err := errors.Join(err, recorder.Close()); err != nil {
		t.Fatal(err)
	}
	return must(sim.Marshal()), file.Bytes()
}

func loads[S, I any](t *testing.T, game lockstep.Game[S, I], saves ...[]byte) {
	t.Helper()
	own, _ := play(t, game)
	want := must(lockstep.NewSim(game, lockstep.Setup{}))
	if err := want.Unmarshal(own); err != nil {
		t.Fatal(err)
	}
	for i, save := range saves {
		sim := must(lockstep.NewSim(game, lockstep.Setup{}))
		if err := sim.Unmarshal(save); err != nil || sim.Checksum() != want.Checksum() {
			t.Errorf("save %d in version %s: %v\n%s", i, game.Version, err, sim.Capture().Diff(want.Capture(), 5))
		}
	}
}

func TestEveryVersionLoadsAllEarlierSaves(t *testing.T) {
	first, _ := play(t, shipped.Game)
	second, _ := play(t, patch1.Game)
	third, _ := play(t, patch2.Game)
	loads(t, patch1.Game, first)
	loads(t, patch2.Game, first, second)
	loads(t, patch3.Game, first, second, third)

	withoutHook, withOldHook := patch1.Game, patch2.Game
	withoutHook.Migrate = nil
	inGuide(t, must(lockstep.NewSim(withoutHook, lockstep.Setup{})).Unmarshal(first).Error())
	doNothing(&withOldHook)
	inGuide(t, must(lockstep.NewSim(withOldHook, lockstep.Setup{})).Unmarshal(second).Error())
}

func doNothing[S, I any](game *lockstep.Game[S, I]) {
	game.Migrate = func(*S, *state.Old, lockstep.Setup) error { return nil }
}

func open(data []byte) *replay.File {
	return must(replay.NewFile(bytes.NewReader(data), int64(len(data))))
}

func upgrade[S, I any](t *testing.T, game lockstep.Game[S, I], old []byte) (*replay.Verdict, []byte) {
	t.Helper()
	var upgraded bytes.Buffer
	verdict := must(replay.Upgrade(t.Context(), game, open(old), &upgraded, replay.UpgradeConfig{}))
	if _, own := play(t, game); verdict.SamePlay() && !bytes.Equal(upgraded.Bytes(), own) {
		t.Errorf("the replay that was upgraded to %s is not what that version records", game.Version)
	}
	return verdict, upgraded.Bytes()
}

func TestReplaysUpgradeUntilThePlayChanges(t *testing.T) {
	_, first := play(t, shipped.Game)
	verdict, second := upgrade(t, patch1.Game, first)
	inGuide(t, verdict.String())
	upgrade(t, patch2.Game, first)
	verdict, third := upgrade(t, patch2.Game, second)
	if verdict.Status != replay.LayoutChanged {
		t.Error(verdict)
	}
	verdict, fourth := upgrade(t, patch3.Game, third)
	if inGuide(t, verdict.String()); len(fourth) > 0 {
		t.Error("changed play was written")
	}
}

// heard is a test that keeps its errors.
type heard struct {
	testing.TB
	errors []string
}

func (h *heard) Errorf(format string, args ...any) {
	h.errors = append(h.errors, fmt.Sprintf(format, args...))
}

func TestTheStoredLayoutsAreThoseOfEachVersion(t *testing.T) {
	t.Setenv("CI", "")
	dir := t.TempDir()
	check.Layouts(t, shipped.Game, dir)
	withoutHook, h := patch1.Game, &heard{TB: t}
	withoutHook.Migrate = nil
	if check.Layouts(h, withoutHook, dir); len(h.errors) != 1 {
		t.Fatalf("got %q", h.errors)
	}
	inGuide(t, strings.TrimPrefix(h.errors[0], dir+string(filepath.Separator)))
	check.Layouts(t, patch1.Game, dir)
	check.Layouts(t, patch2.Game, dir)
	check.Layouts(t, patch3.Game, dir)
	for _, name := range []string{"v1.0", "v1.1", "v1.2", "v2.0"} {
		written := string(must(os.ReadFile(filepath.Join(dir, name+".layout"))))
		if stored, _ := os.ReadFile("patch3/testdata/layouts/" + name + ".layout"); !slices.Equal(strings.Fields(written), strings.Fields(string(stored))) {
			t.Errorf("%s should be stored as:\n%s", name, written)
		}
	}
}
