package host

import (
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

const (
	// rerunBelow is the length of match that is quicker to run again than to fetch.
	rerunBelow = 2 * time.Second
	// rerunSpeed is a guess at how many times faster than real time a match can be run again.
	// A delayed spectator does that if it should be quicker than waiting until it may see a snapshot.
	rerunSpeed = 20
	// maxDonors is how many may fail a member before it runs the match again.
	maxDonors = 3
)

// snapshots gives a state to each member that has none.
type snapshots struct {
	rate tickRate
	feed *feed
	// shared is the one snapshot that the host holds, or waits for. All who need a state meanwhile get that one.
	shared *transferRequest
	// aging is a snapshot that delayed spectators wait for, until they may see its tick.
	aging *transferRequest
}

// loadState is where a member's state came from.
type loadState struct {
	epoch        int
	loaded       bool // it has a state that is not known to be wrong, or is about to
	loadedTick   int64
	vouched      int64   // the last tick whose agreed checksum it was given to compare
	donor        *member // of its last snapshot
	failedDonors map[*member]bool
	reloads      int // after desyncs
}

func (s *snapshots) serve(members []*member, agreed protocol.SumReader, t *transfers, now time.Duration) {
	needed, awaited := false, false
	for _, m := range members {
		if !m.loaded && m.active() && m.conn != nil {
			s.serveOne(m, members, agreed, t, now)
			waits := !m.loaded && s.aging != nil && s.feed.delays(m)
			awaited = awaited || waits
			needed = needed || !waits && !m.loaded && s.shared != nil && !m.failedDonors[s.shared.from]
		}
		needed = needed || m.outgoing.Holds(protocol.Snapshot)
	}
	if !needed {
		s.drop(t)
	}
	if !awaited {
		s.aging = nil
	}
}

func (s *snapshots) serveOne(m *member, members []*member, agreed protocol.SumReader, t *transfers, now time.Duration) {
	tick, delayed := agreed.Len()-1, s.feed.delays(m)
	known := tick
	if delayed {
		known = min(tick, s.feed.visible.Tick)
	}
	short := float64(known) < s.rate.ticksIn(rerunBelow)
	switch r := s.shared; {
	case known <= 0 || short && m.reloads == 0:
		m.loadStart(agreed, 0)
	case m.hello.Rerun || len(m.failedDonors) >= maxDonors || delayed && known < rerunSpeed*s.feed.delay:
		m.loadStart(agreed, known)
	case delayed && s.aging != nil:
		if m.failedDonors[s.aging.from] {
			m.loadStart(agreed, known)
		} else if s.aging.tick <= known {
			m.loadSnapshot(s.aging, agreed)
		}
	case r == nil:
		if donor := chooseDonor(m, members, tick); donor != nil {
			s.shared = t.request(donor, protocol.Snapshot, tick, now)
		} else {
			m.loadStart(agreed, known)
		}
	case !r.settled(now) || m.failedDonors[r.from]:
	case len(r.result) == 0:
		m.excludeDonor(r.from)
	case delayed:
		s.aging = r
	case m.desync == nil || !m.desync.Yours || r.tick >= m.desync.Tick: // an older state would only meet the same fault
		m.loadSnapshot(r, agreed)
	default:
		s.drop(t)
	}
}

func (s *snapshots) drop(t *transfers) {
	t.release(s.shared)
	s.shared = nil
}

// chooseDonor returns the member that has the state of a verified tick and was heard from last, or nil.
func chooseDonor(m *member, members []*member, tick int64) (donor *member) {
	for _, d := range members {
		able := d.loaded && d.active() && d.conn != nil && d.checked >= tick && d.loadedTick < tick && !m.failedDonors[d]
		if able && (donor == nil || d.heard > donor.heard) {
			donor = d
		}
	}
	return donor
}

// loadStart has a member run the match from tick 0. It gets the agreed checksums up to a tick, unless that is 0, so that it
// need not keep each state until the host has answered.
func (m *member) loadStart(agreed protocol.SumReader, vouched int64) {
	if m.revision() == 0 {
		vouched = 0
	}
	m.epoch++
	m.loaded, m.loadedTick, m.vouched, m.donor = true, 0, vouched, nil
	m.checked, m.toldVerified = -1, -1
	m.send(&protocol.Load{Epoch: m.epoch, Vouched: vouched > 0})
	if vouched > 0 {
		m.outgoing.AddSums(m.epoch, agreed, vouched+1)
	}
}

func (m *member) loadSnapshot(r *transferRequest, agreed protocol.SumReader) {
	m.epoch++
	m.loaded, m.loadedTick, m.vouched, m.donor = true, r.tick, 0, r.from
	m.checked, m.toldVerified = r.tick, r.tick
	m.send(&protocol.Load{Epoch: m.epoch, Tick: r.tick, Checksum: agreed.At(r.tick)})
	if m.hello.Records {
		m.outgoing.AddSums(m.epoch, agreed, r.tick+1)
	}
	m.outgoing.Add(protocol.Snapshot, m.epoch, r.result)
}

// unload forgets a member's state, so that it is given another.
func (m *member) unload() {
	m.loaded, m.checked, m.sums = false, -1, m.sums[:0]
	m.outgoing.Cancel(protocol.Snapshot)
	m.outgoing.Cancel(protocol.AgreedSums)
}

// rejectSnapshot drops a snapshot that the member could not use. Its next comes from another donor.
func (m *member) rejectSnapshot(epoch int) {
	if m.loaded && epoch == m.epoch && m.donor != nil {
		m.excludeDonor(m.donor)
		m.unload()
	}
}

func (l *loadState) excludeDonor(donor *member) {
	if l.failedDonors == nil {
		l.failedDonors = map[*member]bool{}
	}
	l.failedDonors[donor] = true
}
