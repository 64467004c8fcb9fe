package relay

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/netplay/websocket"
)

// maxRedirects is more than an honest cluster needs: one from a queue, and one if the address is a load balancer's.
const maxRedirects = 4

// route is a [transport.Dialer] that follows redirects, and afterwards dials the room's owner directly.
type route struct {
	scheme string
	dialer transport.Dialer
	code   wire.Code
	last   *conn

	redirected bool
	beats      bool // its connections tell a queue that they are alive, since there is no ticket to do that
}

func newRoute(address string) (*route, error) {
	r := new(route)
	return r, r.aim(address)
}

// aim changes nothing if it fails, since a session that has been admitted goes on dialling.
func (r *route) aim(address string) (err error) {
	var dialer transport.Dialer
	scheme, _, _ := strings.Cut(strings.TrimSpace(address), "://")
	switch {
	case scheme == "ws" && r.scheme != "" && r.scheme != "ws":
		err = errors.New("the room's relay has no encryption and this one has; give every relay a wss:// address")
	case scheme == "ws" || scheme == "wss":
		dialer, err = websocket.NewDialer(address)
	case scheme == "quic":
		dialer, err = quicDialer(address)
	default:
		err = fmt.Errorf("%.80q is not a relay's address; one looks like wss://example.com/play or quic://example.com:7780", address)
	}
	if err == nil {
		r.scheme, r.dialer = scheme, dialer
	}
	return err
}

// Dial implements [transport.Dialer].
func (r *route) Dial() transport.Conn {
	r.last = &conn{Conn: r.dialer.Dial(), route: r}
	return r.last
}

func (r *route) beat() {
	if !r.last.welcomed {
		r.last.Conn.Send(transport.Reliable, wire.Heartbeat())
	}
}

// conn looks like one connection to a session, however many it takes to be welcomed.
type conn struct {
	transport.Conn
	route     *route
	hello     *protocol.Hello
	wake      chan<- struct{}
	redirects int
	welcomed  bool
	beatAt    time.Time
}

func (c *conn) Send(channel transport.Channel, data []byte) {
	if c.hello == nil {
		message, _ := new(protocol.Codec).Decode(data) // the session has just encoded it
		c.hello, _ = message.(*protocol.Hello)
	}
	c.Conn.Send(channel, data)
}

func (c *conn) Notify(wake chan<- struct{}) {
	c.wake = wake
	c.Conn.Notify(wake)
}

func (c *conn) Receive() (transport.Channel, []byte, error) {
	if c.route.beats && !c.welcomed && c.hello != nil && time.Since(c.beatAt) >= wire.HeartbeatInterval {
		c.beatAt = time.Now()
		c.Conn.Send(transport.Reliable, wire.Heartbeat())
	}
	channel, data, err := c.Conn.Receive()
	if c.welcomed || data == nil || channel != transport.Reliable {
		return channel, data, err
	}
	if wire.IsRedirect(data) {
		return 0, nil, c.follow(data)
	}
	message, _ := new(protocol.Codec).Decode(data) // the session reports what is wrong with it
	if _, ok := message.(*protocol.Challenge); ok {
		c.welcomed = true
	}
	if welcome, ok := message.(*protocol.Welcome); ok {
		c.welcomed = true
		c.route.code, _ = wire.ParseCode(welcome.Room) // a player's own host has no code
	}
	return channel, data, err
}

func (c *conn) follow(message []byte) error {
	to, err := wire.ParseRedirect(message)
	if err != nil {
		return err
	}
	if c.redirects++; c.redirects > maxRedirects {
		return errors.New("the relays redirect in a circle; each must advertise an address that reaches only itself")
	}
	address := to.WebSocket
	if c.route.scheme == "quic" {
		address = to.QUIC
	}
	if c.route.redirected = true; to.Addresses != (wire.Addresses{}) { // none means the same relay
		if err := c.route.aim(address); err != nil {
			return err
		}
	}
	c.Close()
	if c.Conn, c.hello.Room = c.route.dialer.Dial(), string(to.Room); c.wake != nil {
		c.Conn.Notify(c.wake)
	}
	c.Conn.Send(transport.Reliable, new(protocol.Codec).Encode(c.hello))
	return nil
}
