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
	if got.Checksum == "" || got.Checksum != want.Checksum || !slices.Equal(got.Passed, append(want.Passed, "outside")) {
		t.Errorf("the new command says %+v, and the release's %+v", got, want)
	}
}

// The release's harness has other package paths, and none of its calls may show in a stack.
func TestTheNewCommandFindsFaultsOnTheReleasedLibrary(t *testing.T) {
	lockstep := tree.lockstep(t).In(rig.Module(t, t.TempDir(), rig.Faulty, release.source(t)))
	rig.WhyNamesTheFaults(t, lockstep)

	// For a dump the harness calls Step itself, so its call comes straight after the game's.
	lockstep.Run(t, "record", ".", "--game", "Drifts", "--ticks", "12", "-o", "a.replay")
	f := lockstep.Report(t, 1, "dump", ".", "a.replay", "--game", "Crashes", "--tick", "9").Findings[0]
	if last := len(f.Stack) - 1; last < 0 || f.Functions()[last] != "crash" || f.Stack[last].Line != rig.FaultyLine("crash") {
		t.Errorf("the crash is reported as %+v", f)
	}
}
