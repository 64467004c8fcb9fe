package party

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

// Config is how a lobby is hosted. The first member to be admitted decides the game and the first settings.
type Config struct {
	Room    string        // told to the members
	Timeout time.Duration // for a member who is silent; 0 means the match's default
	// MaxLevelSize is 0 for the protocol's limit.
	MaxLevelSize int
	// Expect has the first settings ask for all seats to be taken, as in a room that a queue has filled.
	Expect bool

	// BeginMatch returns how to host a match. The server fills in its Policy, Room, Timeout and level.
	BeginMatch func(number int) host.Config
	// EndMatch is called once that match is closed, with why and its recording's error. It may be nil.
	EndMatch func(status host.Status, why string, err error)
	// OnSeat tells who has taken some slots in the match, by the Pass that it entered the lobby with. It may be nil.
	OnSeat func(pass string, slots lockstep.Slots)
}

// Server hosts one lobby. It is not safe for concurrent use.
type Server struct {
	config Config
	run    uint64
	stopwatch
	door  *door
	codec protocol.Codec

	first      *protocol.Hello // nil until somebody is admitted
	roster     protocol.Roster
	members    map[int]*member // all of the roster's
	ordered    []*member       // the same, from the one who came first; a removal replaces the slice
	banned     []protocol.Key
	level      level
	donor      int // of the level
	match      match
	startAfter time.Duration
	lease      lease

	changed   bool // the roster, since it was last sent
	rosterAt  time.Duration
	published []byte
	packet    []byte
	closed    bool
}

// NewServer returns the server of a lobby that no member hosts.
func NewServer(config Config) *Server { return newServer(config, new(door)) }

func newServer(config Config, d *door) *Server {
	config.Timeout = cmp.Or(config.Timeout, host.DefaultTimeout)
	return &Server{config: config, run: rand.Uint64(), door: d, members: map[int]*member{}}
}

// Knock takes a connection whose hello has been read.
func (s *Server) Knock(conn transport.Conn, hello *protocol.Hello) { s.door.add(conn, hello, s.now) }

// Holds reports whether a place is kept for a token. It lets a relay answer a wrong token as it does a wrong room.
func (s *Server) Holds(token protocol.Token) bool {
	return slices.ContainsFunc(s.roster.Members, func(m protocol.Member) bool { return m.Key.Token() == token })
}

// Update reads all connections, moves the lobby and its match on, and sends what is due.
// It returns how soon to call it again if nothing arrives before then.
func (s *Server) Update(now time.Time) (next time.Duration) {
	elapsed := s.advance(now)
	for _, c := range s.door.poll(s.now) {
		s.admit(c)
	}
	return s.serve(now, elapsed)
}

func (s *Server) serve(now time.Time, elapsed time.Duration) (next time.Duration) {
	next = beatInterval
	if s.first == nil || s.closed {
		return next
	}
	for _, m := range s.ordered {
		s.receive(m, elapsed)
	}
	s.expire()
	s.keepLease()
	s.fetchLevel()
	next = min(next, s.runMatch(now))
	s.transmit()
	if s.changed {
		next = min(next, rosterInterval)
	}
	return next
}

func (s *Server) fetchLevel() {
	s.level.want(s.roster.Settings.Level)
	if s.level.complete || len(s.ordered) == 0 {
		return
	}
	// The owner has it, unless the owner has changed since it was chosen.
	if donor := s.members[s.donor]; donor == nil || s.level.overdue(s.now) {
		s.donor = s.ordered[(slices.Index(s.ordered, donor)+1)%len(s.ordered)].id
		if s.level.misses++; s.level.misses == len(s.ordered)+1 {
			s.members[s.roster.Owner].send(&protocol.Denial{End: *protocol.Endf(protocol.Refused, "%v", errLevelLost)})
		}
		s.level.asked, s.level.askedAt = s.members[s.donor].conn == nil, s.now // one that cannot be asked has its turn all the same
	}
	s.level.ask(s.members[s.donor].wire, s.now)
}

var errLevelLost = errors.New("no member has the level, since whoever chose it has gone; choose a level again")

// levelLost reports whether every member has been asked for the level in vain.
func (s *Server) levelLost() bool { return !s.level.complete && s.level.misses > len(s.ordered) }

// Status is how a lobby stands.
type Status struct {
	Full    bool // all seats are taken
	Done    bool // all who were admitted have gone
	Running bool
	Match   host.Status // of the one that is running
}

// Status returns how the lobby stands.
func (s *Server) Status() Status {
	status := Status{Full: s.first != nil && s.freeSlots() == 0, Done: s.first != nil && len(s.members) == 0, Running: s.roster.Running}
	if s.match.host != nil {
		status.Match = s.match.host.Status()
	}
	return status
}

// Close ends the lobby for everybody, with a text that says why. Each channel closes when a connection has.
func (s *Server) Close(why string) (closing []<-chan struct{}) {
	s.endMatch(why)
	return append(s.hangUp(&protocol.Goodbye{End: *protocol.Endf(protocol.HostClosed, "%s", why)}), s.door.close()...)
}

// handOver stops hosting, and tells the members to choose another host.
func (s *Server) handOver(successor int) (closing []<-chan struct{}) {
	// A vote counts only with the voter's newest roster.
	s.publish()
	for _, m := range s.ordered {
		if m.conn != nil {
			m.conn.Send(transport.Reliable, s.published)
		}
	}
	return s.hangUp(&protocol.Goodbye{End: *protocol.Endf(protocol.HostClosed, "the host has left"), HandOver: true, Successor: successor})
}

func (s *Server) hangUp(goodbye *protocol.Goodbye) (closing []<-chan struct{}) {
	s.closed = true
	for _, m := range s.ordered {
		if m.conn != nil {
			m.send(goodbye)
			closing = append(closing, m.disconnect())
		}
	}
	return closing
}
