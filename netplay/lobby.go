package netplay

import (
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"slices"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/hidden"
	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/internal/match/party"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

// Lobby is one machine's part in a group that plays one match after another, on one connection. It is not safe for concurrent use.
//
// Its owner decides the settings, starts matches and can kick. That is the host, or at a relay the member who came first.
// No method but Close waits for the network. A request takes effect when the host has answered, and one that the host refuses gives a [Problem].
type Lobby[S, I any] struct {
	game      lockstep.Game[S, I]
	config    LobbyConfig
	node      *party.Node
	listeners []transport.Listener

	members []Member
	room    string
	playing[S, I]

	loop      *hidden.Loop
	lastInput func(slot int) I
	reportAt  time.Time
	reported  int // bytes of the level
	events    []Event
	err       error
}

// HostLobby opens a lobby on the listeners, and enters it. The host runs inside [Lobby.Update], and Close closes the listeners.
// After an error they are still open.
func HostLobby[S, I any](game lockstep.Game[S, I], config LobbyConfig, listeners ...transport.Listener) (*Lobby[S, I], error) {
	if config.Token != (Token{}) {
		return nil, errors.New("netplay: a new lobby knows no Token; leave it zero, or call JoinLobby with the Address of any member")
	}
	return newLobby(game, config, nil, listeners)
}

// JoinLobby starts to connect to a lobby, and returns at once. The listeners are for [Policy.HostMigration]: see [LobbyConfig.Address].
func JoinLobby[S, I any](game lockstep.Game[S, I], config LobbyConfig, dialer transport.Dialer, listeners ...transport.Listener) (*Lobby[S, I], error) {
	if dialer == nil {
		return nil, errors.New("netplay: JoinLobby needs a dialer; make one with package quic, websocket, webrtc or memnet")
	}
	return newLobby(game, config, dialer, listeners)
}

func newLobby[S, I any](game lockstep.Game[S, I], config LobbyConfig, dialer transport.Dialer, listeners []transport.Listener) (*Lobby[S, I], error) {
	hello, err := knock(game, &config, len(listeners) > 0)
	if err != nil {
		return nil, fmt.Errorf("netplay: %w", err)
	}
	returning := config.Token != Token{}
	if !returning {
		_, _ = rand.Read(config.Token[:]) // it cannot fail
	}
	l := &Lobby[S, I]{game: game, config: config, listeners: listeners}
	l.node = party.NewNode(party.NodeConfig{
		Hello: hello, Secret: protocol.Token(config.Token), Returning: returning, Level: config.Setup.Level, Timeout: config.Timeout,
		Dialer: dialer, Listeners: listeners, Dial: config.Dial,
		Server: party.Config{Timeout: config.Timeout, BeginMatch: l.hostMatch},
	}, (*lobbyListener[S, I])(l))
	l.loop = hidden.Start(l.update)
	return l, nil
}

func (l *Lobby[S, I]) hostMatch(number int) host.Config {
	if seed := l.config.Setup.Seed; seed != 0 && !l.config.FreshSeed {
		return host.Config{Seed: seed + uint64(number) - 1}
	}
	return host.Config{Seed: mathrand.Uint64()}
}

// Update moves the lobby on, and its match if there is one. Call it once a frame, in place of [Session.Update], with the same input.
// It never waits for the network. On the frame in which a match begins, it runs the self-test that [Join] does.
//
// The error is nil until this machine is out of the lobby, and then says why.
func (l *Lobby[S, I]) Update(now time.Time, input func(slot int) I) error {
	l.loop.Enter(now)
	defer l.loop.Leave()
	l.lastInput = input
	l.update(now)
	return l.err
}

func (l *Lobby[S, I]) update(now time.Time) {
	if l.err != nil {
		return
	}
	err := l.node.Receive(now)
	l.updateMatch(now)
	if err != nil {
		l.end(explain(err))
		return
	}
	l.followRoster()
	l.node.Flush(now)
	if data, size, complete := l.node.Level(); !complete && size > 0 && len(data) != l.reported && !now.Before(l.reportAt) {
		l.reportAt, l.reported = now.Add(progressInterval), len(data)
		l.emit(Downloading{len(data), size})
	}
}

func (l *Lobby[S, I]) end(reason error) (closing []<-chan struct{}) {
	l.loop.Stop()
	// A host's own seat is the next host's to take out, so that no frame is sent that only some would get.
	closing = l.node.Close()
	if l.err == nil {
		l.abandonMatch(reason)
		l.err = fmt.Errorf("netplay: %w", reason)
		l.emit(Ended{l.err})
	}
	return closing
}

// Close leaves the lobby. On the host it ends the lobby for all, or under [Policy.HostMigration] hands it over.
// It waits up to two seconds for the goodbye to get out. The error is from a listener.
func (l *Lobby[S, I]) Close() (err error) {
	for _, done := range l.end(ErrClosed) {
		<-done
	}
	for _, listener := range l.listeners {
		err = errors.Join(err, listener.Close())
	}
	l.listeners = nil
	return err
}

// Events appends to list what has happened in the lobby since the last call, and returns it. The last 1,024 are kept,
// or 65,536 in a browser. A match's own events come from its Session.
func (l *Lobby[S, I]) Events(list []Event) []Event {
	list = append(list, l.events...)
	l.events = slices.Delete(l.events, 0, len(l.events))
	return list
}

func (l *Lobby[S, I]) emit(e Event) {
	if len(l.events) >= maxHiddenEvents || l.loop == nil && len(l.events) >= maxEvents {
		l.events = slices.Delete(l.events, 0, 1)
	}
	l.events = append(l.events, e)
}
