package netplay

import (
	"errors"
	"slices"

	"github.com/lockstep/lockstep/internal/match/client"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/plain"
)

// MemberJoined tells of a new member.
type MemberJoined struct{ Member Member }

// MemberLeft tells of a member who has left, been kicked or timed out.
type MemberLeft struct{ Member Member }

// Message is what a member has sent. The host vouches for the sender.
type Message struct {
	From    MemberID
	Private bool // it was for this member alone
	Data    []byte
}

// MatchStarted says that [Lobby.Session] is a new one. Matches count from 1. It comes again for the same match if this machine
// has had to enter anew.
type MatchStarted struct{ Number int }

// MatchEnded says that this machine's part in a match is over, or that it could not get in. Err is as from [Session.Update].
// With [ErrFinished], the match is over for all, and the next one can be set up.
type MatchEnded struct {
	Number int
	Err    error
}

// HostChanged says that the lobby has another host, or that its host has gone on without most of the members.
type HostChanged struct {
	Host MemberID
	// Original is true while each change has had a majority behind it. Otherwise this is a fork: the lobby may be going on
	// elsewhere too, so a result of this one should not count where only one may.
	Original bool
}

func (MemberJoined) event() {}
func (MemberLeft) event()   {}
func (Message) event()      {}
func (MatchStarted) event() {}
func (MatchEnded) event()   {}
func (HostChanged) event()  {}

// lobbyListener is a Lobby as its node sees it, which keeps these methods out of the Lobby's own.
type lobbyListener[S, I any] Lobby[S, I]

func (l *lobbyListener[S, I]) lobby() *Lobby[S, I] { return (*Lobby[S, I])(l) }

func (l *lobbyListener[S, I]) Entered(enter *protocol.Enter, newHost bool) {
	l.retries = 0
	if enter.Room != "" {
		l.room = plain.Line(enter.Room)
	}
	if s := l.current; s != nil && s == l.session && s.ending == nil && s.playout.end == nil {
		s.client.Redial(newHost)
	}
	if newHost && l.current == nil && l.entry != 0 {
		l.lobby().leaveMatch() // the last host may have taken that news with it
	}
}

func (l *lobbyListener[S, I]) Roster(before *protocol.Roster) {
	r, old, emit := l.node.Roster, l.members, l.lobby().emit
	l.members = nil
	for _, m := range r.Members {
		l.members = append(l.members, Member{
			ID: MemberID(m.ID), Profile: []byte(m.Profile), Slots: m.Slots, Address: m.Address,
			Ready: m.Ready, Playing: m.Entry != 0, Connected: m.Connected, Owner: m.ID == r.Owner, Host: m.ID == r.Host,
		})
	}
	if before == nil {
		emit(Admitted{Slots: l.lobby().Self().Slots, Token: l.config.Token, Room: l.room})
	}
	if before != nil && before.Host != r.Host || r.Forked != (before != nil && before.Forked) {
		emit(HostChanged{MemberID(r.Host), !r.Forked})
	}
	for _, m := range old {
		if r.Find(int(m.ID)) == nil {
			emit(MemberLeft{m})
		}
	}
	for _, m := range l.members {
		if !slices.ContainsFunc(old, func(known Member) bool { return known.ID == m.ID }) {
			emit(MemberJoined{m})
		}
	}
}

func (l *lobbyListener[S, I]) Chat(c *protocol.Chat) {
	l.lobby().emit(Message{MemberID(c.From), c.Private, []byte(c.Data)})
}

func (l *lobbyListener[S, I]) Denied(d *protocol.Denial) {
	l.lobby().emit(Problem{errors.New("netplay: " + d.Text)})
}

func (l *lobbyListener[S, I]) Interrupted(silent bool) {
	if silent {
		l.lobby().emit(Interrupted{})
	} else {
		l.lobby().emit(Resumed{})
	}
}

func (l *lobbyListener[S, I]) Match() (number int, c *client.Client) {
	if l.session == nil {
		return 0, nil
	}
	return l.sessionNumber, l.session.client
}
