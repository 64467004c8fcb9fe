package party

import (
	"cmp"
	"slices"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

// maxBanned is how many kicked members are remembered. It only keeps one from coming straight back by dialling again.
const maxBanned = 256

// member is what a server knows of a member, beside its line in the roster.
type member struct {
	id          int
	pass        string
	address     string
	seatedEntry int
	attempt     int
	heard       time.Duration

	received int64   // its last command
	credit   float64 // commands that it may still send
	chats    []protocol.Chat
	lastChat int64

	leaseUntil time.Duration // in real time
	version    int64         // of the roster that it has

	connection
}

// connection is what lasts only as long as one connection.
type connection struct {
	wire
	lane        *lane
	laneEntry   int
	laneHello   *protocol.Hello // read, and waiting for a seat
	seated      bool            // the lane is the match's
	sentVersion int64
	sentChat    int64
	beatAt      time.Duration
	wantedLevel *protocol.LevelWanted
}

func (m *member) disconnect() <-chan struct{} {
	m.lane.fail(transport.ErrClosed)
	conn := m.conn
	m.connection = connection{}
	if conn == nil {
		return closed
	}
	return conn.Close()
}

func (s *Server) addMember(id int) *member {
	m := &member{id: id, heard: s.now, credit: maxCredit}
	s.members[id], s.ordered = m, append(slices.Clip(s.ordered), m)
	return m
}

func (s *Server) admit(c *caller) {
	hello := c.hello
	if end := s.mayEnter(c); end != nil {
		c.refuse(end)
		return
	}
	if s.first == nil {
		s.open(hello)
	}
	if !s.outrank(c.term) {
		c.conn.Close() // it dials again, and by then this host has a later term or has given way
		return
	}
	m := s.members[s.roster.IDOf(hello.Knock.Key)]
	if m == nil {
		m = s.enrol(hello)
	} else if hello.Attempt == 0 {
		m.send(&protocol.Goodbye{End: *protocol.Endf(protocol.Refused, "another connection took this player's place with its token")})
	}
	m.disconnect()
	m.wire, m.heard, m.attempt, m.address, s.changed = wire{c.conn, &s.codec}, s.now, hello.Attempt, hello.Knock.Address, true
	s.level.asked = s.level.asked && s.donor != m.id
	m.send(&protocol.Enter{ID: m.id, Term: s.lease.term, Elected: s.roster.Term, Run: s.run, Received: m.received, Room: s.config.Room})
}

// sameGame leaves out of a hello what the lobby's settings decide, and what is compared when a match begins.
func sameGame(hello *protocol.Hello) *protocol.Hello {
	t := hello.Terms
	return &protocol.Hello{Protocol: hello.Protocol, Build: hello.Build, Terms: protocol.Terms{Game: t.Game, Version: t.Version, TickRate: t.TickRate}}
}

// otherGame says why a hello is not of the lobby's game, or returns nil.
func (s *Server) otherGame(hello *protocol.Hello) *protocol.End {
	return sameGame(hello).Compare(sameGame(cmp.Or(s.first, hello)))
}

func (s *Server) mayEnter(c *caller) *protocol.End {
	hello := c.hello
	if end := s.otherGame(hello); end != nil {
		return end
	}
	known, free := s.members[s.roster.IDOf(hello.Knock.Key)], s.freeSlots().Len()
	if s.first == nil {
		free = hello.Terms.Players
	}
	switch {
	case s.closed:
		return protocol.Endf(protocol.HostClosed, "the lobby is closed; join another")
	case c.term > s.lease.term+maxTermStep:
		return protocol.Endf(protocol.Violation, "this player names a host that this lobby cannot have had")
	case known != nil && hello.Attempt > 0 && hello.Attempt < known.attempt:
		return protocol.Endf(protocol.Full, "this player has connected again since")
	case known != nil:
		return nil
	case slices.Contains(s.banned, hello.Knock.Key):
		return protocol.Endf(protocol.Kicked, "the lobby's owner has removed this player")
	case s.roster.Settings.Locked:
		return protocol.Endf(protocol.Refused, "the lobby is locked; ask its owner to open it")
	case len(s.members) >= protocol.MaxMembers || s.roster.LastID >= protocol.MaxMemberID:
		return protocol.Endf(protocol.Full, "the lobby has its most of %d members; join another", protocol.MaxMembers)
	case free < hello.Seats && c.term == 0: // one who was a member before may come back to watch
		return protocol.Endf(protocol.Full, "the lobby has %d free seats and this machine needs %d; watch, or join another", free, hello.Seats)
	}
	return nil
}

func (s *Server) open(hello *protocol.Hello) {
	s.first, s.roster.Term = hello, nextTerm(0, s.roster.Host)
	s.lease.term = s.roster.Term
	s.roster.Settings = protocol.Settings{
		Players: hello.Terms.Players, Level: hello.Terms.Level, Policy: hello.Wishes, AutoStart: hello.Knock.AutoStart,
	}
	if s.config.Expect {
		s.roster.Settings.Policy.Quorum = 0
	}
}

func (s *Server) enrol(hello *protocol.Hello) *member {
	r, knock, free := &s.roster, &hello.Knock, s.freeSlots()
	var slots, own lockstep.Slots
	if s.match.host != nil {
		own = s.match.host.BotSeats(knock.Profile)
	}
	if free.Len() >= hello.Seats {
		slots = protocol.LowestSlots(free&own, hello.Seats)
		slots |= protocol.LowestSlots(free&^own, hello.Seats-slots.Len())
	}
	r.LastID++
	r.Members = append(r.Members, protocol.Member{ID: r.LastID, Key: knock.Key, Profile: knock.Profile, Slots: slots, Ready: knock.Ready, Connected: true})
	r.Owner = cmp.Or(r.Owner, r.LastID)
	m := s.addMember(r.LastID)
	m.pass = hello.Pass
	return m
}

func (s *Server) freeSlots() lockstep.Slots {
	free := protocol.AllSlots(s.roster.Settings.Players)
	for _, m := range s.roster.Members {
		free &^= m.Slots
	}
	return free
}

// remove takes a member out of the lobby and its match, and tells it why.
func (s *Server) remove(m *member, end *protocol.End) {
	r := &s.roster
	s.leaveMatch(r.Find(m.id), end)
	m.send(&protocol.Goodbye{End: *end})
	m.disconnect()
	delete(s.members, m.id)
	s.ordered = slices.DeleteFunc(slices.Clone(s.ordered), func(other *member) bool { return other == m })
	r.Members = slices.DeleteFunc(r.Members, func(other protocol.Member) bool { return other.ID == m.id })
	s.changed = true
	if r.Owner != m.id {
		return
	}
	r.Owner = r.Host
	for _, connected := range []bool{true, false} {
		for _, other := range r.Members {
			if r.Owner == 0 && other.Connected == connected {
				r.Owner = other.ID
			}
		}
	}
}

// expire notes who is connected, and removes those who have been silent for too long.
func (s *Server) expire() {
	policy := &s.roster.Settings.Policy
	keep := min(cmp.Or(policy.Reconnect, s.config.Timeout), s.config.Timeout)
	if policy.HostMigration {
		keep = patienceOf(policy)
	}
	for _, m := range s.ordered {
		silence, line := s.now-m.heard, s.roster.Find(m.id)
		if connected := silence < disconnectedAfter && m.conn != nil || m.id == s.roster.Host; connected != line.Connected {
			line.Connected, s.changed = connected, true
		}
		if silence > keep && m.id != s.roster.Host {
			s.remove(m, protocol.Endf(protocol.TimedOut, "the host heard nothing from this player for %v; join again", keep))
		}
	}
}
