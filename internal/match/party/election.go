package party

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/lockstep/lockstep/internal/match/client"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

const (
	// gatherTime is how long a candidate waits for those whom it could do without. One who comes later may have to start again.
	gatherTime = 1800 * time.Millisecond
	// answerTime is how long a voter may take over each answer.
	answerTime = 1500 * time.Millisecond
	// turnTime is how much longer each member waits than the one before it in line, where both can be heard.
	turnTime = 2 * time.Second
)

// election is a member's part in replacing a host. Each that has lost the host calls all who are next in line.
// The first of those asks for votes, gathers the longest log from the voters, and takes over.
type election struct {
	lost      bool
	since     time.Duration
	released  bool // the host has said that it has stopped
	successor int  // whom its vote is for, if it has left for good

	supporters []*supporter
	newest     *protocol.Roster // among the votes of its last bid
	quietUntil time.Duration    // another candidate is at work, or this one has failed

	term      int64 // 0 unless this member is standing
	askedAt   time.Duration
	mayFork   bool
	own       *protocol.Vote
	gathering *gathering // nil until the vote is won
}

// supporter is a member that has called this one.
type supporter struct {
	*caller
	canvassed bool
	vote      *protocol.Vote
}

func (e *election) dismiss() {
	for _, s := range e.supporters {
		s.conn.Close()
	}
	e.supporters = nil
}

// line returns the heirs, with the one that the host has named first.
func (e *election) line(r *protocol.Roster) []int {
	ids := heirs(r)
	if r.Find(e.successor) == nil {
		return ids
	}
	return slices.Insert(slices.DeleteFunc(ids, func(id int) bool { return id == e.successor }), 0, e.successor)
}

// successor returns the member that a host who leaves gives its vote to.
func (s *Server) successor() int {
	for _, line := range [][]int{heirs(&s.roster), s.roster.Voters.Members} {
		for _, id := range line {
			if m := s.roster.Find(id); m != nil && m.Connected && id != s.roster.Host {
				return id
			}
		}
	}
	return 0
}

func (n *Node) abdicate() {
	n.server.handOver(0)
	n.server = nil
	n.hangUp()
	n.election = election{lost: true, since: n.now}
}

func (n *Node) elect() error {
	e := &n.election
	if n.server != nil && n.server.lease.outranked {
		n.abdicate()
	}
	if n.server != nil {
		return nil
	}
	n.hearSupporters()
	n.referNewcomers()
	// Only a link that it has not voted against can bring the host back.
	if lost := e.released || n.now-n.heard >= lostAfter || e.lost && n.link == nil; lost != e.lost {
		*e = election{lost: lost, since: n.now, supporters: e.supporters}
	}
	switch {
	case !e.lost || n.now == e.since: // the match has yet to read the host's last frames
	case e.gathering != nil:
		n.gather()
	case e.term != 0:
		n.count()
	case n.now >= e.quietUntil:
		return n.stand()
	}
	return nil
}

// hearSupporters reads the members who have called. They wait here even while this one has its host, which it may lose next.
func (n *Node) hearSupporters() {
	e := &n.election
	for _, c := range n.door.poll(n.now) {
		if c.term == 0 {
			n.holdNewcomer(c)
			continue
		}
		e.drop(func(s *supporter) bool { return s.hello.Knock.Key == c.hello.Knock.Key })
		if len(e.supporters) < maxCallers || n.Roster.IDOf(c.hello.Knock.Key) != 0 {
			e.supporters = append(e.supporters, &supporter{caller: c})
		} else {
			c.conn.Close()
		}
	}
	e.drop(func(s *supporter) bool { return !n.hear(s) || n.now-s.since > 2*redialAfter })
}

func (e *election) drop(should func(*supporter) bool) {
	e.supporters = slices.DeleteFunc(e.supporters, func(s *supporter) bool {
		if !should(s) {
			return false
		}
		s.conn.Close()
		return true
	})
}

