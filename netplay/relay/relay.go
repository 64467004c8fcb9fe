// Package relay finds a match through a lockstep-relay server: in a new room, in a friend's, or from a queue.
//
// [Create], [Join] and [Queue] return a [Ticket] without waiting for the network. The game goes on with whatever it was
// doing, and calls [Ticket.Poll] once a frame until that returns an ordinary [netplay.Session]. Like [netplay.Join],
// the three first run 60 ticks of the game, as the self-test for the handshake.
//
// An address is one that the relay prints when it starts: ws://, wss:// or quic://. A browser can use only the first two.
// If the relay asks for a signed pass, it goes in the Config's Pass. The relay chooses the seed.
package relay

import (
	"errors"
	"fmt"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/hidden"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/netplay"
)

// ErrCancelled is what [Ticket.Poll] returns after [Ticket.Cancel].
var ErrCancelled = errors.New("relay: the ticket was cancelled")

// Create opens a room with the Config's Policy. [Ticket.Code] is what to tell the other players.
func Create[S, I any](game lockstep.Game[S, I], config netplay.Config, address string) (*Ticket[S, I], error) {
	config.Room = ""
	return newTicket(game, config, address, false)
}

// Join enters the room with a code, in any letter case and with or without its hyphen.
// With the Config's Token, it takes a place in that room again.
func Join[S, I any](game lockstep.Game[S, I], config netplay.Config, address, code string) (*Ticket[S, I], error) {
	parsed, err := wire.ParseCode(code)
	if err != nil {
		return nil, fmt.Errorf("relay: %w", err)
	}
	config.Room = string(parsed)
	return newTicket(game, config, address, false)
}

// Queue waits until there are players for all slots who have the same build, Setup, Policy and queue.
// The queue is any name of up to 64 bytes, such as a region or a skill band, and may be empty.
//
// A ticket that has not been polled for five seconds is passed over until it is polled again. In a hidden browser
// tab, a ticket polls itself.
func Queue[S, I any](game lockstep.Game[S, I], config netplay.Config, address, queue string) (*Ticket[S, I], error) {
	config.Room = wire.QueueRoom(queue)
	if _, _, err := wire.ParseQueue(config.Room); err != nil {
		return nil, fmt.Errorf("relay: %w", err)
	}
	return newTicket(game, config, address, true)
}

// maxMisses is how often a ticket queues again after it could not get into its room. More would hide a broken relay.
const maxMisses = 2

// Ticket is a wait for a match to start. It is not safe for concurrent use.
type Ticket[S, I any] struct {
	game    lockstep.Game[S, I]
	config  netplay.Config
	address string
	queued  bool

	route   *route
	session *netplay.Session[S, I]
	beatAt  time.Time
	misses  int
	started bool
	taken   bool // Poll has returned the session
	err     error

	background *hidden.Loop
}

func newTicket[S, I any](game lockstep.Game[S, I], config netplay.Config, address string, queued bool) (*Ticket[S, I], error) {
	t := &Ticket[S, I]{game: game, config: config, address: address, queued: queued}
	if err := t.connect(); err != nil {
		return nil, err
	}
	t.background = hidden.Start(t.advance)
	return t, nil
}

func (t *Ticket[S, I]) connect() error {
	route, err := newRoute(t.address)
	if err != nil {
		return fmt.Errorf("relay: %w", err)
	}
	t.route = route
	t.session, err = netplay.Join(t.game, t.config, route)
	return err
}

// Poll returns the session once the match has started, and nil until then. Call it once a frame. It never waits.
//
// The session has its Sim, and all its events are still to be read. From then on, call its Update in place of Poll.
// An error ends the ticket. It is [ErrCancelled], or one that [netplay.Session.Update] could return.
func (t *Ticket[S, I]) Poll(now time.Time) (*netplay.Session[S, I], error) {
	t.background.Enter(now)
	defer t.background.Leave()
	t.advance(now)
	if t.started && t.err == nil {
		t.taken = true
		return t.session, nil
	}
	return nil, t.err
}

func (t *Ticket[S, I]) advance(now time.Time) {
	if !t.started && t.err == nil {
		t.update(now)
	}
	if t.started || t.err != nil {
		t.background.Stop() // a session that has started looks after itself
	}
}

func (t *Ticket[S, I]) update(now time.Time) {
	err := t.session.Update(now, nil)
	switch {
	case t.session.Sim() != nil:
		t.started = true
	case t.queued && t.route.code != "" && errors.Is(err, netplay.ErrClosed):
		t.err = t.connect() // somebody who was matched never came, so back to the queue
	case t.queued && t.route.redirected && err != nil && t.misses < maxMisses:
		t.misses++
		t.err = t.connect()
	case err != nil:
		t.err = err
	case t.queued && now.Sub(t.beatAt).Abs() >= wire.HeartbeatInterval:
		t.beatAt = now
		t.route.beat()
	}
}

// Code returns the room's code, as in 7KQ2-M9XD, or "" until the relay has admitted this player to a room.
func (t *Ticket[S, I]) Code() string { return string(t.route.code) }

// Cancel gives up the wait. It never waits, and does nothing once Poll has returned a session or an error.
func (t *Ticket[S, I]) Cancel() {
	if !t.taken && t.err == nil {
		t.err = ErrCancelled
		t.background.Stop()
		go t.session.Close() //nolint:errcheck // nobody wants its recording, and there are no listeners
	}
}
