package party

import (
	"slices"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

// lease is a host's right to confirm ticks. It has that while a majority of the voters have lately answered its beats,
// since none of them can have voted for another host.
type lease struct {
	term           int64 // at which it lets members enter
	promiseVersion int64 // the first roster with the present Promise

	lapsed   bool
	lapsedAt time.Duration
	// consenting will never vote for another host: they have left, or have named this one their successor.
	consenting []int
	// changeVersion is the first roster with the present voters. Once a majority has it, the former voters have no more say.
	changeVersion int64
	// outranked is set when a later host may exist, and this one has no lease to disprove that with.
	outranked bool
}

func (l *lease) consent(id int) { l.consenting = append(l.consenting, id) }

func (s *Server) elects() bool { return s.roster.Host != 0 && s.roster.Settings.Policy.HostMigration }

func (s *Server) backedBy(backs func(*member) bool) bool {
	return s.roster.Quorum(func(id int) bool {
		m := s.members[id]
		return id == s.roster.Host || slices.Contains(s.lease.consenting, id) || m != nil && backs(m)
	})
}

func (s *Server) hasLease() bool {
	return !s.elects() || s.backedBy(func(m *member) bool { return m.leaseUntil > s.real })
}

// outrank reports whether this host's term is as late as a caller has promised. If it is not, the host asks its members to
// promise a later one still, and has that once a majority has. Until then they might yet elect the candidate that the caller voted for.
func (s *Server) outrank(term int64) bool {
	l, r := &s.lease, &s.roster
	switch {
	case term <= l.term:
	case !s.elects():
		l.term = term
	case !s.hasLease():
		l.outranked = true
	case term > r.Promise:
		r.Promise, l.promiseVersion, s.changed = nextTerm(term, r.Host), r.Version+1, true
	}
	return term <= l.term
}

func (s *Server) keepLease() {
	l, r := &s.lease, &s.roster
	if !s.elects() {
		l.consenting = nil
		return
	}
	if l.lapsed = !s.hasLease(); !l.lapsed {
		l.lapsedAt = s.now
	}
	if r.Promise > l.term && s.backedBy(func(m *member) bool { return m.version >= l.promiseVersion }) {
		l.term = r.Promise
	}
	voters := protocol.Electorate{Chair: r.Host}
	for _, m := range s.ordered {
		// A new host keeps the voters whose first answers are still on their way.
		stays := m.conn != nil && s.now-m.heard < leaseLength && slices.Contains(r.Voters.Members, m.id)
		// Spectators have no vote, so that they cannot stop a match by leaving it.
		if m.id == r.Host || r.Find(m.id).Slots != 0 && (m.leaseUntil > s.real || stays) {
			voters.Members = append(voters.Members, m.id)
		}
	}
	switch changing := len(r.Former.Members) > 0; {
	case l.lapsed && s.now-l.lapsedAt > patienceOf(&r.Settings.Policy):
		r.Voters, r.Former, r.Forked, s.changed = voters, protocol.Electorate{}, true, true
	case changing && s.backedBy(func(m *member) bool { return m.version >= l.changeVersion }):
		r.Former, s.changed = protocol.Electorate{}, true
		l.consenting = slices.DeleteFunc(l.consenting, func(id int) bool { return !slices.Contains(r.Voters.Members, id) })
	case !changing && !l.lapsed && (voters.Chair != r.Voters.Chair || !slices.Equal(voters.Members, r.Voters.Members)):
		r.Voters, r.Former, l.changeVersion, s.changed = voters, r.Voters, r.Version+1, true
	}
}
