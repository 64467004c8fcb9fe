package netplay

import (
	"slices"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
	"github.com/lockstep/lockstep/paged"
)

type soil struct {
	Height, Water float32
	Kind, Owner   uint32
}

type continent struct {
	Ground *paged.Grid[soil]
	Random uint64
}

// BenchmarkBigWorld plays a rollback match in a world of 100 MB, with a round trip of 100 ms. Each tick writes 100
// scattered cells, and each player's input changes every tenth tick. It times the guest's Update, less its Steps.
func BenchmarkBigWorld(b *testing.B) {
	const side = 2500
	var inStep time.Duration
	game := lockstep.Game[continent, uint8]{
		New: func(lockstep.Setup) (*continent, error) {
			return &continent{Ground: paged.NewGrid[soil](side, side)}, nil
		},
		Step: func(c *continent, t *lockstep.Tick[uint8]) {
			start := time.Now()
			for range 100 {
				c.Random = c.Random*6364136223846793005 + 1 + uint64(t.Inputs[0]) + uint64(t.Inputs[1])<<8
				c.Ground.Edit(int(c.Random>>20%side), int(c.Random>>42%side)).Water++
			}
			inStep += time.Since(start)
		},
	}
	network, config := memnet.New(1), netplay.Config{Delay: netplay.NoDelay, Policy: netplay.Policy{Mode: netplay.Rollback}}
	host, err := netplay.Host(game, config, network)
	if err != nil {
		b.Fatal(err)
	}
	guest, err := netplay.Join(game, config, network.Link(memnet.Conditions{RTT: 100 * time.Millisecond}))
	if err != nil {
		b.Fatal(err)
	}
	var frames []time.Duration
	input := func(slot int) uint8 { return uint8((len(frames) + 5*slot) / 10) }
	frame := func() {
		now := network.Advance(time.Second / 60)
		if err := host.Update(now, input); err != nil {
			b.Fatal(err)
		}
		inStep = 0
		start := time.Now()
		if err := guest.Update(now, input); err != nil {
			b.Fatal(err)
		}
		frames = append(frames, time.Since(start)-inStep)
	}
	const warm = 120
	for range warm {
		frame()
	}
	for b.Loop() {
		frame()
	}
	if stats := guest.Stats(); stats.Rollbacks == 0 || guest.Sim().Tick() < int64(len(frames))-warm {
		b.Fatalf("the match did not roll back, or did not keep up: %+v", stats)
	}
	frames = frames[warm:]
	slices.Sort(frames)
	var total time.Duration
	for _, took := range frames {
		total += took
	}
	b.ReportMetric(float64(total)/float64(len(frames)), "ns/op")
	b.ReportMetric(float64(frames[len(frames)*99/100]), "p99-ns/op")
	b.ReportMetric(float64(guest.Stats().DeepestRollback), "deepest")
}
