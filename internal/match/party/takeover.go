package party

import (
	"cmp"
	"slices"
	"time"

	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

// gathering is the winner of an election putting together the longest log that its voters have.
type gathering struct {
	roster protocol.Roster
	forks  bool

	match   *host.Inheritance // nil if no voter has begun the match
	sources []*supporter      // that may have more of it, the likeliest first; one with no caller is this machine
	asked   bool
	askedAt time.Duration
}

func (n *Node) newGathering(newest *protocol.Roster, forks bool) *gathering {
	e := &n.election
	g := &gathering{roster: cloneRoster(newest), forks: forks}
	for _, s := range append([]*supporter{{vote: e.own}}, e.supporters...) {
		if v := s.vote; v != nil && newest.Running && v.Match == newest.Match && (s.caller == nil || newest.IDOf(s.hello.Knock.Key) != 0) &&
			len(v.Start.Profiles.Unpack()) == newest.Settings.Players && v.Start.Vacant&^protocol.AllSlots(newest.Settings.Players) == 0 {
			g.sources = append(g.sources, s)
		}
	}
	// The logs from one host differ only in length. One from an earlier host may have ticks that the later ones replaced.
	slices.SortStableFunc(g.sources, func(a, b *supporter) int {
		if a.vote.Roster.Forked != b.vote.Roster.Forked {
			return compareRosters(&b.vote.Roster, &a.vote.Roster)
		}
		return cmp.Compare(b.vote.LogTerm, a.vote.LogTerm)
	})
	if len(g.sources) > 0 {
		start := g.sources[0].vote.Start
		g.match = &host.Inheritance{Start: start, Log: protocol.NewLog(newest.Settings.Players, start.Vacant), Pause: newest.Pause}
	}
	return g
}

// gather asks each source in turn for what the log lacks, and takes over once there are none left.
func (n *Node) gather() {
	e := &n.election
	g := e.gathering
	for len(g.sources) > 0 {
		s, log := g.sources[0], g.match.Log
		held := protocol.Held{Last: min(log.Last(), s.vote.Held.Last), Verified: g.match.Agreed.Len()}
		hasMore := s.vote.Held.Last > log.Last() || min(s.vote.Held.Verified, log.Last()+1) > held.Verified
		switch {
		case !hasMore || s.vote.Start != g.match.Start || g.asked && (n.now-g.askedAt > answerTime || !slices.Contains(e.supporters, s)):
			g.next()
		case g.asked:
			return
		case s.caller == nil:
			held.Digest = log.Digest(held.Last)
			g.asked = true
			g.take(s, n.tailOfSize(&protocol.Fetch{Held: held}, protocol.MaxLogSize))
		default:
			held.Digest = log.Digest(held.Last)
			g.asked, g.askedAt = true, n.now
			s.send(&protocol.Fetch{Held: held})
		}
	}
	n.takeOver()
}

func (g *gathering) next() { g.sources, g.asked = g.sources[1:], false }

// take adds a source's answer, and reports false if that breaks the protocol.
func (g *gathering) take(from *supporter, tail *protocol.Tail) bool {
	if !g.asked || g.sources[0] != from {
		return true
	}
	m := g.match
	last, agreed := m.Log.Last(), m.Agreed.Len()
	trial := m.Log.Tail.Clone()
	sound := protocol.CheckFrames(&trial, tail.Frames) == nil && (from.vote.Held.Last >= last || len(tail.Frames) == 0)
	if sound {
		_, err := m.Log.Merge(last+1, tail.Frames)
		sound = err == nil
		m.Agreed = append(m.Agreed, tail.Sums.First(min(tail.Sums.Len(), m.Log.Last()+1-agreed))...)
	}
	g.asked = false
	if !sound || m.Log.Last() == last && m.Agreed.Len() == agreed {
		g.next()
	}
	return sound
}

func (n *Node) tail(f *protocol.Fetch) *protocol.Tail { return n.tailOfSize(f, protocol.TailSize) }

// tailOfSize returns what this machine has after what a candidate holds, if that is the beginning of its own.
func (n *Node) tailOfSize(f *protocol.Fetch, size int) *protocol.Tail {
	tail := new(protocol.Tail)
	_, c := n.listener.Match()
	if !n.election.lost || c == nil || c.Log == nil || f.Last > c.Log.Last() || c.Log.Digest(f.Last) != f.Digest {
		return tail
	}
	tail.Frames, _ = c.Log.After(c.Log.CursorAt(f.Last), size)
	if more := c.Agreed.Len() - f.Verified; more > 0 {
		tail.Sums = c.Agreed.Range(f.Verified, min(more, int64(size/8)))
	}
	return tail
}

// takeOver makes this machine the host, and lets in those who have called it.
func (n *Node) takeOver() {
	e := n.election
	g, s := e.gathering, newServer(n.config.Server, n.door)
	n.host(s)
	s.roster, s.first, s.changed = g.roster, &n.config.Hello, true
	r, oldHost := &s.roster, g.roster.Host
	for _, line := range r.Members {
		s.addMember(line.ID).address = line.Address
	}
	if r.Host = r.IDOf(n.identity.key()); r.Host == 0 {
		r.Host = s.enrol(&n.config.Hello).id
	}
	r.Term, r.Promise, s.match = e.term, 0, match{inherited: g.match, began: n.now}
	s.lease = lease{term: e.term, lapsed: true, lapsedAt: n.now, changeVersion: r.Version + 1}
	if n.blessedBy(oldHost) {
		s.lease.consent(oldHost)
	}
	if g.forks || len(r.Voters.Members) == 0 {
		r.Voters, r.Former, r.Forked = protocol.Electorate{Chair: r.Host, Members: []int{r.Host}}, protocol.Electorate{}, true
	}
	for _, c := range e.supporters {
		s.admit(c.caller)
	}
	for _, m := range s.ordered {
		line := r.Find(m.id)
		line.Connected = m.conn != nil || m.id == r.Host
		if m.id == r.Owner && !line.Connected {
			r.Owner = r.Host
		}
	}
	n.election = election{}
	n.dialling.hangUp()
	switch line := r.Find(oldHost); {
	case line == nil || line.Connected:
	case e.successor != 0:
		s.remove(s.members[oldHost], protocol.Endf(protocol.Left, "the player left"))
	default: // its seat leaves the match now, and it enters again if it comes back
		line.Ready, line.Entry = line.Ready || line.Entry != 0, 0
	}
	for _, c := range n.newcomers {
		s.admit(c)
	}
	n.newcomers = nil
}
