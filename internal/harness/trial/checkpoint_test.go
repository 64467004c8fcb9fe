package trial

import (
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

func TestACheckpointCarriesProfiles(t *testing.T) {
	s := stage[int, bool]{marker: new(job.Marker), game: lockstep.Game[int, bool]{
		New: func(lockstep.Setup) (*int, error) { return new(int), nil }, Step: func(*int, *lockstep.Tick[bool]) {},
	}}
	first, err := s.start(report.Twin, lockstep.Setup{})
	for err == nil && first.Tick() < saveEvery {
		err = first.Step()
	}
	if err != nil {
		t.Fatal(err)
	}
	const ticks, join = 2 * saveEvery, saveEvery + 5
	ref := &reference[int, bool]{schema: first.Schema(), saves: &saves{list: []job.Checkpoint{{Tick: saveEvery}}}}
	ref.frames = make([]lockstep.Frame[bool], ticks)
	ref.frames[join].Profiles = [][]byte{[]byte("ada")}

	resumed := trial[int, bool]{stage: s, Check: job.Check{Ticks: ticks, From: ref.checkpoint([]report.Finding{{Tick: ticks}})}}
	if err := resumed.resume(new(reference[int, bool]), first); err != nil {
		t.Fatal(err)
	}
	if got := resumed.recording.frames[join].Profiles; len(got) != 1 || string(got[0]) != "ada" {
		t.Errorf("the join has the profiles %q", got)
	}
}
