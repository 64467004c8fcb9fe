package relay

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/transport"
)

// DirectConfig names a relay that only introduces players, who then connect with package netplay/webrtc.
type DirectConfig struct {
	Address string // ws://, wss:// or quic://
	Pass    string // if the relay asks for one. It is shown again at each redial, so it should last the evening
	Game    string // the game's Name, if the pass is for one game
}

func (d DirectConfig) hello(request wire.Request) *protocol.Hello {
	// A hello must have a tick rate and players, which the relay ignores here.
	return &protocol.Hello{Protocol: protocol.Version, Terms: protocol.Terms{Game: d.Game, TickRate: 1, Players: 1}, Room: request.Room(), Pass: d.Pass}
}

// line is a connection to a relay that carries [wire.Direct] messages. One goroutine reads it.
// Others may send and close, which both of a relay's transports allow.
type line struct {
	conn transport.Conn
	wake chan struct{}
}

func openLine(dialer transport.Dialer, hello *protocol.Hello) *line {
	l := &line{conn: dialer.Dial(), wake: make(chan struct{}, 1)}
	l.conn.Notify(l.wake)
	l.conn.Send(transport.Reliable, new(protocol.Codec).Encode(hello))
	return l
}

func (l *line) send(m wire.Direct) { l.conn.Send(transport.Reliable, m.Encode()) }

// redirected is the error from a line whose host is listed at another relay.
type redirected struct{ wire.Addresses }

func (redirected) Error() string { return "relay: the host is listed at another relay" }

// poll returns the next message, or one with no kind if none has come.
func (l *line) poll() (wire.Direct, error) {
	for {
		channel, data, err := l.conn.Receive()
		switch {
		case err != nil:
			// Not wrapped: a relay that has gone says nothing about the host.
			return wire.Direct{}, errors.New("relay: the connection to the relay failed: " + err.Error())
		case data == nil:
			return wire.Direct{}, nil
		case channel != transport.Reliable:
		case wire.IsDirect(data):
			return wire.ParseDirect(data)
		case wire.IsRedirect(data):
			to, err := wire.ParseRedirect(data)
			if err == nil {
				err = redirected{to.Addresses}
			}
			return wire.Direct{}, err
		default:
			message, _ := new(protocol.Codec).Decode(data) // what it cannot read is of a later release
			if end, ok := message.(*protocol.End); ok {
				return wire.Direct{}, explainEnd(end)
			}
		}
	}
}

func (l *line) next(ctx context.Context) (wire.Direct, error) {
	for {
		if m, err := l.poll(); m.Kind != 0 || err != nil {
			return m, err
		}
		select {
		case <-l.wake:
		case <-ctx.Done():
			return wire.Direct{}, fmt.Errorf("relay: the relay did not answer; check its address, and the network: %w", ctx.Err())
		}
	}
}

// refusedError is a refusal that asking again will not change.
type refusedError string

func (e refusedError) Error() string { return "relay: " + string(e) }

func (refusedError) Unwrap() error { return netplay.ErrRefused }

// unknownRoom starts what a relay from before direct matches answers, since it takes any request for a wrong code.
const unknownRoom = "no room has this code"

func explainEnd(end *protocol.End) error {
	switch {
	case strings.HasPrefix(end.Text, unknownRoom):
		return refusedError("this relay is of an older release, which cannot introduce players for a direct match; update it, or play in one of its rooms")
	case end.Reason == protocol.HostClosed:
		return fmt.Errorf("relay: %w: %s", transport.ErrGone, end.Text)
	case end.Reason == protocol.Full || end.Reason == protocol.TimedOut:
		return errors.New("relay: " + end.Text)
	}
	return refusedError(end.Text)
}
