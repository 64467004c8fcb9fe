package lockstep_test

import (
	"testing"

	"github.com/lockstep/lockstep"
)

func TestATrimmedHistoryKeepsOnlyWhatChanged(t *testing.T) {
	sim, err := lockstep.NewSim(lockstep.Game[[100_000]byte, int]{
		New: func(lockstep.Setup) (*[100_000]byte, error) { return new([100_000]byte), nil },
		Step: func(cells *[100_000]byte, t *lockstep.Tick[int]) {
			for i := range t.Inputs[0] {
				cells[i]++
			}
		},
	}, lockstep.Setup{})
	if err != nil {
		t.Fatal(err)
	}
	history := sim.NewHistory()
	history.Save()
	for _, changed := range []int{100_000, 1} { // the second tick gets the room of the first
		history.Forget(0, sim.Tick()-1)
		if err := sim.Step(changed); err != nil {
			t.Fatal(err)
		}
		history.Save()
	}
	history.Trim()
	if _, changes := history.Size(); changes > 1000 || !history.Restore(1) || sim.State()[0] != 1 {
		t.Errorf("the changes take %d bytes, and the first cell is %d", changes, sim.State()[0])
	}
}
