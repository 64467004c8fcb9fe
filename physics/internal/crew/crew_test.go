package crew

import (
	"math/rand/v2"
	"testing"
)

type tally struct{ visits []int }

func (t *tally) visit(span Span) {
	for i := span.Start; i < span.End; i++ {
		t.visits[i]++
	}
}

func TestEveryItemIsVisitedOnce(t *testing.T) {
	r, c := rand.New(rand.NewPCG(1, 1)), new(Crew)
	var loop Loop[tally]
	for range 100 {
		c.Start(1 + r.IntN(MaxWorkers))
		for range 20 {
			count := tally{make([]int, r.IntN(3000))}
			loop.Run(c, len(count.visits), 1+r.IntN(100), &count, (*tally).visit)
			for i, visits := range count.visits {
				if visits != 1 {
					t.Fatalf("item %d of %d was visited %d times", i, len(count.visits), visits)
				}
			}
		}
		c.Stop()
	}
}
