package party

import (
	"slices"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

// lease is a host's right to confirm ticks. It has that while a majority of the voters have lately answered its beats,
// since none of them can have voted for another host.
type lease struct {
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

func (s *Server) elects() bool { return s.roster.Host != 0 && s.roster.Settings.Policy.Migrate }

func (s *Server) backedBy(backs func(*member) bool) bool {
	return s.roster.Quorum(func(id int) bool {
		m := s.members[id]
		return id == s.roster.Host || slices.Contains(s.lease.consenting, id) || m != nil && backs(m)
	})
}

func (s *Server) hasLease() bool {
	return !s.elects() || s.backedBy(func(m *member) bool { return m.leaseUntil > s.real })
}

// outrank makes this host's term as late as a caller demands, and reports false if it has no right to.
func (s *Server) outrank(term int64) bool {
	switch {
	case term <= s.roster.Term:
	case s.hasLease():
		s.roster.Term, s.changed = nextTerm(term, s.roster.Host), true
	default:
		s.lease.outranked = true
		return false
	}
	return true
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
	voters := protocol.Electorate{Chair: r.Host}
	for _, m := range s.ordered {
		// A new host keeps the voters whose first answers are still on their way.
		stays := m.conn != nil && s.now-m.heard < leaseLength && slices.Contains(r.Voters.Members, m.id)
		if m.id == r.Host || m.leaseUntil > s.real || stays {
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
