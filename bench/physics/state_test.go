package physics_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/lockstep/lockstep/physics"
	"github.com/lockstep/lockstep/state"
)

// BenchmarkRollback saves, restores and checksums the world after every step of a scene,
// and reports the cost of the three as a share of the steps' cost.
func BenchmarkRollback(b *testing.B) {
	schema, err := state.NewSchema[physics.World]()
	check(err)
	for _, s := range scenes() {
		b.Run(s.name, func(b *testing.B) {
			var stepping, keeping time.Duration
			var w *physics.World
			var snapshot state.Snapshot
			for b.Loop() {
				w = newWorld(s)
				for range steps {
					start := time.Now()
					check(w.Step(timeStep))
					stepped := time.Now()
					schema.Save(w, &snapshot)
					snapshot.Restore()
					schema.Checksum(w)
					stepping, keeping = stepping+stepped.Sub(start), keeping+time.Since(stepped)
				}
			}
			b.ReportMetric(keeping.Seconds()*1000/float64(b.N*steps), "ms/rollback")
			b.ReportMetric(keeping.Seconds()/stepping.Seconds(), "rollback/step")
			b.ReportMetric(snapshotBytes(schema, w)/float64(len(s.parts)), "snapshot-B/body")
		})
	}
}

func snapshotBytes(schema *state.Schema[physics.World], w *physics.World) float64 {
	var before, after runtime.MemStats
	snapshot := new(state.Snapshot)
	runtime.GC()
	runtime.GC() // the second empties sync.Pools
	runtime.ReadMemStats(&before)
	schema.Save(w, snapshot)
	runtime.GC()
	runtime.ReadMemStats(&after)
	snapshot.Restore() // keeps it alive until here
	return float64(after.HeapAlloc - before.HeapAlloc)
}
