package main

import (
	"errors"
	"io"
	"strings"
	"unicode"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/relay"
)

// lobby is the controls that find an opponent through the relay.
type lobby[S, I any] struct {
	duel[S, I]
	inLockstep bool
	ticket     *relay.Ticket[S, I]
	queued     bool // and not in a room
	next       *online[S, I]

	typing bool
	code   string
}

const codeLength = 8

func (l *lobby[S, I]) update(a *app) {
	switch {
	case l.ticket != nil:
		l.wait(a)
	case l.typing:
		l.askForCode(a)
	default:
		l.offer(a)
	}
}

func (l *lobby[S, I]) offer(a *app) {
	if a.barButton("Find a match (F)", false) || a.key(ebiten.KeyF) {
		l.queued = true
		l.enter(a, func(game lockstep.Game[S, I], config netplay.Config) (*relay.Ticket[S, I], error) {
			return relay.Queue(game, config, a.relay, "")
		})
	}
	if a.barButton("Open a room (O)", false) || a.key(ebiten.KeyO) {
		l.enter(a, func(game lockstep.Game[S, I], config netplay.Config) (*relay.Ticket[S, I], error) {
			return relay.Create(game, config, a.relay)
		})
	}
	if a.barButton("Join by code (J)", false) || a.key(ebiten.KeyJ) {
		l.typing, l.code = true, ""
	}
	a.barLabel(dimColor, 15, "in")
	if a.barButton("Rollback", !l.inLockstep) {
		l.inLockstep = false
	}
	if a.barButton("Lockstep", l.inLockstep) {
		l.inLockstep = true
	}
}

func (l *lobby[S, I]) askForCode(a *app) {
	for _, r := range ebiten.AppendInputChars(nil) {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) && len(l.code) < codeLength {
			l.code += strings.ToUpper(string(r))
		}
	}
	if a.key(ebiten.KeyBackspace) {
		l.code = l.code[:max(0, len(l.code)-1)]
	}
	l.typing = !a.barButton("Cancel", false)
	a.barLabel(textColor, 16, "Type the room's code:")
	shown := l.code + strings.Repeat("_", codeLength-len(l.code))
	a.barLabel(accentColor, 22, shown[:codeLength/2]+"-"+shown[codeLength/2:])
	if len(l.code) == codeLength {
		l.typing = false
		l.enter(a, func(game lockstep.Game[S, I], config netplay.Config) (*relay.Ticket[S, I], error) {
			return relay.Join(game, config, a.relay, l.code)
		})
	}
}

func (l *lobby[S, I]) enter(a *app, how func(lockstep.Game[S, I], netplay.Config) (*relay.Ticket[S, I], error)) {
	l.next = &online[S, I]{duel: l.duel, view: l.newView(), file: &lateFile{store: a.store, game: l.game.Name}}
	config := netplay.Config{
		Setup:  lockstep.Setup{Level: l.level(a)},
		Policy: netplay.Policy{Mode: netplay.Rollback, Ticks: int64(a.matchSeconds * l.game.TickRate), Recover: true},
		Record: l.next.file,
	}
	if l.inLockstep {
		config.Policy.Mode = netplay.Lockstep
	}
	var err error
	l.ticket, err = how(l.game, config)
	a.fail(err)
}

func (l *lobby[S, I]) wait(a *app) {
	session, err := l.ticket.Poll(a.now)
	switch {
	case session != nil:
		next := l.next
		l.ticket = nil
		a.show(next.begin(a, session), nil)
	case errors.Is(err, netplay.ErrHostLost):
		l.cancel()
		a.say(badColor, "The relay at "+a.relay+" does not answer. Start lockstep-relay, or name another with --relay.")
	case err != nil || a.barButton("Cancel", false):
		l.cancel()
		a.fail(err)
	case l.queued:
		a.barLabel(textColor, 16, "Looking for an opponent. Play on meanwhile.")
	case l.ticket.Code() == "":
		a.barLabel(textColor, 16, "Calling the relay…")
	default:
		a.barLabel(textColor, 16, "Play on until a friend joins with the code")
		a.barLabel(accentColor, 22, l.ticket.Code())
	}
}

func (l *lobby[S, I]) cancel() {
	if l.ticket != nil {
		l.ticket.Cancel()
	}
	l.ticket, l.queued = nil, false
}

// lateFile is made by its first write, so that a wait which is cancelled leaves no replay.
type lateFile struct {
	store *store
	game  string
	file  io.WriteCloser
}

func (f *lateFile) Write(p []byte) (int, error) {
	if f.file == nil {
		f.file = f.store.create(stampedName(f.game, replayEnding))
	}
	return f.file.Write(p)
}

func (f *lateFile) Close() error {
	if f.file == nil {
		return nil
	}
	return f.file.Close()
}
