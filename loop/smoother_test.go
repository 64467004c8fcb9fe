package loop_test

import (
	"math"
	"testing"

	"github.com/lockstep/lockstep/loop"
)

func newSmoother() *loop.Smoother[int, float64] {
	return loop.NewSmoother[int](loop.Lerp[float64], loop.Smoothing[float64]{
		Ticks: 4, Snap: 50,
		Distance: func(wrong, right float64) float64 { return math.Abs(wrong - right) },
		Shift:    func(value, wrong, right, share float64) float64 { return value + (wrong-right)*share },
	})
}

// A track is a Smoother with one object.
type track struct {
	*testing.T
	*loop.Smoother[int, float64]
}

func newTrack(t *testing.T, values ...float64) track { return track{t, newSmoother()}.ticks(values...) }

func (k track) ticks(values ...float64) track {
	for _, value := range values {
		k.Begin()
		k.Set(0, value)
	}
	return k
}

func (k track) rerun(values ...float64) track {
	k.Rewind(len(values) - 1)
	return k.ticks(values...)
}

func (k track) shows(from, to float64) {
	k.Helper()
	first, _ := k.At(0, 0)
	if last, _ := k.At(0, 1); first.Value != from || last.Value != to {
		k.Errorf("it goes from %v to %v, want from %v to %v", first.Value, last.Value, from, to)
	}
}

func TestAnErrorFadesOverItsTicks(t *testing.T) {
	k := newTrack(t, 0, 1, 2, 3, 4)
	k.rerun(0, -1, -2, -3, -4).shows(3, 4)
	k.ticks(-5).shows(4, -5+6)
	k.ticks(-6).shows(1, -6+4)
	k.ticks(-7, -8).shows(-7+2, -8)
	k.ticks(-9).shows(-8, -9)
}

func TestASecondErrorAddsToWhatIsLeftOfTheFirst(t *testing.T) {
	k := newTrack(t, 8, 8).rerun(0, 0).ticks(0, 0)
	k.rerun(0, -4, -4).shows(6, 4)
	k.ticks(-4).shows(4, 2)
	k.ticks(-4, -4, -4).shows(-2, -4)
}

func TestARollbackThatLeavesAnObjectAloneDoesNotProlongItsError(t *testing.T) {
	k := newTrack(t, 8, 8).rerun(0, 0)
	for _, want := range []float64{6, 4, 2, 0} {
		k.ticks(0).rerun(0, 0, 0).shows(want+2, want)
	}
}

func TestWhatIsNotSmoothed(t *testing.T) {
	newTrack(t, 0, 0).rerun(51, 51).shows(51, 51)
	newTrack(t, 0, 0).rerun(40, 40).rerun(80, 80).ticks(80).shows(80, 80)

	k := newTrack(t, 8, 8).rerun(0, 0).ticks(0)
	k.Cut()
	k.shows(0, 0)
	k.ticks(0).shows(0, 0)

	k = newTrack(t, 8, 8).rerun(0, 0)
	k.Begin()
	k.Teleport(0, 20)
	k.ticks(20).shows(20, 20)

	k = newTrack(t, 8, 8, 8)
	k.Rewind(2)
	k.ticks(8).Begin()
	k.Teleport(0, 20)
	k.ticks(20).shows(20, 20)

	k = newTrack(t, 8, 8).rerun(0, 0)
	k.Begin() // it is destroyed, and its id is used again
	k.ticks(1, 1).shows(1, 1)
}

func TestSmoothingAllocatesNothing(t *testing.T) {
	s, offset, sum := newSmoother(), 0.0, 0.0
	frame := func() {
		offset++
		s.Rewind(3)
		for range 5 {
			s.Begin()
			for id := range 100 {
				s.Set(int(offset)+id, offset)
			}
		}
		for sample := range s.All(0.5) {
			sum += sample.Value
		}
	}
	frames := func() {
		for range 100 {
			frame()
		}
	}
	if n := testing.AllocsPerRun(1, frames); n != 0 {
		t.Errorf("100 frames made %v allocations", n)
	}
}
