// Package probe_test measures a loop with probes against the same loop without. Run it with and without -tags lockstep_probe.
package probe_test

import (
	"io"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/probe"
	"github.com/lockstep/lockstep/replay"
)

type world struct {
	heights [1000]int32
	name    [8]byte
}

const probesPerTick = 3 * len(world{}.heights)

func bare(w *world, _ *lockstep.Tick[bool]) {
	for i := range w.heights {
		w.heights[i] = w.heights[i]*31 + int32(i)
	}
}

func probed(w *world, t *lockstep.Tick[bool]) {
	for i := range w.heights {
		w.heights[i] = w.heights[i]*31 + int32(i)
		probe.Value(t.Probes, "height", w.heights[i])
		probe.Bytes(t.Probes, "name", w.name[:])
		probe.Printf(t.Probes, "note", "%d is at %d", i, w.heights[i])
	}
}

// timer returns a function that runs one more tick, and returns the best time so far.
func timer(b *testing.B, step func(*world, *lockstep.Tick[bool]), level replay.ProbeLevel) func() float64 {
	sim, err := lockstep.NewSim(lockstep.Game[world, bool]{New: func(lockstep.Setup) (*world, error) { return &world{}, nil }, Step: step}, lockstep.Setup{})
	if err != nil {
		b.Fatal(err)
	}
	next := sim.Step
	if level != replay.NoProbes {
		recorder, err := replay.NewRecorder(io.Discard, sim, replay.Config{Probes: level})
		if err != nil {
			b.Skip(err)
		}
		next = recorder.Step
	}
	best := time.Hour
	return func() float64 {
		began := time.Now()
		if err := next(); err != nil {
			b.Fatal(err)
		}
		best = min(best, time.Since(began))
		return float64(best)
	}
}

func BenchmarkProbes(b *testing.B) {
	for level, name := range []string{"unheard", "light", "normal", "full"} {
		b.Run(name, func(b *testing.B) {
			without, with := timer(b, bare, replay.NoProbes), timer(b, probed, replay.ProbeLevel(level))
			var bareTime, probedTime float64
			for b.Loop() {
				bareTime, probedTime = without(), with()
			}
			b.ReportMetric(probedTime/bareTime, "probed/bare")
			b.ReportMetric((probedTime-bareTime)/float64(probesPerTick), "ns/probe")
			b.ReportMetric(0, "ns/op")
		})
	}
}
