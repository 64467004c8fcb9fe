package netplay

import (
	"errors"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/plain"
)

// listener is a Session as its client sees it, which keeps these methods out of the Session's own.
type listener[S, I any] Session[S, I]

func (l *listener[S, I]) session() *Session[S, I] { return (*Session[S, I])(l) }

func (l *listener[S, I]) Admitted() {
	w := l.client.Welcome
	admitted := Admitted{w.Slots, Token(w.Token), plain.Line(w.Room)}
	if member := l.membership; member != nil { // the match's own token is of no use to a new process
		admitted.Token, admitted.Room = member.Token, member.Room
	}
	l.session().emit(admitted)
	if w.Revision == 0 && l.wishes.Additions != (protocol.Additions{}) {
		l.session().emit(Problem{errors.New("netplay: the host is of an older release, which ignores the Policy's Reconnect, SpectatorDelay, SendEvery, Pausing and Bots; update it")})
	}
}

func (l *listener[S, I]) Load(at protocol.Load, snapshot []byte, sums protocol.Sums) {
	if len(snapshot) > 0 {
		l.session().emit(Downloading{len(snapshot), len(snapshot)})
	}
	l.pending, l.halted = &load{at, snapshot, sums}, true
}

func (l *listener[S, I]) Verified(tick int64) {
	if l.sim != nil && !l.halted {
		l.session().verify(tick)
	}
}

func (l *listener[S, I]) Provide(content protocol.Content, tick int64) (data []byte) {
	if content == protocol.Level {
		return l.config.Setup.Level
	}
	l.visit(tick, func() {
		if content == protocol.Capture {
			data = l.sim.Capture().Bytes()
		} else {
			data, _ = l.sim.Marshal() // if the state has callbacks, the newcomer runs the inputs instead
		}
	})
	return data
}

func (l *listener[S, I]) Desync(d protocol.Desync) {
	if d.Yours {
		l.Verified(d.Tick - 1)
		l.halted, l.pending = true, nil
	}
	l.session().emit(Desync{d.Tick, d.Minority, d.Yours})
}

func (l *listener[S, I]) DesyncFile(data []byte) {
	if l.files++; l.files <= maxFiles {
		l.session().emit(DesyncFile{data})
	}
}

func (l *listener[S, I]) Waiting(slots lockstep.Slots) { l.session().emit(Waiting{slots}) }

func (l *listener[S, I]) Interrupted(silent bool) {
	if silent {
		l.session().emit(Interrupted{})
	} else {
		l.session().emit(Resumed{})
	}
}

func (l *listener[S, I]) Refused(r *protocol.Refusal) {
	l.session().emit(Problem{errors.New("netplay: " + r.Text)})
}
