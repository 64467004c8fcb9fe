package trial

import (
	"strings"
	"testing"

	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/replay"
)

func TestSamePlaySaysWhatWasNotCompared(t *testing.T) {
	var tr trial[int, uint8]
	verdict := &replay.Verdict{Status: replay.LayoutChanged, Layout: []string{"world.mood is gone"}, Unchecked: []string{"world.mood"}}
	tr.judgeVersion(job.Peer{}, new(replay.File), verdict)
	if notes := tr.report.Notes; len(notes) != 1 || !strings.HasSuffix(notes[0], "; not checked: world.mood") {
		t.Errorf("got %q", notes)
	}
}
