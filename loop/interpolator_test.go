package loop_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lockstep/lockstep/loop"
)

type sample = loop.Sample[int, float64]

func newView() *loop.Interpolator[int, float64] { return loop.NewInterpolator[int](loop.Lerp[float64]) }

// record gives each object the value 100*id + tick.
func record(view *loop.Interpolator[int, float64], tick int, ids ...int) {
	view.Begin()
	for _, id := range ids {
		view.Set(id, float64(100*id+tick))
	}
}

func wantSamples(t *testing.T, view *loop.Interpolator[int, float64], want ...sample) {
	t.Helper()
	if got := slices.Collect(view.All(0.25)); !slices.Equal(got, want) {
		t.Errorf("samples = %+v\nwant      %+v", got, want)
	}
}

func TestBirthsAndDeathsDisturbNobody(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 3))
	view := newView()
	var before []int
	for tick := range 500 {
		now := r.Perm(20)[:r.IntN(21)]
		record(view, tick, now...)
		got := slices.Collect(view.All(0.25))
		for id := range 20 {
			was, is := slices.Contains(before, id), slices.Contains(now, id)
			var want sample
			switch newest := float64(100*id + tick); {
			case was && is:
				want = sample{ID: id, Value: newest - 0.75}
			case is:
				want = sample{ID: id, Value: newest, Born: true}
			case was:
				want = sample{ID: id, Value: newest - 1, Destroyed: true}
			}
			if one, ok := view.At(id, 0.25); one != want || ok != (was || is) {
				t.Fatalf("tick %d: At(%d) = %+v, %v, want %+v", tick, id, one, ok, want)
			}
			if i := slices.Index(got, want); i >= 0 && (was || is) {
				got = slices.Delete(got, i, i+1)
			} else if was || is {
				t.Fatalf("tick %d: All left out %+v", tick, want)
			}
		}
		if len(got) > 0 {
			t.Fatalf("tick %d: All also gave %+v", tick, got)
		}
		before = now
	}
}

func TestDestroyedObjectsKeepTheirPlace(t *testing.T) {
	view := newView()
	record(view, 0, 4, 3, 2, 1)
	record(view, 1, 9, 4, 2)
	wantSamples(t, view,
		sample{ID: 9, Value: 901, Born: true},
		sample{ID: 4, Value: 400.25},
		sample{ID: 3, Value: 300, Destroyed: true},
		sample{ID: 2, Value: 200.25},
		sample{ID: 1, Value: 100, Destroyed: true})
	for stop := range 5 {
		calls := 0
		view.All(0)(func(sample) bool { calls++; return calls <= stop })
		if calls != stop+1 {
			t.Errorf("stopped at call %d, but got %d calls", stop+1, calls)
		}
	}
}

func TestTeleportLastsOneTick(t *testing.T) {
	view := newView()
	record(view, 0, 1, 2)
	record(view, 1, 1, 2)
	view.Teleport(1, 2)
	wantSamples(t, view, sample{ID: 1, Value: 2}, sample{ID: 2, Value: 200.25})
	record(view, 2, 1, 2)
	wantSamples(t, view, sample{ID: 1, Value: 27}, sample{ID: 2, Value: 201.25})
}

func TestCutForgetsTheSceneBefore(t *testing.T) {
	view := newView()
	record(view, 0, 1, 2)
	record(view, 50, 2, 3)
	view.Cut()
	wantSamples(t, view, sample{ID: 2, Value: 250}, sample{ID: 3, Value: 350})
	record(view, 51, 3)
	wantSamples(t, view, sample{ID: 2, Value: 250, Destroyed: true}, sample{ID: 3, Value: 350.25})
}

func TestWarmInterpolatorDoesNotAllocate(t *testing.T) {
	view, first := newView(), 0
	frames := func() {
		for range 100 {
			first += 7
			view.Begin()
			for id := range 500 {
				view.Set(first+id, 1)
			}
			for s := range view.All(0.5) {
				first += int(s.Value)
			}
		}
	}
	if allocs := testing.AllocsPerRun(1, frames); allocs != 0 {
		t.Errorf("%v allocations in 100 frames", allocs)
	}
}

func TestLerpIsExactAtRestAndAtTheEnds(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 4))
	for range 1000 {
		a, b := r.Float32()*1000, r.Float32()
		if loop.Lerp(a, b, 0) != a || loop.Lerp(a, b, 1) != b || loop.Lerp(a, a, r.Float64()) != a {
			t.Fatalf("Lerp is inexact between %v and %v", a, b)
		}
	}
}

func TestAnglesTurnTheShortWay(t *testing.T) {
	const degree = math.Pi / 180
	for _, c := range []struct{ from, to, half float64 }{{350, 10, 360}, {10, 350, 0}, {-170, 170, -180}, {0, 90, 45}, {20, 760, 30}} {
		if got := loop.LerpAngle(c.from*degree, c.to*degree, 0.5) / degree; math.Abs(got-c.half) > 1e-9 {
			t.Errorf("half way from %v to %v degrees is %v, want %v", c.from, c.to, got, c.half)
		}
	}
}
