package host

import (
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

const (
	// rerunBelow is the length of match that is quicker to run again than to fetch.
	rerunBelow = 2 * time.Second
	// maxDonors is how many may fail a member before it runs the match again.
	maxDonors = 3
)

// snapshots gives a state to each member that has none.
type snapshots struct {
	rate tickRate
	// shared is the one snapshot that the host holds, or waits for. All who need a state meanwhile get that one.
	shared *transferRequest
}

// loadState is where a member's state came from.
type loadState struct {
	epoch        int
	loaded       bool // it has a state that is not known to be wrong, or is about to
	loadedTick   int64
	donor        *member // of its last snapshot
	failedDonors map[*member]bool
	reloads      int // after desyncs
}

func (s *snapshots) serve(members []*member, agreed protocol.Sums, t *transfers, now time.Duration) {
	needed := false
	for _, m := range members {
		if !m.loaded && m.active() && m.conn != nil {
			s.serveOne(m, members, agreed, t, now)
			needed = needed || !m.loaded && s.shared != nil && !m.failedDonors[s.shared.from]
		}
		needed = needed || m.outgoing.Holds(protocol.Snapshot)
	}
	if !needed {
		s.drop(t)
	}
}

func (s *snapshots) serveOne(m *member, members []*member, agreed protocol.Sums, t *transfers, now time.Duration) {
	tick := agreed.Len() - 1
	short := m.reloads == 0 && float64(tick) < s.rate.ticksIn(rerunBelow)
	if tick <= 0 || short || m.hello.Rerun || len(m.failedDonors) >= maxDonors {
		m.loadStart()
		return
	}
	switch r := s.shared; {
	case r == nil:
		if donor := chooseDonor(m, members, tick); donor != nil {
			s.shared = t.request(donor, protocol.Snapshot, tick, now)
		} else {
			m.loadStart()
		}
	case !r.settled(now) || m.failedDonors[r.from]:
	case len(r.result) == 0:
		m.excludeDonor(r.from)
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

// loadStart has a member run the match from tick 0.
func (m *member) loadStart() {
	m.epoch++
	m.loaded, m.loadedTick, m.donor = true, 0, nil
	m.checked, m.toldVerified = -1, -1
	m.send(&protocol.Load{Epoch: m.epoch})
}

func (m *member) loadSnapshot(r *transferRequest, agreed protocol.Sums) {
	m.epoch++
	m.loaded, m.loadedTick, m.donor = true, r.tick, r.from
	m.checked, m.toldVerified = r.tick, r.tick
	m.send(&protocol.Load{Epoch: m.epoch, Tick: r.tick, Checksum: agreed.At(r.tick)})
	if m.hello.Records {
		m.outgoing.Add(protocol.AgreedSums, m.epoch, agreed.First(r.tick+1))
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
