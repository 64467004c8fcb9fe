package netplay_test

import (
	"encoding/binary"
	"errors"
	"runtime"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
)

var tally = lockstep.Game[uint64, [4]byte]{
	New: func(lockstep.Setup) (*uint64, error) { return new(uint64), nil },
	Step: func(sum *uint64, t *lockstep.Tick[[4]byte]) {
		for _, in := range t.Inputs {
			*sum = *sum*31 + uint64(binary.LittleEndian.Uint32(in[:]))
		}
	},
}

// Two players at 60 Hz and 100 ms, whose four-byte inputs change every tenth tick.
func TestSteadyPlayIsCheap(t *testing.T) {
	bothModes(t, func(t *testing.T, mode netplay.Mode) {
		network, config := memnet.New(1), withPolicy(2, netplay.Policy{Mode: mode})
		host, guest := must(netplay.Host(tally, config, network)), must(netplay.Join(tally, config, network.Link(far)))
		var reads [2]uint32
		input := func(slot int) (in [4]byte) {
			reads[slot]++
			binary.LittleEndian.PutUint32(in[:], (1+reads[slot]/10)*0x9e3779b1)
			return in
		}
		play := func(frames int) {
			for range frames {
				now := network.Advance(frame)
				if err := errors.Join(host.Update(now, input), guest.Update(now, input)); err != nil {
					t.Fatal(err)
				}
			}
		}
		const frames = 3000
		play(frames)
		before := guest.Stats()
		var start, end runtime.MemStats
		runtime.ReadMemStats(&start)
		play(frames)
		runtime.ReadMemStats(&end)
		ticks := float64(guest.Stats().Confirmed - before.Confirmed)
		payload, allocations := float64(guest.Stats().BytesSent-before.BytesSent)/ticks, end.Mallocs-start.Mallocs
		t.Logf("%.1f bytes a tick, and %d allocations in %d frames", payload, allocations, frames)
		// The few that remain are the log growing, and the Sim's slabs of inputs.
		if payload > 20 || ticks < frames-2 || allocations > frames/25 {
			t.Errorf("%v ticks took %.1f bytes each, and %d allocations", ticks, payload, allocations)
		}
	})
}
