package relay

import (
	"context"
	"errors"
	"fmt"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/netplay/signalling"
)

type caller struct {
	first *route // each call starts here, since a host may have moved to another relay
	hello *protocol.Hello
}

// NewCaller returns the signalling for webrtc.NewDialer that reaches the [Answerer] with a code. It does not touch the network.
func NewCaller(relay DirectConfig, code string) (signalling.Caller, error) {
	parsed, err := wire.ParseCode(code)
	if err != nil {
		return nil, fmt.Errorf("relay: %w", err)
	}
	first, err := newRoute(relay.Address)
	if err != nil {
		return nil, fmt.Errorf("relay: %w", err)
	}
	return &caller{first, relay.hello(wire.Request{Verb: wire.VerbCall, Code: parsed})}, nil
}

func (c *caller) Call(ctx context.Context) (signalling.Call, error) {
	way, hello := route{scheme: c.first.scheme, dialer: c.first.dialer}, *c.hello
	for range 1 + maxRedirects {
		l := openLine(way.dialer, &hello)
		m, err := l.next(ctx)
		if m.Kind == wire.Ring {
			return &outgoingCall{l, m.Servers}, nil
		}
		l.conn.Close()
		to, ok := errors.AsType[redirected](err)
		switch {
		case err == nil:
			err = errors.New("relay: the answer to a call makes no sense; check that the address is a Lockstep relay's")
		case ok && way.scheme == "quic":
			err = way.aim(to.QUIC)
		case ok:
			err = way.aim(to.WebSocket)
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, errors.New("relay: the relays redirect in a circle; each must advertise an address that reaches only itself")
}

// outgoingCall has a connection to the relay of its own.
type outgoingCall struct {
	line    *line
	servers []signalling.Server
}

func (c *outgoingCall) Options() signalling.Options { return signalling.Options{Servers: c.servers} }

func (c *outgoingCall) Send(message string) {
	c.line.send(wire.Direct{Kind: wire.Signal, Text: message})
}

func (c *outgoingCall) Receive(ctx context.Context) (string, error) {
	for {
		if m, err := c.line.next(ctx); m.Kind == wire.Signal || err != nil {
			return m.Text, err
		}
	}
}

func (c *outgoingCall) Close() { c.line.conn.Close() }
