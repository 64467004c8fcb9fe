package lockstep_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/lockstep/lockstep"
)

type logbook struct{ Log, Recent []int64 }

func newLogbook(t *testing.T, setup lockstep.Setup, calls *[]string) *lockstep.Sim[logbook, bool] {
	t.Helper()
	sim, err := lockstep.NewSim(lockstep.Game[logbook, bool]{
		New: func(lockstep.Setup) (*logbook, error) { return new(logbook), nil },
		Step: func(b *logbook, t *lockstep.Tick[bool]) {
			if b.Log = append(b.Log, t.Number); t.Number%6 == 0 {
				b.Recent = b.Log[len(b.Log)-3:]
			}
		},
		Restored: func(*logbook) { *calls = append(*calls, "Restored") },
		Loaded:   func(*logbook, lockstep.Setup) error { *calls = append(*calls, "Loaded"); return nil },
	}, setup)
	if err != nil {
		t.Fatal(err)
	}
	return sim
}

func TestALoadedMatchGrowsAsTheOriginalDoes(t *testing.T) {
	a := newLogbook(t, lockstep.Setup{}, new([]string))
	for range 70 {
		b := newLogbook(t, lockstep.Setup{}, new([]string))
		data, err := a.Marshal()
		if err = errors.Join(err, b.Unmarshal(data), a.Step(), b.Step()); err != nil || a.Checksum() != b.Checksum() {
			t.Fatalf("tick %d differs, with the error %v", a.Tick(), err)
		}
	}
}

func TestRestoreUndoesALoadAndTellsTheGame(t *testing.T) {
	var calls []string
	sim, other := newLogbook(t, lockstep.Setup{Seed: 1, Players: 3, Level: []byte("a")}, &calls), newLogbook(t, lockstep.Setup{Seed: 2}, &calls)
	var snapshot lockstep.Snapshot
	sim.Save(&snapshot)
	data, err := other.Marshal()
	if err = errors.Join(err, sim.Unmarshal(data)); err != nil {
		t.Fatal(err)
	}
	sim.Restore(&snapshot)
	sim.SetRunTwice(true)
	if setup := sim.Setup(); sim.Step(true, true, true) != nil || setup.Seed != 1 || string(setup.Level) != "a" {
		t.Errorf("the setup is %+v", setup)
	}
	if !slices.Equal(calls, []string{"Restored", "Loaded", "Restored", "Restored"}) {
		t.Errorf("the calls were %v", calls)
	}
}
