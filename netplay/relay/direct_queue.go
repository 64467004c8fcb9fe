package relay

import (
	"errors"
	"fmt"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/hidden"
	"github.com/lockstep/lockstep/internal/match/pipe"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/transport"
)

// Group is the players whom a queue has matched for a direct match.
type Group struct {
	Hosts bool   // this player is to host, on the listener of its [Answerer]
	Code  string // the host's, which the others give to [NewCaller]
}

// DirectTicket is a wait for a [Group]. It is not safe for concurrent use.
type DirectTicket struct {
	own    *Answerer
	hello  *protocol.Hello
	line   *line // nil until own is listed, so that no group is sent to a code that does not work yet
	beatAt time.Time
	group  *Group
	err    error

	background *hidden.Loop
}

// QueueDirect is [Queue] for a direct match, at the relay of own. The player who has waited longest is told to host,
// so each must be ready to, with an Answerer. The ticket never closes that.
func QueueDirect[S, I any](game lockstep.Game[S, I], config netplay.Config, own *Answerer, queue string) (*DirectTicket, error) {
	config.Room, config.Pass = wire.Request{Verb: wire.VerbQueue, Code: own.code, Queue: queue}.Room(), own.relay.Pass
	if _, err := wire.ParseRequest(config.Room); err != nil {
		return nil, fmt.Errorf("relay: %w", err)
	}
	hello, err := helloOf(game, config)
	if err != nil {
		return nil, err
	}
	t := &DirectTicket{own: own, hello: hello}
	t.background = hidden.Start(t.advance)
	return t, nil
}

// pairDialer hands out one end of a connection within this process.
type pairDialer struct{ conn transport.Conn }

func (d pairDialer) Dial() transport.Conn { return d.conn }

// helloOf returns what a session would say first, which has all that the players of a match must have alike.
func helloOf[S, I any](game lockstep.Game[S, I], config netplay.Config) (*protocol.Hello, error) {
	near, far := pipe.Pair()
	migrates := config.Policy.HostMigration // which only a lobby takes
	config.Record, config.Token, config.Policy.HostMigration = nil, netplay.Token{}, false
	session, err := netplay.Join(game, config, pairDialer{near})
	if err != nil {
		return nil, err
	}
	defer session.Close() //nolint:errcheck // it has no recording and no listeners
	_, data, _ := far.Receive()
	message, err := new(protocol.Codec).Decode(data)
	if hello, ok := message.(*protocol.Hello); ok && err == nil {
		hello.Wishes.HostMigration = migrates
		return hello, nil
	}
	return nil, errors.Join(errors.New("relay: the game cannot be described to the relay; shorten its name, version and pass"), err)
}

// Poll returns the group once there is one, and nil until then. Call it once a frame. It never waits. An error ends the ticket.
func (t *DirectTicket) Poll(now time.Time) (*Group, error) {
	t.background.Enter(now)
	defer t.background.Leave()
	t.advance(now)
	return t.group, t.err
}

func (t *DirectTicket) advance(now time.Time) {
	if t.group != nil || t.err != nil {
		return
	}
	if t.group, t.err = t.update(now); t.group != nil || t.err != nil {
		t.stop()
	}
}

func (t *DirectTicket) update(now time.Time) (*Group, error) {
	listed, err := t.own.Listed()
	if !listed {
		return nil, err
	}
	if t.line == nil {
		t.line = openLine(t.own.dialer, t.hello)
	}
	if now.Sub(t.beatAt).Abs() >= wire.HeartbeatInterval {
		t.beatAt = now
		t.line.conn.Send(transport.Reliable, wire.Heartbeat())
	}
	m, err := t.line.poll()
	if m.Kind != wire.Matched {
		return nil, err
	}
	code, err := wire.ParseCode(m.Text)
	if err != nil {
		return nil, fmt.Errorf("relay: %w", err)
	}
	return &Group{Hosts: code == t.own.code, Code: string(code)}, nil
}

func (t *DirectTicket) stop() {
	t.background.Stop()
	if t.line != nil {
		t.line.conn.Close()
	}
}

// Cancel gives up the wait. It never waits. Poll then returns [ErrCancelled], unless the ticket had already ended.
func (t *DirectTicket) Cancel() {
	if t.group == nil && t.err == nil {
		t.err = ErrCancelled
		t.stop()
	}
}
