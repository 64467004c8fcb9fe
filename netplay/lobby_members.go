package netplay

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

// MemberID names a member of a lobby, under any host. No member's is 0.
type MemberID int

// Member is one machine in a lobby.
type Member struct {
	ID      MemberID
	Profile []byte         // a stranger's bytes, so check them before use
	Slots   lockstep.Slots // its seats; none for a spectator
	// Address is from its config, and is told only of the host and of those next in line, under [Policy.HostMigration].
	// The host's is the invite for a newcomer.
	Address string

	Ready     bool // for the next match, or to join the one that is running
	Playing   bool // or watching, in the match that is running
	Connected bool
	Owner     bool
	Host      bool // no member is, at a relay
}

// Members returns who is in the lobby, from the one who came first, or nil before [Admitted]. The caller must not change them.
func (l *Lobby[S, I]) Members() []Member { return l.members }

// Member returns the member with an ID, or false if there is none.
func (l *Lobby[S, I]) Member(id MemberID) (Member, bool) {
	if i := slices.IndexFunc(l.members, func(m Member) bool { return m.ID == id }); i >= 0 {
		return l.members[i], true
	}
	return Member{}, false
}

// Self returns this machine's own Member, which is zero before [Admitted].
func (l *Lobby[S, I]) Self() Member {
	self, _ := l.Member(MemberID(l.node.ID))
	return self
}

// Room returns the lobby's code at a relay, or "" if it has none or before [Admitted].
func (l *Lobby[S, I]) Room() string { return l.room }

// Settings returns the lobby's, which are zero before [Admitted]. The Level is nil while it is on its way, and must not be changed.
func (l *Lobby[S, I]) Settings() Settings {
	if l.node.Roster == nil {
		return Settings{}
	}
	s := l.node.Roster.Settings
	settings := Settings{Players: s.Players, Policy: policyOf(s.Policy), AutoStart: s.AutoStart, Locked: s.Locked}
	if level, _, complete := l.node.Level(); complete {
		settings.Level = level
	}
	return settings
}

// Running reports whether a match is running, with this machine or without it.
func (l *Lobby[S, I]) Running() bool { return l.node.Roster != nil && l.node.Roster.Running }

var errNotAdmitted = errors.New("netplay: this machine is not in the lobby yet; wait for the event Admitted")

func (l *Lobby[S, I]) ask(c protocol.Command) error {
	if l.err != nil {
		return l.err
	}
	if err := l.node.Ask(c); err != nil {
		return fmt.Errorf("netplay: %w", err)
	}
	return nil
}

// askAsMember is for a request that means nothing without the roster.
func (l *Lobby[S, I]) askAsMember(c protocol.Command) error {
	if l.node.Roster == nil && l.err == nil {
		return errNotAdmitted
	}
	if c.Op == protocol.OpStart || c.Op == protocol.OpFinish {
		c.Number = l.matchNumber()
	}
	return l.ask(c)
}

func (l *Lobby[S, I]) matchNumber() int {
	if l.node.Roster == nil {
		return 0
	}
	return l.node.Roster.Match
}

// SetProfile replaces this member's profile. A match keeps the one that the member had when it sat down.
func (l *Lobby[S, I]) SetProfile(profile []byte) error {
	if err := checkSize("profile", profile, protocol.MaxProfile); err != nil {
		return fmt.Errorf("netplay: %w", err)
	}
	return l.ask(protocol.Command{Op: protocol.OpProfile, Data: string(profile)})
}

// SetReady says whether this member is ready for the next match. If one is running without it, it joins that.
// Entering a match ends it, and so does a change of the players, the level or the policy.
func (l *Lobby[S, I]) SetReady(ready bool) error {
	c := protocol.Command{Op: protocol.OpReady}
	if ready {
		c.Number = 1
	}
	return l.ask(c)
}

// Seat moves a member that is not playing to free slots, or with none makes it a spectator. Only the owner can move others.
func (l *Lobby[S, I]) Seat(id MemberID, slots lockstep.Slots) error {
	return l.askAsMember(protocol.Command{Op: protocol.OpSit, Member: int(id), Slots: slots})
}

// Send gives every member a [Message], this one too, so that all see them in one order. It is no part of the simulation.
// Ten go out in a second, after a burst of 32, and it is an error for more than 64 to be waiting.
func (l *Lobby[S, I]) Send(data []byte) error { return l.say(0, data) }

// SendTo is Send for one member alone. The host can read it.
func (l *Lobby[S, I]) SendTo(id MemberID, data []byte) error {
	if id == 0 {
		return errors.New("netplay: the lobby has no member 0; call Send to reach all")
	}
	return l.say(id, data)
}

func (l *Lobby[S, I]) say(to MemberID, data []byte) error {
	if err := checkSize("message", data, MaxMessageSize); err != nil {
		return fmt.Errorf("netplay: %w", err)
	}
	return l.askAsMember(protocol.Command{Op: protocol.OpSay, Member: int(to), Data: string(data)})
}

// Change replaces the settings, for the owner. During a match only AutoStart and Locked can change.
func (l *Lobby[S, I]) Change(to Settings) error {
	c := Config{Setup: lockstep.Setup{Players: to.Players, Level: to.Level}, Policy: to.Policy}
	if to.Players < 1 || to.Players > lockstep.MaxPlayers {
		return fmt.Errorf("netplay: the Settings have %d players; a match has 1 to %d", to.Players, lockstep.MaxPlayers)
	}
	if err := errors.Join(c.complete(tickRateOf(l.game)), checkBots(l.game, to.Policy)); err != nil {
		return fmt.Errorf("netplay: %w", err)
	}
	settings := protocol.Settings{Players: to.Players, Level: sha256.Sum256(to.Level), Policy: c.Policy.wishes(), AutoStart: to.AutoStart, Locked: to.Locked}
	err := l.askAsMember(protocol.Command{Op: protocol.OpChange, Settings: settings})
	if err == nil {
		l.node.Offer(slices.Clone(to.Level))
	}
	return err
}

// Kick removes a member, for the owner. To keep it from coming back as a new one, lock the lobby.
func (l *Lobby[S, I]) Kick(id MemberID) error {
	return l.askAsMember(protocol.Command{Op: protocol.OpKick, Member: int(id)})
}

// Start begins the next match, for the owner. The others who have a seat must be ready, and the Policy's Quorum must be met.
func (l *Lobby[S, I]) Start() error { return l.askAsMember(protocol.Command{Op: protocol.OpStart}) }

// Finish ends the match for all on one tick, for the owner. Each gets [MatchEnded] with [ErrFinished].
// Call it when the game's own state says that the match is over.
func (l *Lobby[S, I]) Finish() error { return l.askAsMember(protocol.Command{Op: protocol.OpFinish}) }
