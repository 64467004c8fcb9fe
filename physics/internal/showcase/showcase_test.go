package showcase

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/physics"
)

// Replays depend on these bits. If they have to change, physics.Revision changes with them.
func TestResultsArePinned(t *testing.T) {
	pinned := map[int]uint64{1: 0x71b317e3278e19f}
	s, r := must(newState(lockstep.Setup{})), rand.New(rand.NewPCG(1, 1))
	for number := range int64(900) {
		step(s, &lockstep.Tick[Input]{Number: number + 1, Rate: 60, Inputs: []Input{bot(s, 0, r), bot(s, 1, r)}})
	}
	if min(s.Begun, s.Ended, s.Hits, s.Drained, s.Blown) == 0 {
		t.Errorf("the scene leaves something out: %d begun, %d ended, %d hits, %d drained, %d blown", s.Begun, s.Ended, s.Hits, s.Drained, s.Blown)
	}
	// Printing is exact for floats, and takes in the names of the form's fields, which are stored too.
	name, form := s.World.StateForm()
	hash := fnv.New64a()
	fmt.Fprintf(hash, "%s %+v %v %v", name, form, s.HitSpeeds, s.Height)
	if got := hash.Sum64(); got != pinned[physics.Revision] {
		t.Errorf("the checksum is %#x, want %#x", got, pinned[physics.Revision])
	}
}
