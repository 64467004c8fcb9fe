package host

import (
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

const (
	// clockSlack is how far the clock runs on while no tick is confirmed.
	clockSlack = 500 * time.Millisecond
	// startGrace is how long a match with a deadline waits for everybody's tick 0.
	startGrace = 5 * time.Second
)

// clock is the match's time, in ticks. Every player steers to it, so none runs ahead and takes all the rollbacks.
type clock struct {
	rate     tickRate
	rollback int
	deadline time.Duration // 0 for none

	ticks     float64
	first     float64 // where this host took the match up
	slowdown  float64 // the share of the time that does not count
	startedAt time.Duration
	running   bool
	held      bool // the match is stuck, and will go on from here and not from where the wall clock has got to
}

// begin notes the start of the match. The clock runs once tick 0 is verified.
func (c *clock) begin(now time.Duration) { c.startedAt = now }

func (c *clock) advance(now, elapsed time.Duration, confirmed, verified int64) {
	if !c.running {
		c.running = verified >= 0 || c.deadline > 0 && now-c.startedAt > startGrace
		return
	}
	if elapsed > protocol.MaxStep && c.deadline > 0 { // the host's own pause must make nobody late
		elapsed = 2 * c.rate.period()
	}
	if !c.held {
		c.ticks += c.rate.ticksIn(min(elapsed, protocol.MaxStep)) * (1 - float64(c.slowdownSteps())/protocol.SpeedSteps)
	}
	if resume := c.restingPoint(confirmed); c.ticks > resume+c.rate.ticksIn(clockSlack+c.deadline) {
		c.ticks, c.held = resume, true
	}
}

// restingPoint is two ticks on, so that even a player with no input delay has a reason to send the next input.
func (c *clock) restingPoint(confirmed int64) float64 { return float64(confirmed) + c.allowance() + 2 }

// takeUp holds the clock where another host left the match.
func (c *clock) takeUp(confirmed int64, running bool) {
	if running {
		c.ticks, c.first, c.running, c.held = c.restingPoint(confirmed), c.restingPoint(confirmed), true, true
	}
}

// resume lets a held clock go on.
func (c *clock) resume() { c.held = false }

func (c *clock) stopped() bool { return !c.running || c.held }

// steps returns the time as it is sent to the players.
func (c *clock) steps() int64 { return int64(c.ticks * protocol.ClockSteps) }

func (c *clock) slowdownSteps() int { return int(c.slowdown * protocol.SpeedSteps) }

// allowance is by how many ticks an input may trail the clock and stall nobody.
// The other half of the rollback window is for the way back.
func (c *clock) allowance() float64 { return float64(c.rollback) / 2 }

// mayConfirm keeps players from running the match faster than its clock.
func (c *clock) mayConfirm(tick int64) bool {
	return c.running && float64(tick-1) < c.ticks+protocol.MaxDelay
}

// lateness returns by how many ticks an input that came now would stall somebody.
func (c *clock) lateness(tick int64) float64 { return c.ticks - c.allowance() - float64(tick) }

// pastDeadline reports whether it is too late for an input.
func (c *clock) pastDeadline(tick int64) bool {
	return c.deadline != 0 && c.lateness(tick) >= c.rate.ticksIn(c.deadline)
}

// waitsForJoiner reports whether a tick still waits for a newcomer's input.
// That wait is what lets one with a longer way to the host get in at all.
func (c *clock) waitsForJoiner(tick int64) bool {
	return !c.held && c.ticks < float64(tick)+c.allowance()+c.rate.ticksIn(clockSlack/4)
}

// starting reports whether the deadline does not count yet, since the players are still measuring their links.
func (c *clock) starting() bool { return c.ticks < c.first+c.rate.ticksIn(clockSlack) }
