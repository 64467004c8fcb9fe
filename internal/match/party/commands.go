package party

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

// maxChats is how many messages may wait for a member. One that is farther behind cannot be given them all, and is removed.
const maxChats = 1024

var errRunning = errors.New("a match is running; finish it first")

// obey carries out a command, or says why not.
func (s *Server) obey(m *member, c *protocol.Command) error {
	r := &s.roster
	line := r.Find(m.id)
	if err := permits(r, m.id, c); err != nil {
		return err
	}
	switch c.Op {
	case protocol.OpSay:
		s.say(m, c)
		return nil
	case protocol.OpProfile:
		line.Profile = c.Data
	case protocol.OpReady:
		line.Ready = c.Number != 0
	case protocol.OpSit:
		r.Find(c.Member).Slots = c.Slots
	case protocol.OpOut:
		if line.Entry == c.Number {
			s.leaveMatch(line, protocol.Endf(protocol.Left, "the player left"))
		}
	case protocol.OpChange:
		s.change(c.Settings, m.id)
	case protocol.OpKick:
		s.banned = append(s.banned[max(0, len(s.banned)+1-maxBanned):], r.Find(c.Member).Key)
		s.remove(s.members[c.Member], protocol.Endf(protocol.Kicked, "the lobby's owner has removed this player"))
	case protocol.OpStart:
		return s.startFor(c.Number)
	case protocol.OpFinish:
		r.Ending = r.Ending || r.Running && r.Match == c.Number
	}
	s.changed = true
	return nil
}

// permits says why a member's command cannot be met, or returns nil. The member asks too, to refuse at once what the host would.
func permits(r *protocol.Roster, id int, c *protocol.Command) error {
	forOwner := c.Op >= protocol.OpChange || c.Op == protocol.OpSit && c.Member != id
	namesOne := c.Op == protocol.OpSit || c.Op == protocol.OpKick || c.Op == protocol.OpSay && c.Member != 0
	switch {
	case forOwner && id != r.Owner:
		return errors.New("only the lobby's owner may do that")
	case namesOne && r.Find(c.Member) == nil:
		return fmt.Errorf("the lobby has no member %d", c.Member)
	case c.Op == protocol.OpKick && (c.Member == id || c.Member == r.Host):
		return errors.New("the owner and the host cannot be kicked")
	case c.Op == protocol.OpSit:
		return permitsSeat(r, r.Find(c.Member), c.Slots)
	case c.Op == protocol.OpChange:
		return permitsChange(r, c.Settings)
	}
	return nil
}

func permitsSeat(r *protocol.Roster, line *protocol.Member, slots lockstep.Slots) error {
	switch {
	case line.Entry != 0:
		return errors.New("a seat cannot be changed during a match")
	case slots&^protocol.AllSlots(r.Settings.Players) != 0:
		return fmt.Errorf("the lobby has only %d seats", r.Settings.Players)
	case slices.ContainsFunc(r.Members, func(other protocol.Member) bool { return other.ID != line.ID && other.Slots&slots != 0 }):
		return errors.New("the seat is taken; choose another")
	}
	return nil
}

// playedAlike reports whether two settings give the same match.
func playedAlike(a, b protocol.Settings) bool {
	return a.Players == b.Players && a.Level == b.Level && a.Policy == b.Policy
}

func permitsChange(r *protocol.Roster, to protocol.Settings) error {
	taken := 0
	for _, m := range r.Members {
		taken += m.Slots.Len()
	}
	switch {
	case r.Running && !playedAlike(r.Settings, to):
		return errRunning
	case to.Policy.HostMigration != r.Settings.Policy.HostMigration:
		return errors.New("a lobby keeps the Policy.HostMigration that it was opened with")
	case taken > to.Players:
		return fmt.Errorf("%d seats are taken, so there cannot be only %d; kick somebody, or have them watch", taken, to.Players)
	}
	return nil
}

func (s *Server) change(to protocol.Settings, by int) {
	r := &s.roster
	alike := playedAlike(r.Settings, to)
	r.Settings, s.donor = to, by
	s.level.want(to.Level)
	s.level.asked, s.level.misses = false, 0 // the same level may be on offer again
	for i := range r.Members {
		line := &r.Members[i]
		line.Ready = line.Ready && alike // nobody has agreed to the new ones
		if lost := line.Slots &^ protocol.AllSlots(to.Players); lost != 0 {
			line.Slots = line.Slots&^lost | protocol.LowestSlots(s.freeSlots(), lost.Len())
		}
	}
}

func (s *Server) say(from *member, c *protocol.Command) {
	for _, m := range s.ordered {
		switch {
		case c.Member != 0 && c.Member != m.id:
		case len(m.chats) >= maxChats && m.id != s.roster.Host:
			s.remove(m, protocol.Endf(protocol.TimedOut, "%d messages were waiting for this player; join again", maxChats))
		default:
			m.lastChat++
			m.chats = append(m.chats, protocol.Chat{Serial: m.lastChat, From: from.id, Command: c.Serial, Private: c.Member != 0, Data: c.Data})
		}
	}
}
