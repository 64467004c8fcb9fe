package playground

import (
	"math/rand/v2"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/physics"
)

// Replays depend on these bits. If they have to change, physics.Revision changes with them.
func TestResultsArePinned(t *testing.T) {
	pinned := map[int]uint64{1: 0x1b948a88aa843036}
	sim, r := must(lockstep.NewSim(Game, lockstep.Setup{Players: 2})), rand.New(rand.NewPCG(1, 1))
	for range 900 {
		check(sim.Step(sim.Bot(0, r), sim.Bot(1, r)))
	}
	if n := sim.State().Tally; min(n.Grounds, n.Walls, n.Ceilings, n.Bursts, n.Casts, n.Inside) == 0 {
		t.Errorf("the scene leaves something out: %+v", n)
	}
	if got := sim.Checksum(); got != pinned[physics.Revision] {
		t.Errorf("the checksum is %#x, want %#x", got, pinned[physics.Revision])
	}
}
