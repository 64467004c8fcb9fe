package netplay

import (
	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

// revise gives a tick the best frame that is known, and reports whether that is another than it had.
// Ticks are revised in order, from the first that was not confirmed.
func (s *Session[S, I]) revise(tick int64) (changed bool) {
	c, m := s.client, s.at(tick)
	if tick <= c.Log.Last() {
		c.Log.Advance(&s.row)
		s.noteSeats()
		return m.copyRow(&s.row, &c.Start)
	}
	before := s.at(tick - 1)
	var known lockstep.Slots
	for slot := range before.present.All() {
		if c.Tracks[slot].Last >= tick {
			known |= 1 << slot
		}
	}
	// Whoever missed the last tick is most likely still away.
	changed = m.seat(before.present, 0, 0, before.Missed&^known)
	for slot, input := range before.Inputs {
		if known.Has(slot) {
			input = c.Tracks[slot].At(tick)
		} else if (m.present &^ m.Missed).Has(slot) {
			input = s.inputs.guess(input)
		}
		changed = m.give(slot, input) || changed
	}
	return changed
}

func (s *Session[S, I]) noteSeats() {
	row := &s.row
	if row.Tick <= s.seatsNoted {
		return
	}
	if s.seatsNoted = row.Tick; row.Left != 0 {
		s.emit(Left{row.Tick, row.Left})
	}
	if row.Joined != 0 {
		s.emit(Joined{row.Tick, row.Joined})
	}
	if row.Missed&s.Slots()&^s.client.Presence.Bots != 0 {
		s.noteMiss(row.Tick)
	}
}

const luckWeight = 1.0 / 64

// reconcile brings the predicted ticks into line with what has arrived.
func (s *Session[S, I]) reconcile() error {
	head, settled := s.head(), s.row.Tick
	wrong := head + 1
	for tick := settled + 1; tick <= head; tick++ {
		if s.revise(tick) {
			wrong = min(wrong, tick)
		}
	}
	for tick := settled + 1; tick <= s.row.Tick && tick < wrong; tick++ {
		s.report(tick)
		s.luck += (1 - s.luck) * luckWeight
	}
	for range head + 1 - wrong {
		s.luck -= s.luck * luckWeight
	}
	s.restore(wrong - 1)
	if wrong > head {
		return nil
	}
	return s.rerun(head)
}

// extend runs the tick after the head.
func (s *Session[S, I]) extend() error {
	s.push()
	s.revise(s.head())
	s.noteNetwork(s.head(), func(n *replay.Network) { n.Ping = s.client.Pace.Ping })
	return s.run(s.head())
}

func (s *Session[S, I]) run(tick int64) error {
	m := s.at(tick)
	s.budget.steps++
	s.inputs.decode(m.Inputs)
	if err := s.sim.StepFrame(lockstep.Frame[I]{Inputs: s.inputs.values, Joined: m.Joined, Left: m.Left, Missed: m.Missed, Profiles: m.Profiles}); err != nil {
		s.halted = true
		return err
	}
	// A predicted tick's checksum is wasted if the tick is run again. If it is not, going back for it costs two restores.
	confirmed := tick <= s.row.Tick
	s.save(confirmed || s.luck > 0.5)
	if confirmed {
		s.report(tick)
	}
	s.showTick()
	return nil
}

// report sends the checksum of a confirmed tick. It may leave the Sim there.
func (s *Session[S, I]) report(tick int64) {
	m := s.at(tick)
	if !m.hashed {
		s.restore(tick)
		m.checksum, m.hashed = s.sim.Checksum(), true
	}
	s.client.Report(m.checksum)
}
