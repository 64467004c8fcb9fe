package rules

import (
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/check"
)

func TestItIsDeterministic(t *testing.T) { check.Run(t, Game) }

func TestDrawingBeforeTheFirstTickChangesNoChecksum(t *testing.T) {
	sim, err := lockstep.NewSim(Game, lockstep.Setup{Players: 2})
	if err != nil {
		t.Fatal(err)
	}
	before := sim.Checksum()
	picture(sim.State())
	if sim.Checksum() != before {
		t.Error("a query in Draw changed the state")
	}
}
