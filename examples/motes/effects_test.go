package motes_test

import (
	"slices"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/motes"
)

func TestEffectsComeOnceAndAWrongGuessIsWithdrawn(t *testing.T) {
	sim, err := lockstep.NewSim(motes.Game, lockstep.Setup{Seed: 1, Players: 2, Level: []byte(`{"seconds": 1}`)})
	if err != nil {
		t.Fatal(err)
	}
	var start lockstep.Snapshot
	sim.Save(&start)
	expect := func(inputs []motes.Input, want ...lockstep.Effect) {
		t.Helper()
		if err := sim.Step(inputs...); err != nil {
			t.Fatal(err)
		}
		if got := sim.Effects(nil); !slices.Equal(got, want) {
			t.Errorf("tick %d gave %v, want %v", sim.Tick(), got, want)
		}
	}
	push, first, second := motes.Input{Thrust: 255}, motes.Ejected{Player: 0}, motes.Ejected{Player: 1}
	expect([]motes.Input{push, push}, lockstep.Effect{Tick: 1, Value: first, Key: first}, lockstep.Effect{Tick: 1, Value: second, Key: second})

	// The first player's shot comes a tick later and goes another way, but its sound has been played.
	sim.Restore(&start)
	expect(nil)
	expect([]motes.Input{{Heading: 9000, Thrust: 255}})
	for sim.Tick() < 15 {
		expect(nil)
	}
	expect(nil, lockstep.Effect{Tick: 1, Value: second, Key: second, Withdrawn: true})

	for sim.Tick() < 90 && err == nil {
		err = sim.Step()
	}
	ends := slices.DeleteFunc(sim.Effects(nil), func(e lockstep.Effect) bool { return e.Value != motes.Ended{} })
	if err != nil || !slices.Equal(ends, []lockstep.Effect{{Tick: 60, Value: motes.Ended{}}}) {
		t.Errorf("the match ended with %v, %v", ends, err)
	}
}
