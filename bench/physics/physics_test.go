package physics_test

import (
	"fmt"
	"testing"
)

// BenchmarkPhysics runs a whole scene in each iteration, since its steps differ in cost.
func BenchmarkPhysics(b *testing.B) {
	for _, s := range scenes() {
		for workers := 1; workers <= 2; workers++ {
			b.Run(fmt.Sprintf("%s/workers=%d", s.name, workers), func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					w := newWorld(s)
					b.StartTimer()
					for range steps {
						check(w.StepParallel(timeStep, workers))
					}
				}
				b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*steps), "ms/step")
			})
		}
	}
}
