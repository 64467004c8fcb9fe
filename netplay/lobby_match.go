package netplay

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

// playing is a lobby's part in its matches.
type playing[S, I any] struct {
	current *Session[S, I] // nil between two; the game is not shown it until it is admitted
	number  int
	entry   int
	retries int // of this entry, on this connection
	replay  *matchReplay
	// finished waits until the match is over for all, so that a game can answer it by changing the settings.
	finished *MatchEnded

	session       *Session[S, I] // the last that was admitted
	sessionNumber int
}

// maxRetries is how often a machine enters a match again by itself, when it has lost its place through no fault of its own.
const maxRetries = 3

// Session returns this machine's part in the match, or in the last one, or nil before the first [MatchStarted].
// Use it as any other, but leave its Update to the lobby. Closing it leaves the match, and not the lobby.
func (l *Lobby[S, I]) Session() *Session[S, I] { return l.session }

// followRoster enters the match that the host has given this machine a part in.
func (l *Lobby[S, I]) followRoster() {
	r := l.node.Roster
	if r == nil {
		return
	}
	if !r.Running || r.Match != l.number {
		l.tellFinished()
	}
	self := r.Find(l.node.ID)
	level, _, complete := l.node.Level()
	if self.Entry == 0 || self.Entry == l.entry && r.Match == l.number || !complete {
		return
	}
	if s := l.current; s != nil && s.playout.end != nil && self.Slots == 0 {
		return // a delayed spectator watches one match to its end before the next
	}
	l.abandonMatch(fmt.Errorf("%w: it has gone on without this machine", ErrClosed))
	l.number, l.entry = r.Match, self.Entry
	config := l.config.Config
	config.Setup = lockstep.Setup{Players: r.Settings.Players, Level: level, Headless: config.Setup.Headless}
	config.Policy, config.Token, config.Room, config.Pass = Policy{}, Token{}, "", ""
	config.Seats, config.Spectate = self.Slots.Len(), self.Slots == 0
	if open := l.config.RecordMatch; open != nil {
		l.replay = &matchReplay{open: open, number: r.Match}
		config.Record = l.replay
	}
	var err error
	if l.current, err = newSession(l.game, config, l.node.Dialer(self.Entry), r.Settings.Policy.HostMigration); err != nil {
		l.leaveMatch()
		l.closeMatch(err)
		return
	}
	l.current.membership = &Admitted{Token: l.config.Token, Room: l.room}
}

func (l *Lobby[S, I]) updateMatch(now time.Time) {
	s := l.current
	if s == nil {
		return
	}
	s.background.lastInput, s.unshown = l.lastInput, s != l.session
	err := s.updateWhile(l.loop.Active(), now)
	if s != l.session && s.client.Welcome != nil {
		l.session, l.sessionNumber = s, l.number
		l.emit(MatchStarted{l.number})
	}
	switch {
	case err == nil:
		return
	case l.retries >= maxRetries || !errors.Is(err, ErrHostLost) && !errors.Is(err, errNoPlace):
		l.leaveMatch()
	case s != l.session:
		l.current, l.entry, l.retries = nil, 0, l.retries+1
		return
	default:
		l.entry, l.retries = 0, l.retries+1
	}
	l.closeMatch(err)
}

func (l *Lobby[S, I]) leaveMatch() {
	l.retries = 0
	_ = l.node.Ask(protocol.Command{Op: protocol.OpOut, Number: l.entry}) // which is never refused
}

func (l *Lobby[S, I]) abandonMatch(reason error) {
	l.tellFinished()
	s := l.current
	if s == nil {
		return
	}
	if s.ending == nil {
		s.end(reason)
	}
	s.announceEnd()
	l.closeMatch(s.err)
	l.tellFinished()
}

func (l *Lobby[S, I]) closeMatch(why error) {
	if r := l.replay; r != nil && r.file != nil {
		if err := r.file.Close(); err != nil {
			l.emit(Problem{fmt.Errorf("netplay: the replay of match %d was not saved: %w", l.number, err)})
		}
	}
	l.current, l.replay, l.finished = nil, nil, &MatchEnded{l.number, why}
	if !errors.Is(why, ErrFinished) {
		l.tellFinished()
	}
}

func (l *Lobby[S, I]) tellFinished() {
	if l.finished != nil {
		l.emit(*l.finished)
	}
	l.finished = nil
}

// matchReplay opens its file only when there is something to write.
type matchReplay struct {
	open   func(number int) (io.WriteCloser, error)
	number int
	file   io.WriteCloser
}

func (r *matchReplay) Write(data []byte) (int, error) {
	if r.file == nil {
		file, err := r.open(r.number)
		if err != nil {
			return 0, err
		}
		r.file = file
	}
	return r.file.Write(data)
}
