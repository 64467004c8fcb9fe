package netplay

import (
	"bytes"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

// load is a state to go on from, which waits until the log has reached its tick.
type load struct {
	protocol.Load
	snapshot []byte
	sums     protocol.Sums
}

func (s *Session[S, I]) setup() lockstep.Setup {
	setup := s.config.Setup
	start := &s.client.Start
	setup.Seed, setup.Vacant, setup.Profiles = start.Seed, start.Vacant, start.Profiles.Unpack()
	return setup
}

func (s *Session[S, I]) applyLoad() error {
	l, c := s.pending, s.client
	if l == nil || l.Tick > c.Log.Last() || !c.Current {
		return nil
	}
	s.pending = nil
	sim, row, ok, err := s.newSim(l)
	if err != nil {
		return err
	} else if !ok {
		c.Reject()
		return nil
	}
	if s.config.InstantReplay > 0 {
		if s.trail, err = s.newTrail(l); err != nil {
			return err
		}
	}
	if s.sim != nil {
		s.presented = s.head()
	} else if c.Log.Last() > int64(s.header.Setup.TickRate) { // a player who was there from the start can be a little behind
		s.presented, s.seatsNoted = c.Log.Last(), c.Log.Last()
	}
	s.timeline, s.halted = timeline[S, I]{sim: sim, states: sim.NewHistory(), first: l.Tick, row: row, verified: -1}, false
	if c.Welcome.Policy.Rollback == 0 {
		s.luck = 1 // a tick that is run ahead is certain
	}
	m := s.push()
	m.copyRow(&row, &c.Start)
	s.save(l.Tick == 0)
	if l.Tick == 0 {
		s.report(0)
	} else {
		m.checksum, s.verified = l.Checksum, l.Tick
		s.recordSkipped(l.sums.First(min(l.sums.Len(), l.Tick+1)))
	}
	s.emit(Started{l.Tick})
	return nil
}

// newSim makes the Sim of a load, and reports whether its snapshot was good. A new one, so that a bad snapshot leaves no trace.
func (s *Session[S, I]) newSim(l *load) (sim *lockstep.Sim[S, I], row protocol.Row, ok bool, err error) {
	if sim, err = lockstep.NewSim(s.game, s.setup()); err != nil {
		return nil, row, false, err
	}
	row = protocol.NewRow(s.config.Setup.Players, s.client.Start.Vacant)
	for row.Tick < l.Tick {
		s.client.Log.Advance(&row)
	}
	return sim, row, l.Tick == 0 || loads(sim, l, row.Present), nil
}

// loads puts a snapshot into a new Sim, and reports whether it is the agreed state of this match.
func loads[S, I any](sim *lockstep.Sim[S, I], l *load, present lockstep.Slots) (ok bool) {
	// The game's Loaded sees a stranger's state before its checksum can be taken.
	defer func() { ok = recover() == nil && ok }()
	want := sim.Setup()
	if sim.Unmarshal(l.snapshot) != nil {
		return false
	}
	got := sim.Setup()
	for slot := range want.Players {
		if !bytes.Equal(got.Profile(slot), want.Profile(slot)) {
			return false
		}
	}
	return sim.Tick() == l.Tick && sim.Present() == present && sim.Checksum() == l.Checksum &&
		got.Seed == want.Seed && got.Players == want.Players && got.Vacant == want.Vacant && bytes.Equal(got.Level, want.Level)
}