// hear reports false for a supporter that has gone, or breaks the protocol.
func (n *Node) hear(s *supporter) bool {
	e := &n.election
	for range maxReads {
		channel, data, err := s.conn.Receive()
		if data == nil {
			return err == nil
		}
		if channel != transport.Reliable {
			continue
		}
		s.since = n.now
		switch message, _ := n.codec.Decode(data); m := message.(type) {
		case *protocol.Vote:
			if s.term = max(s.term, m.Term); m.Granted && m.Term == e.term {
				s.vote = m
			}
		case *protocol.Tail:
			if e.gathering != nil && !e.gathering.take(s, m) {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// stand asks for votes, once it is this member's turn and enough of the others have called.
func (n *Node) stand() error {
	e, r := &n.election, n.Roster
	here := func(id int) bool {
		return id == n.ID || slices.ContainsFunc(e.supporters, func(s *supporter) bool { return cmp.Or(e.newest, r).IDOf(s.hello.Knock.Key) == id })
	}
	line, waited := e.line(r), n.now-e.since
	rank := slices.Index(line, n.ID)
	if rank < 0 {
		rank = len(line)
	}
	reached := func(id int) bool {
		return slices.ContainsFunc(n.dialling.calls, func(c *call) bool { return c.to == id && c.proved })
	}
	all := !slices.ContainsFunc(r.Members, func(m protocol.Member) bool { return m.Connected && m.ID != r.Host && !here(m.ID) })
	turn := time.Duration(rank) * turnTime
	if !all && waited < gatherTime && len(line) > 0 || slices.ContainsFunc(line[:rank], here) && waited < gatherTime+turn {
		return nil
	}
	// With no majority, it waits longer unless the host is surely gone, and longer still for one who is ahead of it in line.
	forkAfter := cmp.Or(r.Settings.Policy.Reconnect, defaultPatience)
	if e.successor != 0 || n.dialling.hostGone() {
		forkAfter = 2 * gatherTime
		if all || len(line) == 0 {
			forkAfter = 0
		}
	}
	if slices.ContainsFunc(line[:rank], reached) {
		forkAfter += gatherTime + 2*turn
	}
	e.mayFork = waited >= forkAfter
	if !e.mayFork && !cmp.Or(e.newest, r).Quorum(func(id int) bool { return here(id) || n.blessedBy(id) }) {
		return nil
	}
	if self := r.Find(n.ID); len(e.supporters) == 0 && self.Address == "" && (self.Entry == 0 || self.Slots == 0) {
		return fmt.Errorf("%w: no other member could take its place", client.ErrHostLost)
	}
	for _, s := range e.supporters {
		if s.term < n.term+maxTermStep {
			n.term = max(n.term, s.term)
		}
		s.canvassed, s.vote = false, nil
	}
	n.promise(nextTerm(n.term, n.ID))
	e.term, e.askedAt, e.own = n.term, n.now, n.ballot()
	n.count()
	return nil
}

func (n *Node) blessedBy(id int) bool { return id == n.Roster.Host && n.election.successor == n.ID }

// promise gives up every host before a term, and this member's own bid.
func (n *Node) promise(term int64) {
	n.term, n.election.term, n.election.gathering = term, 0, nil
	n.hangUp()
}

func (n *Node) ballot() *protocol.Vote {
	v := &protocol.Vote{Term: n.term, Granted: true, Roster: *n.Roster}
	if number, c := n.listener.Match(); c != nil && c.Log != nil {
		v.Match, v.LogTerm, v.Held, v.Start = number, n.logTerm, c.Held(), c.Start
		v.Held.Verified = c.Agreed.Len()
	}
	return v
}

func (n *Node) vote(c *call, canvass *protocol.Canvass) {
	if n.Roster == nil || !c.proved {
		return
	}
	later := canvass.Term > n.term && canvass.Term < n.term+maxTermStep
	if later && n.server != nil && !n.server.hasLease() {
		n.abdicate()
	}
	e := &n.election
	// Its link has been read since it last asked itself whether the host is lost.
	if !later || n.server != nil || !e.lost || n.link != nil && n.now-n.heard < lostAfter {
		c.send(&protocol.Vote{Term: n.term, Roster: *n.Roster})
		return
	}
	n.promise(canvass.Term)
	e.quietUntil = n.now + 2*answerTime
	c.send(n.ballot())
}

// count waits for the votes, and goes on if they are a majority by the newest roster among them.
func (n *Node) count() {
	e, waiting := &n.election, false
	for _, s := range e.supporters {
		if !s.canvassed {
			s.canvassed = true
			s.send(&protocol.Canvass{Term: e.term})
		}
		waiting = waiting || s.vote == nil && s.term < e.term
	}
	if waiting && n.now-e.askedAt < answerTime {
		return
	}
	newest, voters := &e.own.Roster, []protocol.Key{n.identity.key()}
	for _, s := range e.supporters {
		if s.vote != nil {
			voters = append(voters, s.hello.Knock.Key)
		}
	}
	// A stranger's roster could name any voters, so each counts only if its sender is in the one before.
	for before := (*protocol.Roster)(nil); before != newest; {
		before = newest
		for _, s := range e.supporters {
			if s.vote != nil && newest.IDOf(s.hello.Knock.Key) != 0 && compareRosters(&s.vote.Roster, newest) > 0 {
				newest = &s.vote.Roster
			}
		}
	}
	won := newest.Quorum(func(id int) bool {
		m := newest.Find(id)
		return m != nil && slices.Contains(voters, m.Key) || n.blessedBy(id)
	})
	outranked := slices.ContainsFunc(e.supporters, func(s *supporter) bool { return s.term > e.term && s.term < e.term+maxTermStep })
	if outranked || !won && !e.mayFork {
		e.term, e.newest, e.quietUntil = 0, newest, n.now+redialPause*time.Duration(1+n.ID%maxHeirs)
		return
	}
	e.gathering = n.newGathering(newest, !won)
	n.gather()
}

// compareRosters puts the original lobby's after any fork's, and otherwise the newer after the older.
func compareRosters(a, b *protocol.Roster) int {
	if a.Forked != b.Forked {
		if a.Forked {
			return -1
		}
		return 1
	}
	return cmp.Or(cmp.Compare(a.Term, b.Term), cmp.Compare(a.Version, b.Version))
}
