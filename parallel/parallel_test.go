package parallel_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lockstep/lockstep/parallel"
)

func Example() {
	masses := slices.Repeat([]float64{0.1}, 10_000)
	total := parallel.Reduce(parallel.Loop{Items: len(masses), ChunkSize: 1000},
		func(c parallel.Chunk) (sum float64) {
			for _, mass := range masses[c.Start:c.End] {
				sum += mass
			}
			return sum
		},
		func(sofar, next float64) float64 { return sofar + next })
	fmt.Printf("%.3f\n", total)
	// Output: 1000.000
}

func TestChunksCoverEveryItemOnceAndInOrder(t *testing.T) {
	for _, items := range []int{0, 1, 6, 7, 8, 700} {
		for _, workers := range []int{1, 2, 16} {
			got := parallel.Reduce(parallel.Loop{Items: items, ChunkSize: 7, Workers: workers}, func(c parallel.Chunk) (own []int) {
				for i := c.Start; i < c.End; i++ {
					own = append(own, i)
				}
				return own
			}, func(a, b []int) []int { return append(a, b...) })
			if len(got) != items || !slices.IsSorted(got) || len(slices.Compact(got)) != items {
				t.Errorf("%d items on %d workers: %v", items, workers, got)
			}
		}
	}
}

func TestTheLargestLoopDoesNotOverflow(t *testing.T) {
	last := parallel.Reduce(parallel.Loop{Items: math.MaxInt, ChunkSize: math.MaxInt/2 + 2},
		func(c parallel.Chunk) int { return c.End }, func(_, next int) int { return next })
	if last != math.MaxInt {
		t.Errorf("it ends at %d", last)
	}
}

func TestChunksRunAtTheSameTime(*testing.T) {
	var all sync.WaitGroup
	all.Add(4)
	// One at a time, this would never end.
	parallel.For(parallel.Loop{Items: 4, ChunkSize: 1, Workers: 4}, func(parallel.Chunk) { all.Done(); all.Wait() })
}

func TestStreamsAreDistinctEvenAndPinned(t *testing.T) {
	seen, ones := map[uint64]bool{}, [64]int{}
	for seed := range uint64(100) {
		parallel.For(parallel.Loop{Items: 100, ChunkSize: 1, Seed: seed, Workers: 1}, func(c parallel.Chunk) {
			first := c.Rand().Uint64()
			seen[first] = true
			for bit := range ones {
				ones[bit] += int(first >> bit & 1)
			}
		})
	}
	if len(seen) != 10_000 || slices.Min(ones[:]) < 4800 || slices.Max(ones[:]) > 5200 {
		t.Errorf("%d distinct draws, with these counts of ones: %v", len(seen), ones)
	}
	// Replays depend on the streams.
	if !seen[0xf8ddbba08380fd9b] {
		t.Error("the streams have changed")
	}
}

func TestTheFirstPanicIsPassedOnAfterAllHaveRun(t *testing.T) {
	for _, workers := range []int{1, 16} {
		ran := make([]bool, 50)
		func() {
			defer func() {
				p, _ := recover().(*parallel.Panic)
				if p == nil || p.Chunk != 9 || !errors.Is(p, errors.ErrUnsupported) || !strings.Contains(p.Error(), "parallel_test.go") {
					t.Errorf("got %v", p)
				}
			}()
			parallel.For(parallel.Loop{Items: 50, ChunkSize: 1, Workers: workers}, func(c parallel.Chunk) {
				if ran[c.Index] = true; c.Index%10 == 9 {
					panic(errors.ErrUnsupported)
				}
			})
		}()
		if slices.Contains(ran, false) {
			t.Errorf("some chunks did not run: %v", ran)
		}
	}
}
