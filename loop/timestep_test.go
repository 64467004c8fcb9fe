package loop_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep/loop"
)

var epoch = time.Unix(1_000_000, 0)

// started returns a Timestep whose time began at epoch.
func started(t *testing.T, config loop.Config) *loop.Timestep {
	t.Helper()
	step, err := loop.New(config)
	if err != nil {
		t.Fatal(err)
	}
	wantDue(t, step, 0, loop.Due{})
	return step
}

func wantDue(t *testing.T, step *loop.Timestep, at time.Duration, want loop.Due) {
	t.Helper()
	if got := step.Advance(epoch.Add(at)); got != want {
		t.Fatalf("Advance at %v = %+v, want %+v", at, got, want)
	}
}

func wantFraction(t *testing.T, step *loop.Timestep, at time.Duration, want float64) {
	t.Helper()
	if got := step.Fraction(epoch.Add(at)); got != want {
		t.Fatalf("Fraction at %v = %v, want %v", at, got, want)
	}
}

func wantPanic(t *testing.T, advice string, f func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if got := fmt.Sprint(recover()); !strings.Contains(got, advice) {
			t.Errorf("panic = %q, want one that mentions %q", got, advice)
		}
	}()
	f()
}

func exactTicks(d time.Duration, rate, num, den int) int64 {
	n := new(big.Int).Mul(big.NewInt(int64(d)), big.NewInt(int64(rate)*int64(num)))
	return n.Div(n, big.NewInt(int64(den)*1e9)).Int64()
}

func TestTenHoursDoNotDrift(t *testing.T) {
	step := started(t, loop.Config{Rate: 120})
	ticks := 0
	for frame := range time.Duration(10 * 3600 * 59) {
		ticks += step.Advance(epoch.Add((frame + 1) * time.Second / 59)).Ticks
	}
	if want := 10 * 3600 * 120; ticks != want {
		t.Errorf("ran %d ticks, want %d", ticks, want)
	}
	wantFraction(t, step, 10*time.Hour, 0)
}

func TestTicksAndDropsAddUpToTheExactTime(t *testing.T) {
	speeds := [][2]int{{1, 1}, {1, 100}, {1, 3}, {101, 100}, {999_999, 1_000_000}, {1000, 1}}
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 1))
		rate, speed := 1+r.IntN(240), speeds[r.IntN(len(speeds))]
		step := started(t, loop.Config{Rate: rate})
		step.SetSpeed(speed[0], speed[1])
		var at time.Duration
		var total int64
		for range 200 {
			gap := time.Duration(r.Int64N(1 << r.IntN(45)))
			at += gap
			frame := step.Advance(epoch.Add(at))
			total += int64(frame.Ticks) + frame.Dropped
			if want := exactTicks(at, rate, speed[0], speed[1]); total != want {
				t.Fatalf("seed %d: %d ticks after %v, want %d", seed, total, at, want)
			}
			if gap <= time.Second/4 && frame.Dropped != 0 {
				t.Fatalf("seed %d: a frame of %v dropped %d ticks", seed, gap, frame.Dropped)
			}
		}
	}
}

// A chaotic map stands for the game: one tick more or fewer gives an unrelated state.
func TestAnyFrameTimesGiveTheSameStatesAndPicture(t *testing.T) {
	const length = 20 * time.Second
	play := func(nextGap func() time.Duration) (state, picture float64) {
		step := started(t, loop.Config{Rate: 120})
		view := loop.NewInterpolator[int](loop.Lerp[float64])
		state = 0.3
		var at time.Duration
		for lap, speed := range [][2]int{{1, 1}, {1, 100}, {7, 3}} {
			step.SetSpeed(speed[0], speed[1])
			for end := time.Duration(lap+1)*length + 1234567; at < end; {
				at = min(at+nextGap(), end)
				for range step.Advance(epoch.Add(at)).Ticks {
					state = 3.9 * state * (1 - state)
					view.Begin()
					view.Set(0, state)
				}
			}
		}
		sample, _ := view.At(0, step.Fraction(epoch.Add(at)))
		return state, sample.Value
	}
	wantState, wantPicture := play(func() time.Duration { return time.Millisecond })
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 2))
		state, picture := play(func() time.Duration { return time.Duration(r.Int64N(250e6 >> r.IntN(12))) })
		if state != wantState || picture != wantPicture {
			t.Fatalf("seed %d: state %v drawn as %v, want %v drawn as %v", seed, state, picture, wantState, wantPicture)
		}
	}
}

