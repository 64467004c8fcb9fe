package host

import (
	"math"
	"time"

	"github.com/lockstep/lockstep"
)

// governor slows the match's clock to what its slowest player can do. Otherwise the others would run into that player's
// missing inputs, stop, and sprint.
//
// It is a PI controller. Its error is how late the latest player's inputs come at their best, over the last half second, so
// that lost packets and single hitches count for nothing.
type governor struct {
	rate tickRate
	most float64 // slowdown

	slowdown float64 // 0 is full speed, and 1 would be none
	integral float64
	turnAt   time.Duration

	slow    lockstep.Slots
	slowFor time.Duration // negative for the time at full speed
}

// lateness is the least by which a member's inputs came late, in ticks, in this period and in the one before.
type lateness struct {
	least [2]float64
	seen  [2]bool
}

const (
	latenessPeriod = 250 * time.Millisecond
	// The gains are for each second of lateness. With a loop of under a second, from clock to inputs and back, they do not ring.
	proportionalGain = 1.2
	integralGain     = 0.9 // in a second
	// A match with a deadline has chosen not to wait for anybody, so it gives way only as far as is hardly seen.
	maxSlowdown, maxSlowdownWithDeadline = 0.85, 0.2
	// Players are told who is slow after slowNotice of more than noticeable, and that nobody is after twice that of less.
	noticeable = 0.02
	slowNotice = time.Second
)

func newGovernor(rate tickRate, hasDeadline bool) governor {
	if hasDeadline {
		return governor{rate: rate, most: maxSlowdownWithDeadline}
	}
	return governor{rate: rate, most: maxSlowdown}
}

func (l *lateness) note(ticks float64) {
	if !l.seen[0] || ticks < l.least[0] {
		l.least[0], l.seen[0] = ticks, true
	}
}

// steady returns the lateness that has lasted, or false for a member whose inputs have not been coming.
func (l *lateness) steady() (ticks float64, ok bool) {
	if l.seen[0] {
		return min(l.least[0], l.least[1]), l.seen[1]
	}
	return l.least[1], l.seen[1]
}

func (g *governor) update(members []*member, now, elapsed time.Duration) {
	worst, who := math.Inf(-1), lockstep.Slots(0)
	for _, m := range members {
		if now >= g.turnAt {
			l := &m.lateness
			l.least[1], l.seen = l.least[0], [2]bool{false, l.seen[0]}
		}
		if ticks, ok := m.lateness.steady(); ok && ticks > worst {
			worst, who = ticks, m.slots
		}
	}
	if now >= g.turnAt {
		g.turnAt = now + latenessPeriod
	}
	if who == 0 {
		return
	}
	// An input that is one tick late is still there before the tick is over.
	late, dt := (worst-1)/float64(g.rate), elapsed.Seconds()
	g.integral = min(max(0, g.integral+integralGain*late*dt), g.most)
	goal := min(max(0, g.integral+proportionalGain*late), g.most)
	g.slowdown += (goal - g.slowdown) * min(1, 8*dt)
	g.blame(who, late >= 0, elapsed)
}

func (g *governor) blame(latest lockstep.Slots, isLate bool, elapsed time.Duration) {
	if g.slowdown > noticeable {
		g.slowFor = max(0, g.slowFor) + elapsed
	} else {
		g.slowFor = min(0, g.slowFor) - elapsed
	}
	if g.slowFor > slowNotice && isLate {
		g.slow, g.slowFor = latest, 0
	} else if g.slowFor < -2*slowNotice {
		g.slow = 0
	}
}
