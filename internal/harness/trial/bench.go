package trial

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/replay"
)

const slowestShown = 5

// bench times the game's Step alone. It gives no timing unless every run agrees with the recording.
func (s stage[S, I]) bench(request job.Bench) (*replay.Verdict, *job.Timing, error) {
	file, err := replay.Open(request.File)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	ticks := file.LastTick - file.FirstTick
	switch {
	case file.Checksums == replay.NoChecksums:
		return nil, nil, errors.New("the replay has no checksums, so nothing would show that the game still does the same work; record one that has")
	case file.Panic != nil:
		return nil, nil, errors.New("the replay ends with a panic; time one that does not")
	case ticks < 1 || ticks > MaxTicks:
		return nil, nil, fmt.Errorf("the replay has %d ticks; time one that has from 1 to %d", ticks, MaxTicks)
	}
	times, best := make([]float32, 0, ticks), slices.Repeat([]float32{math.MaxFloat32}, int(ticks))
	timed := s
	if s.game.Step != nil {
		timed.game.Step = func(v *S, t *lockstep.Tick[I]) {
			watch := startStopwatch()
			s.game.Step(v, t)
			times = append(times, float32(watch.elapsed()))
		}
	}
	var timing job.Timing
	var verdict *replay.Verdict
	for range request.Runs {
		times = times[:0]
		runtime.GC()
		if verdict, err = timed.verify("bench", file, nil); err != nil {
			return nil, nil, err
		}
		if !slices.Contains([]replay.Status{replay.Verified, replay.Excerpt, replay.Incomplete}, verdict.Status) {
			return verdict, nil, nil
		}
		for i, took := range times {
			best[i] = min(best[i], took)
		}
		timing.Runs = append(timing.Runs, summarise(times))
	}
	timing.Slowest = slowest(best, file.FirstTick+1)
	return verdict, &timing, nil
}

// summarise sorts the times.
func summarise(times []float32) job.Run {
	slices.Sort(times)
	var total float64
	for _, took := range times {
		total += float64(took)
	}
	percentile := func(p int) float64 { return float64(times[(len(times)*p+99)/100-1]) }
	return job.Run{Mean: total / float64(len(times)), P50: percentile(50), P90: percentile(90), P99: percentile(99), Max: percentile(100)}
}

func slowest(times []float32, firstTick int64) (list []job.SlowTick) {
	for i, took := range times {
		if len(list) < slowestShown || float64(took) > list[slowestShown-1].Time {
			list = append(list[:min(len(list), slowestShown-1)], job.SlowTick{Tick: firstTick + int64(i), Time: float64(took)})
			slices.SortStableFunc(list, func(a, b job.SlowTick) int { return cmp.Compare(b.Time, a.Time) })
		}
	}
	return list
}
