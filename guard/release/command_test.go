package release

import (
	"slices"
	"testing"

	"github.com/lockstep/lockstep/guard/internal/rig"
)

func TestTheNewCommandChecksAGameOnTheReleasedLibrary(t *testing.T) {
	game := release.game(t)
	want := release.lockstep(t).In(game).Report(t, 0, "check", ".", "--ticks", "100")
	got := tree.lockstep(t).In(game).Report(t, 0, "check", ".", "--ticks", "100")
	if got.Checksum == "" || got.Checksum != want.Checksum || !slices.Equal(got.Passed, want.Passed) {
		t.Errorf("the new command says %+v, and the release's %+v", got, want)
	}
}

// The release's harness has other package paths, and none of its calls may show in a stack.
func TestTheNewCommandFindsFaultsOnTheReleasedLibrary(t *testing.T) {
	lockstep := tree.lockstep(t).In(rig.Module(t, t.TempDir(), rig.Faulty, release.source(t)))
	rig.WhyNamesTheFaults(t, lockstep)
	if f := lockstep.Report(t, 1, "check", ".", "--game", "Crashes").Findings[0]; f.Tick != 9 || f.File != "game.go" || f.Line != rig.FaultyLine("crash") {
		t.Errorf("the crash is reported as %+v", f)
	}
}
