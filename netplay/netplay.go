// Package netplay makes any [lockstep.Game] a multiplayer game by exchanging only inputs.
//
// One machine calls [Host] and the others call [Join]. Each then calls [Session.Update] once a frame, and draws
// [Session.Sim]. The host orders all inputs, joins and leaves into one log, and compares the checksum of every
// confirmed tick. Lockstep and rollback differ only in how far a player may run ahead of that log.
//
// [HostLobby] and [JoinLobby] keep the same players together for many matches, with profiles, messages and a host who may leave.
//
// The package opens no sockets. Packages quic, websocket and memnet do.
package netplay

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/hidden"
	"github.com/lockstep/lockstep/internal/match/client"
	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/internal/match/pipe"
	"github.com/lockstep/lockstep/netplay/transport"
)

// Join starts to connect to a match, and returns at once. Before that it runs the game for a second of play,
// as a self-test for the handshake.
func Join[S, I any](game lockstep.Game[S, I], config Config, dialer transport.Dialer) (*Session[S, I], error) {
	if dialer == nil {
		return nil, errors.New("netplay: Join needs a dialer; make one with package quic, websocket or memnet")
	}
	if config.Policy.HostMigration {
		return nil, errors.New("netplay: only a lobby can change its host; call HostLobby and JoinLobby, or leave Policy.HostMigration off")
	}
	s, err := newSession(game, config, dialer, false)
	if err == nil {
		s.background.loop = hidden.Start(s.updateInPage)
	}
	return s, err
}

// newSession dials. With wholeMatch, the session asks for the checksums that a snapshot skips, as a future host needs them.
func newSession[S, I any](game lockstep.Game[S, I], config Config, dialer transport.Dialer, wholeMatch bool) (*Session[S, I], error) {
	s := &Session[S, I]{game: game}
	hello, err := s.prepare(config)
	if err != nil {
		return nil, fmt.Errorf("netplay: %w", err)
	}
	hello.Records = hello.Records || wholeMatch
	s.wishes, s.budget = hello.Wishes, newBudget(s.config.FrameBudget, hello.Terms.TickRate)
	s.client = client.New(hello, dialer, (*listener[S, I])(s), s.config.delay(), s.config.Timeout)
	return s, nil
}

// Host opens a match on the listeners, and joins it. The host runs inside [Session.Update], and Close closes the listeners.
// After an error they are still open.
func Host[S, I any](game lockstep.Game[S, I], config Config, listeners ...transport.Listener) (*Session[S, I], error) {
	if config.Token != (Token{}) {
		return nil, errors.New("netplay: a new match knows no Token; leave it zero, or call Join")
	}
	near, far := pipe.Pair()
	s, err := Join(game, config, ownHost{near})
	if err != nil {
		return nil, err
	}
	s.listeners, s.client.Local = listeners, true
	if config.FreshSeed {
		config.Setup.Seed = rand.Uint64()
	}
	s.host = host.New(host.Config{Policy: s.wishes, Seed: config.Setup.Seed, Timeout: s.config.Timeout})
	// First, so that this build is the one that others must match.
	s.host.Accept(far)
	return s, nil
}

// ownHost dials the host in this process.
type ownHost struct{ conn transport.Conn }

func (h ownHost) Dial() transport.Conn { return h.conn }

// maxAccepts keeps a flood of connections from holding up a frame.
const maxAccepts = 64

func (s *Session[S, I]) acceptFrom(l transport.Listener) {
	for range maxAccepts {
		select {
		case conn := <-l.Incoming():
			s.host.Accept(conn)
		default:
			return
		}
	}
}
