package host

import (
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/replay"
)

// clock is the match's time, in ticks. Every player steers to it, so none runs ahead and takes all the rollbacks.
type clock struct {
	ticks     float64
	startedAt time.Duration
	running   bool
	held      bool // the match is stuck, and will go on from here and not from where the wall clock has got to
}

const (
	// clockSlack is how far the clock runs on while no tick is confirmed.
	clockSlack = 500 * time.Millisecond
	// startGrace is how long a match with a deadline waits for everybody's tick 0.
	startGrace = 5 * time.Second
)

// allowance is by how many ticks an input may trail the clock and stall nobody.
// The other half of the rollback window is for the way back.
func (h *Host) allowance() float64 { return float64(h.config.Policy.Rollback) / 2 }

func (h *Host) advanceClock(elapsed time.Duration) {
	c := &h.clock
	if !c.running {
		c.running = h.verified() >= 0 || h.config.Policy.Deadline > 0 && h.now-c.startedAt > startGrace
		return
	}
	if !c.held {
		c.ticks += h.ticksIn(min(elapsed, protocol.MaxStep))
	}
	// Two ticks on, so that even a player with no input delay has a reason to send the next input.
	if resume := float64(h.log.Last()) + h.allowance() + 2; c.ticks > resume+h.ticksIn(clockSlack+h.config.Policy.Deadline) {
		c.ticks, c.held = resume, true
	}
}

// over reports whether the last tick has been confirmed.
func (h *Host) over() bool {
	last := h.log.Last()
	return last > 0 && last == h.config.Policy.Ticks || last == replay.MaxTicks || h.log.Size() >= h.config.MaxLogSize
}

func (h *Host) confirm() {
	for h.clock.running && !h.over() && h.mayConfirm() && h.fillFrame() {
		h.log.Add(&h.frame)
		h.progressed, h.clock.held = h.now, false
		for _, m := range h.members {
			if m.slots&h.frame.Missed != 0 {
				m.lateUntil = h.log.Last() + int64(h.tickRate())
			}
			m.credit = min(m.credit+float64(m.hello.Seats)*protocol.MaxInputRate/float64(h.tickRate()), float64(m.hello.Seats)*inputBurst)
			m.slots &^= h.frame.Left
		}
	}
}

// mayConfirm keeps players from running the match faster than its clock, or far past their checksums.
func (h *Host) mayConfirm() bool {
	last := h.log.Last()
	return float64(last) < h.clock.ticks+protocol.MaxDelay && last-h.verified() < protocol.Unverified(h.tickRate())+2*protocol.Horizon
}

// fillFrame makes the next frame, and reports false if it has to wait.
func (h *Host) fillFrame() bool {
	f, tick := &h.frame, h.log.Last()+1
	f.Joined, f.Left, f.Missed = 0, 0, 0
	var given lockstep.Slots
	for _, m := range h.members {
		switch seated := h.seated(m); {
		case !seated && !h.readyToJoin(m):
		case h.lastInput(m) >= tick:
			if given |= m.slots; !seated {
				f.Joined |= m.slots
			}
		case !m.active():
			f.Left |= m.slots
		case !seated:
			// Waiting for a newcomer is what lets one with a longer way to the host get in at all.
			if h.clock.ticks < float64(tick)+h.allowance()+h.ticksIn(clockSlack/4) && !h.clock.held {
				return false
			}
		case h.clock.ticks >= h.due(m, tick):
			f.Missed |= m.slots
		default:
			return false
		}
	}
	for slot := range given.All() {
		f.Inputs[slot] = h.tracks[slot].At(tick)
	}
	// With no input at all, the fault is as likely the host's link as everybody else's.
	return given|f.Left != 0
}

// readyToJoin reports whether a newcomer has caught up: it sends inputs only then.
func (h *Host) readyToJoin(m *member) bool {
	recent := h.log.Last() - protocol.Unverified(h.tickRate())
	return m.slots != 0 && m.active() && m.loaded && m.inbox.Last > max(0, recent) && m.checked >= max(0, recent)
}

// due returns the time on the match's clock at which a member's input counts as missing.
func (h *Host) due(m *member, tick int64) float64 {
	switch onTime := float64(tick) + h.allowance(); {
	case h.config.Policy.Deadline == 0:
		return 2 * replay.MaxTicks
	case tick <= m.lateUntil: // or else a dead link would keep everybody a whole deadline behind
		return onTime
	default:
		return onTime + h.ticksIn(h.config.Policy.Deadline)
	}
}
