// Package netplay measures a rollback against the Steps that it cannot do without.
package netplay

import (
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/motes"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
)

// BenchmarkRollback times whole calls of Update in which a guest rolls back 8 ticks of Motes, with all that they
// also do: packets, snapshots and checksums. The peer is the time that those same calls spend inside Step.
func BenchmarkRollback(b *testing.B) {
	const depth = 8
	var inStep time.Duration
	timed := motes.Game
	timed.Step = func(w *motes.World, t *lockstep.Tick[motes.Input]) {
		start := time.Now()
		motes.Game.Step(w, t)
		inStep += time.Since(start)
	}
	network, config := memnet.New(1), netplay.Config{Delay: netplay.NoDelay, Policy: netplay.Policy{Mode: netplay.Rollback, MaxRollback: 24}}
	host, err := netplay.Host(motes.Game, config, network)
	if err != nil {
		b.Fatal(err)
	}
	guest, err := netplay.Join(timed, config, network.Link(memnet.Conditions{RTT: 250 * time.Millisecond}))
	if err != nil {
		b.Fatal(err)
	}
	var heading uint16
	turning := func(int) motes.Input { heading += 99; return motes.Input{Heading: heading, Thrust: 9} }
	var updates, steps time.Duration
	for b.Loop() {
		for tries := 0; ; tries++ {
			now := network.Advance(time.Second / 60)
			if err := host.Update(now, turning); err != nil || tries > 1000 {
				b.Fatalf("no rollback of %d ticks: %v, %+v", depth, err, guest.Stats())
			}
			before := guest.Stats().RollbackTicks
			inStep = 0
			start := time.Now()
			_ = guest.Update(now, nil) // if it ends, so do its rollbacks
			if took := time.Since(start); guest.Stats().RollbackTicks-before == depth {
				updates, steps = updates+took, steps+inStep
				break
			}
		}
	}
	b.ReportMetric(float64(updates.Nanoseconds())/float64(b.N), "ns/op")
	b.ReportMetric(float64(updates)/float64(steps), "x-steps")
}
