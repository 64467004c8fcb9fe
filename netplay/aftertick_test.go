package netplay_test

import (
	"errors"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
)

func TestAfterTickEndsEachFrameOnTheLastTwoTicks(t *testing.T) {
	type tally struct{ tick, sum int64 }
	game := lockstep.Game[tally, int64]{
		New:  func(lockstep.Setup) (*tally, error) { return &tally{}, nil },
		Step: func(s *tally, t *lockstep.Tick[int64]) { s.tick, s.sum = t.Number, s.sum+t.Inputs[0]+t.Inputs[1] },
	}
	network := memnet.New(1)
	host, hostErr := netplay.Host(game, netplay.Config{Policy: netplay.Policy{Mode: netplay.Rollback}}, network)
	guest, err := netplay.Join(game, netplay.Config{}, network.Link(memnet.Conditions{RTT: 60 * time.Millisecond, Loss: 0.1}))
	if err = errors.Join(err, hostErr); err != nil {
		t.Fatal(err)
	}
	var before, last tally
	guest.AfterTick(func(s *tally) { before, last = last, *s })
	for frame := range int64(600) {
		now, input := network.Advance(time.Second/144), func(int) int64 { return frame / 20 }
		if err := errors.Join(host.Update(now, input), guest.Update(now, input)); err != nil {
			t.Fatal(err)
		}
		if sim := guest.Sim(); sim != nil && sim.Tick() > 1 && (last != *sim.State() || before.tick != last.tick-1) {
			t.Fatalf("shown %v and %v, with the match at %v", before, last, *sim.State())
		}
	}
	if guest.Stats().Rollbacks == 0 {
		t.Error("nothing was rolled back")
	}
}
