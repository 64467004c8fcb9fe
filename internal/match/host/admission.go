package host

import (
	"cmp"
	"crypto/subtle"
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

// maxMembers also counts those who have gone and are not yet forgotten.
const maxMembers = 4 * lockstep.MaxPlayers

// admission decides who is in the match, and in which slots.
type admission struct {
	maxSpectators int

	first   *protocol.Hello // sets the terms; nil until somebody is admitted
	members []*member       // in the order of admission
	closed  bool
}

// admit returns a new member, or the one that holds the hello's token, or the reason to refuse.
// Once the match is over, only a token gets in. A newcomer gets the lowest free slots, and those in avoid last.
func (a *admission) admit(hello *protocol.Hello, over bool, avoid lockstep.Slots) (*member, *protocol.End) {
	if end := hello.Compare(cmp.Or(a.first, hello)); end != nil {
		return nil, end
	}
	if hello.Token != (protocol.Token{}) {
		return a.readmit(hello)
	}
	free := protocol.AllSlots(hello.Terms.Players) &^ a.taken()
	slots := protocol.LowestSlots(free&^avoid, hello.Seats)
	slots |= protocol.LowestSlots(free&avoid, hello.Seats-slots.Len())
	switch {
	case a.closed || over:
		return nil, protocol.Endf(protocol.HostClosed, "the match is over; join another")
	case slots.Len() < hello.Seats:
		return nil, protocol.Endf(protocol.Full, "the match has %d free slots and this machine needs %d; watch it, or join another", slots.Len(), hello.Seats)
	case hello.Seats == 0 && a.spectators() >= a.maxSpectators || len(a.members) >= maxMembers+max(0, a.maxSpectators):
		return nil, protocol.Endf(protocol.Full, "the match has no room for another machine; try later")
	}
	a.first = cmp.Or(a.first, hello)
	m := newMember(hello, slots)
	a.members = append(a.members, m)
	return m, nil
}

func (a *admission) readmit(hello *protocol.Hello) (*member, *protocol.End) {
	m := a.holder(hello.Token)
	switch {
	case m == nil:
		return nil, protocol.Endf(protocol.UnknownToken, "the host holds no place for this token, because it timed out or the match ended; join without it")
	case hello.Attempt > 0 && hello.Attempt < m.hello.Attempt:
		return nil, protocol.Endf(protocol.Refused, "this player has connected again since")
	}
	hello.Seats = m.hello.Seats
	return m, nil
}

func (a *admission) holder(token protocol.Token) *member {
	for _, m := range a.members {
		if !m.gone && subtle.ConstantTimeCompare(m.token[:], token[:]) == 1 {
			return m
		}
	}
	return nil
}

// taken returns the slots that cannot be given out. A member who has gone keeps its own until it is forgotten.
func (a *admission) taken() (slots lockstep.Slots) {
	for _, m := range a.members {
		slots |= m.slots
	}
	return slots
}

func (a *admission) spectators() (count int) {
	for _, m := range a.members {
		if m.hello.Seats == 0 && !m.gone {
			count++
		}
	}
	return count
}

// activePlayers counts the machines that came to play and whose part is not over.
func (a *admission) activePlayers() (count int) {
	for _, m := range a.members {
		if m.active() && m.hello.Seats > 0 {
			count++
		}
	}
	return count
}

// done reports whether all who were admitted have gone.
func (a *admission) done() bool {
	return (a.first != nil || a.closed) && !slices.ContainsFunc(a.members, func(m *member) bool { return !m.gone })
}

// quorum reports whether enough slots are filled to start, and which are not. A need of 0 means all.
func (a *admission) quorum(need int) (vacant lockstep.Slots, ok bool) {
	var filled lockstep.Slots
	for _, m := range a.members {
		if m.active() {
			filled |= m.slots
		}
	}
	players := a.first.Terms.Players
	return protocol.AllSlots(players) &^ filled, filled.Len() >= min(cmp.Or(need, players), players)
}

// forget drops the members who have gone, and left neither a seat nor a checksum to compare.
func (a *admission) forget(present lockstep.Slots) {
	a.members = slices.DeleteFunc(a.members, func(m *member) bool {
		return m.gone && !m.seated(present) && (m.sums.Len() == 0 || m.hello.Seats == 0)
	})
}

// close admits nobody from now on, and returns who was in the match.
func (a *admission) close() []*member {
	members := a.members
	a.members, a.closed = nil, true
	return members
}
