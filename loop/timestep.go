// Package loop turns uneven frames into even ticks, and draws smoothly between them.
//
// A [Timestep] says how many ticks each frame owes. An [Interpolator] blends the last two ticks, object by object.
// Neither reads the clock or sleeps, so both fit inside any main loop. They belong to the presentation:
// keep them out of the game's state.
package loop

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"time"
)

// These limits keep the tick count of the longest time.Duration inside 63 bits.
const (
	maxRate      = 100_000
	maxSpeedup   = 1000
	maxSpeedTerm = 1_000_000
)

// Config describes a [Timestep]. Its zero values are good defaults.
type Config struct {
	// Rate is the number of ticks a second, up to 100,000. 0 means 60.
	Rate int
	// MaxCatchUp is the most real time that one frame makes up for. 0 means a quarter of a second.
	// Without a cap, a machine that fell behind would owe more with every frame.
	MaxCatchUp time.Duration
}

// Due is what one call to [Timestep.Advance] owes.
type Due struct {
	Ticks   int   // to run now
	Dropped int64 // given up because of Config.MaxCatchUp; the game is that much later, and skips nothing
}

// Timestep counts the ticks that real time has made due. Make one with [New].
// It is not safe for concurrent use.
type Timestep struct {
	rate       uint64
	maxCatchUp time.Duration
	num, den   uint64 // the speed

	// phase is the progress towards the next tick. A nanosecond adds rate*num and a tick costs 1e9*den,
	// so nothing is ever rounded. Counting in nanoseconds would drift: 1/120 s is not a whole number of them.
	phase uint64

	last    time.Time
	started bool // whether last is set
	paused  bool
	steps   int // single steps not yet handed out
}

// New returns a Timestep that runs at normal speed. Its time starts at the first call to Advance.
func New(config Config) (*Timestep, error) {
	if config.Rate < 0 || config.Rate > maxRate {
		return nil, fmt.Errorf("loop: Rate is %d; use 1 to %d ticks a second, or 0 for 60", config.Rate, maxRate)
	}
	if config.MaxCatchUp < 0 {
		return nil, fmt.Errorf("loop: MaxCatchUp is %v; use a positive duration, or 0 for 250ms", config.MaxCatchUp)
	}
	return &Timestep{
		rate:       uint64(cmp.Or(config.Rate, 60)),
		maxCatchUp: cmp.Or(config.MaxCatchUp, time.Second/4),
		num:        1,
		den:        1,
	}, nil
}

// Advance moves the time to now and returns the ticks that fell due. Call it once a frame.
// If the clock was set back, no time passes and counting goes on from now.
func (t *Timestep) Advance(now time.Time) Due {
	if t.rate == 0 {
		panic("loop: this Timestep is a zero value; make it with loop.New")
	}
	owed := Due{Ticks: t.steps}
	t.steps = 0
	if t.paused {
		return owed
	}
	var due uint64
	due, t.phase = t.ticksAfter(t.elapsed(now), t.phase)
	t.last, t.started = now, true

	// Rounded up, so that a frame no longer than maxCatchUp never drops a tick.
	limit, _ := t.ticksAfter(t.maxCatchUp, t.tickCost()-1)
	run := min(due, limit, uint64(math.MaxInt32-owed.Ticks))
	owed.Ticks += int(run)
	owed.Dropped = int64(due - run)
	return owed
}

// Fraction returns where to draw at time now: 0 is the tick before the newest, and 1 is the newest.
// It changes nothing. It stays at 1 once another tick is due, so it can be called any number of times
// between two calls to Advance.
func (t *Timestep) Fraction(now time.Time) float64 {
	due, phase := t.ticksAfter(t.elapsed(now), t.phase)
	if due > 0 {
		return 1
	}
	return float64(phase) / float64(t.tickCost())
}

// UntilTick returns how long after now Advance will next have a tick, for a loop with no display to wait on.
// While paused it returns the length of a tick at normal speed, so that such a loop goes on polling.
func (t *Timestep) UntilTick(now time.Time) time.Duration {
	if t.steps > 0 {
		return 0
	}
	if t.paused {
		return time.Second / time.Duration(t.rate)
	}
	due, phase := t.ticksAfter(t.elapsed(now), t.phase)
	if due > 0 {
		return 0
	}
	gain := t.rate * t.num
	return time.Duration((t.tickCost() - phase + gain - 1) / gain)
}

// SetSpeed makes num seconds of game pass in den real seconds: 1, 100 is slow motion, 4, 1 is fast forward,
// and 101, 100 gains on a peer. It counts from the last call to Advance, and keeps the fraction.
// It panics unless both are from 1 to 1,000,000 and the speed is at most 1000.
func (t *Timestep) SetSpeed(num, den int) {
	if min(num, den) < 1 || max(num, den) > maxSpeedTerm || num > maxSpeedup*den {
		panic(fmt.Sprintf("loop: cannot run at speed %d/%d; use terms from 1 to %d and a speed of at most %d, or SetPaused to stop",
			num, den, maxSpeedTerm, maxSpeedup))
	}
	hi, lo := bits.Mul64(t.phase, uint64(den))
	t.phase, _ = bits.Div64(hi, lo, t.den)
	t.num, t.den = uint64(num), uint64(den)
}

// Speed returns what SetSpeed was last given, or 1, 1.
func (t *Timestep) Speed() (num, den int) { return int(t.num), int(t.den) }

// SetPaused stops or restarts time. A pause begins at the last call to Advance and ends at the first one after
// SetPaused(false), so none of it is made up for, whether or not Advance was called in between.
func (t *Timestep) SetPaused(paused bool) {
	t.paused = paused
	if paused {
		t.started = false
	}
}

// Paused reports whether time is stopped.
func (t *Timestep) Paused() bool { return t.paused }

// Step pauses, and makes the next Advance return one more tick. The fraction becomes 1,
// so that the picture is exactly the state that a debugger shows.
func (t *Timestep) Step() {
	t.SetPaused(true)
	t.steps++
	t.phase = t.tickCost()
}

func (t *Timestep) tickCost() uint64 { return uint64(time.Second) * t.den }

func (t *Timestep) elapsed(now time.Time) time.Duration {
	if !t.started {
		return 0
	}
	return max(now.Sub(t.last), 0)
}

// ticksAfter adds d to phase and splits the sum into whole ticks and the rest.
// It works in 128 bits, because a long stall at a fine speed overflows 64.
func (t *Timestep) ticksAfter(d time.Duration, phase uint64) (ticks, rest uint64) {
	hi, lo := bits.Mul64(uint64(d), t.rate*t.num)
	lo, carry := bits.Add64(lo, phase, 0)
	return bits.Div64(hi+carry, lo, t.tickCost())
}
