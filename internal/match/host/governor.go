package host

import (
	"math"
	"time"

	"github.com/lockstep/lockstep"
)

// governor slows the match's clock to what its slowest player can do. Otherwise the others would run into that player's
// missing inputs, stop, and sprint. It is a PI controller, whose error is how late the latest player's inputs usually come.
type governor struct {
	rate tickRate
	most float64

	slowdown float64 // 0 is full speed, and 1 would be none
	integral float64

	slow    lockstep.Slots
	slowFor time.Duration // negative for the time at full speed
}

const (
	// The gains are for each second of lateness. With a loop of under a second, from clock to inputs and back, they do not ring.
	proportionalGain = 1.2
	integralGain     = 0.9 // in a second
	// Inputs can be early by only a tick or two, so the way back needs more gain.
	recoveryGain = 2 * integralGain

	maxSlowdown = 0.85
	// mildSlowdown is hardly seen. It is the most for a player whom the match need not wait for.
	mildSlowdown = 0.2
	// Players are told who is slow after slowNotice of more than noticeable, and that nobody is after twice that of far less.
	noticeable = 0.03
	slowNotice = time.Second
)

func newGovernor(rate tickRate, hasDeadline bool) governor {
	if hasDeadline {
		return governor{rate: rate, most: mildSlowdown}
	}
	return governor{rate: rate, most: maxSlowdown}
}

func (g *governor) update(members []*member, confirmed int64, now, elapsed time.Duration) {
	worst, latest, straggling := math.Inf(-1), lockstep.Slots(0), lockstep.Slots(0)
	for _, m := range members {
		if m.slots == 0 || !m.active() || m.away {
			continue
		}
		seconds, ok := m.lateness.usual(now)
		if ok && seconds > worst {
			worst, latest = seconds, m.slots
		}
		if !ok && m.reported() > m.loadedTick && m.chase.needsHelp(m.reported(), confirmed, g.rate, now) {
			straggling |= m.slots
		}
	}
	if latest == 0 {
		return
	}
	gain, dt := integralGain, elapsed.Seconds()
	if worst < 0 {
		gain = recoveryGain
	}
	g.integral = min(max(0, g.integral+gain*worst*dt), g.most)
	goal := min(max(0, g.integral+proportionalGain*worst), g.most)
	if straggling != 0 && goal < mildSlowdown {
		goal, latest, worst = mildSlowdown, straggling, 0
		g.integral = max(g.integral, mildSlowdown/2) // or it would fall behind again as soon as it is back
	}
	g.slowdown += (goal - g.slowdown) * min(1, 8*dt)
	g.blame(latest, worst >= 0, elapsed)
}

func (g *governor) blame(latest lockstep.Slots, isLate bool, elapsed time.Duration) {
	switch {
	case g.slowdown > noticeable:
		g.slowFor = max(0, g.slowFor) + elapsed
	case g.slowdown < noticeable/3:
		g.slowFor = min(0, g.slowFor) - elapsed
	}
	if g.slowFor > slowNotice && isLate {
		g.slow, g.slowFor = latest, 0
	} else if g.slowFor < -2*slowNotice {
		g.slow = 0
	}
}