func TestStallIsCappedAndKeepsTheFraction(t *testing.T) {
	step := started(t, loop.Config{Rate: 100, MaxCatchUp: 50 * time.Millisecond})
	wantDue(t, step, 3005*time.Millisecond, loop.Due{Ticks: 5, Dropped: 295})
	wantFraction(t, step, 3005*time.Millisecond, 0.5)
	wantDue(t, step, 3010*time.Millisecond, loop.Due{Ticks: 1})
}

func TestLongestStallDoesNotOverflow(t *testing.T) {
	step := started(t, loop.Config{Rate: 100_000, MaxCatchUp: math.MaxInt64})
	step.SetSpeed(1_000_000, 1000)
	dropped := exactTicks(math.MaxInt64, 100_000, 1000, 1) - math.MaxInt32
	wantDue(t, step, math.MaxInt64, loop.Due{Ticks: math.MaxInt32, Dropped: dropped})
}

func TestClockSetBackCostsNoTime(t *testing.T) {
	step := started(t, loop.Config{})
	wantDue(t, step, -time.Hour, loop.Due{})
	wantDue(t, step, -time.Hour+100*time.Millisecond, loop.Due{Ticks: 6})
}

func TestFractionFollowsTimeBetweenAdvances(t *testing.T) {
	step := started(t, loop.Config{Rate: 10})
	wantFraction(t, step, 25*time.Millisecond, 0.25)
	wantFraction(t, step, 130*time.Millisecond, 1)
	wantDue(t, step, 150*time.Millisecond, loop.Due{Ticks: 1})
	step.SetSpeed(1, 100)
	wantFraction(t, step, 150*time.Millisecond, 0.5)
	wantFraction(t, step, 2650*time.Millisecond, 0.75)
	if num, den := step.Speed(); num != 1 || den != 100 {
		t.Errorf("Speed = %d/%d, want 1/100", num, den)
	}
}

func TestPauseIsNeverMadeUpFor(t *testing.T) {
	step := started(t, loop.Config{Rate: 10})
	wantDue(t, step, 50*time.Millisecond, loop.Due{})
	step.SetPaused(true)
	wantDue(t, step, time.Minute, loop.Due{})
	wantFraction(t, step, 2*time.Minute, 0.5)
	step.SetPaused(false)
	wantDue(t, step, time.Hour, loop.Due{})
	step.SetPaused(false) // games call this every frame
	wantDue(t, step, time.Hour+50*time.Millisecond, loop.Due{Ticks: 1})
}

func TestStepShowsExactlyOneMoreTick(t *testing.T) {
	step := started(t, loop.Config{Rate: 10})
	step.Step()
	step.Step()
	if !step.Paused() || step.UntilTick(epoch) != 0 {
		t.Errorf("after Step, Paused = %v and UntilTick = %v", step.Paused(), step.UntilTick(epoch))
	}
	wantDue(t, step, time.Second, loop.Due{Ticks: 2})
	wantDue(t, step, 2*time.Second, loop.Due{})
	wantFraction(t, step, 2*time.Second, 1)
	if got := step.UntilTick(epoch); got != 100*time.Millisecond {
		t.Errorf("UntilTick while paused = %v, want one tick", got)
	}

	// Fraction 0 of the next tick is the same picture.
	step.SetPaused(false)
	wantDue(t, step, 3*time.Second, loop.Due{Ticks: 1})
	wantFraction(t, step, 3*time.Second, 0)
}

func TestUntilTickIsExact(t *testing.T) {
	step := started(t, loop.Config{Rate: 120})
	step.SetSpeed(99, 100)
	var at time.Duration
	for range 1000 {
		at += step.UntilTick(epoch.Add(at))
		wantDue(t, step, at-1, loop.Due{})
		wantDue(t, step, at, loop.Due{Ticks: 1})
	}
}

func TestBadSettingsAreExplained(t *testing.T) {
	for config, field := range map[loop.Config]string{{Rate: -1}: "Rate", {Rate: 100_001}: "Rate", {MaxCatchUp: -1}: "MaxCatchUp"} {
		if _, err := loop.New(config); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("New(%+v) = %v, want an error about %s", config, err, field)
		}
	}
	for _, speed := range [][2]int{{0, 1}, {1, 0}, {-1, -1}, {1001, 1}, {1, 1_000_001}} {
		wantPanic(t, "cannot run at speed", func() { started(t, loop.Config{}).SetSpeed(speed[0], speed[1]) })
	}
	wantPanic(t, "loop.New", func() { new(loop.Timestep).Advance(epoch) })
	wantPanic(t, "loop.NewInterpolator", func() { new(loop.Interpolator[int, int]).Begin() })
	wantPanic(t, "nil blend", func() { loop.NewInterpolator[int, int](nil) })
}
