package netplay

import (
	"fmt"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/replay"
)

// reading is where this machine stands in giving its inputs.
type reading struct {
	away      bool
	returning bool // it was away at the last Update
	// resumeAt is the first tick whose input is read after a gap. Earlier ones are sent as zero: they would come
	// too late, and a command that was taken from its queue would be lost.
	resumeAt int64
	// excusedUntil is the last tick whose miss needs no event.
	excusedUntil int64
}

// reach returns the last tick that may be run now.
func (s *Session[S, I]) reach() int64 {
	c := s.client
	reach := c.Log.Last()
	if c.Current && c.Welcome.Slots != 0 {
		reach = max(reach+int64(c.Pace.Window()), min(c.Certain, c.LastInput()))
	}
	return min(reach, s.verified+protocol.Unverified(s.header.Setup.TickRate)+int64(c.Welcome.Policy.Rollback))
}

// advance runs the ticks that are due, reading inputs just ahead of them.
func (s *Session[S, I]) advance(input func(int) I) error {
	c := s.client
	c.Pace.Depth = int(s.budget.depth)
	due, fraction := c.Pace.Due(c.Log.Last())
	if length := c.Welcome.Policy.Ticks; length > 0 {
		due = min(due, length)
	}
	if last, paused := s.lastBeforePause(); paused {
		due = min(due, last)
	}
	delay := int64(c.Pace.Delay)
	if !s.away && (s.returning || c.Log.Last() > c.LastInput()) {
		if s.returning {
			s.excusedUntil = due + delay
		}
		s.returning, s.resumeAt = false, due+delay
	}
	for ran := 0; s.head() < due && s.hasTime(ran); ran++ {
		next := s.head() + 1
		if err := s.readInputs(next+delay, input); err != nil {
			return err
		}
		if next > s.reach() {
			if next != s.stalledAt && next > c.Log.Last() && c.Current {
				s.stalledAt, s.stats.Stalls = next, s.stats.Stalls+1
				s.noteNetwork(next, func(n *replay.Network) { n.Stalled = true })
			}
			break
		}
		if err := s.extend(); err != nil {
			return err
		}
		s.verify(c.Matched())
		s.playBots()
	}
	if s.alpha = 1; s.head() == due && (!c.Pause.On || due < c.Pause.Tick) {
		s.alpha = fraction
	}
	// Inputs keep to the clock for a while when the picture does not, so that one machine's trouble stays its own.
	lead := max(0, min(due-s.head(), int64(s.header.Setup.TickRate/5), protocol.MaxDelay/4))
	if c.Pace.Exact() {
		lead = 0
	}
	c.Lag = int(max(0, min(lead, s.reach()-s.head())))
	last := s.head() + lead + delay
	// Others with a longer delay confirm ticks before this machine is due to read for them. The host waits once it has an input.
	if unseated := c.Log.Tail.Present&^c.Presence.Bots&c.Welcome.Slots == 0; unseated && s.head() >= due {
		last = max(last, c.Log.Last()+1)
	}
	return s.readInputs(last, input)
}

// hasTime reports whether this Update may run another new tick. It always runs one, whatever a rollback has cost.
func (s *Session[S, I]) hasTime(ran int) bool {
	if s.config.CatchUp > 0 {
		return ran < s.config.CatchUp
	}
	return ran == 0 || !s.budget.spent()
}

// verify notes that the ticks up to one have the agreed checksums, and drops the states before it.
func (s *Session[S, I]) verify(tick int64) {
	if tick = min(tick, s.row.Tick); tick > s.verified {
		s.verified = tick
		s.recordUpTo(tick)
		s.forgetBefore(tick)
	}
}

// readInputs takes the local inputs up to a tick, passing over ticks that have been confirmed without them.
func (s *Session[S, I]) readInputs(last int64, input func(int) I) error {
	c := s.client
	if !c.Current || c.Welcome.Slots == 0 || s.withholdsInputs() || s.away && c.Welcome.Revision > 0 {
		return nil
	}
	last = min(last, c.Log.Last()+protocol.Horizon-1)
	if length := c.Welcome.Policy.Ticks; length > 0 {
		last = min(last, length)
	}
	for tick := max(c.LastInput(), c.Log.Last()) + 1; tick <= last; tick++ {
		for slot := range c.Welcome.Slots.All() {
			var value I
			if input != nil && !s.away && tick >= s.resumeAt {
				value = input(slot)
			}
			data, err := s.inputs.encode(value)
			if err != nil {
				s.emit(Problem{fmt.Errorf("netplay: the input of slot %d for tick %d was sent as zero: %w", slot, tick, err)})
			}
			c.Tracks[slot].Set(tick, data)
		}
		if err := s.inputs.portable(); err != nil {
			return err
		}
		c.Submit(tick)
	}
	return nil
}

func (s *Session[S, I]) noteMiss(tick int64) {
	s.stats.Missed++
	s.noteNetwork(tick, func(n *replay.Network) { n.Missed = true })
	if tick > s.excusedUntil {
		s.excusedUntil = tick + int64(s.header.Setup.TickRate)
		s.emit(Missed{tick})
	}
}
