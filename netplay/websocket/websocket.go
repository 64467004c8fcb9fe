// Package websocket carries a match over WebSocket, for browsers and for networks that block UDP.
//
// TCP makes every packet wait for a lost one, so prefer package quic where it can be had.
// Only wss:// is encrypted. The dialer works under GOOS=js too.
package websocket

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	ws "github.com/coder/websocket"

	"github.com/lockstep/lockstep/internal/match/pipe"
	"github.com/lockstep/lockstep/netplay/transport"
)

// subprotocol names the framing: each binary message is a channel's number and then its bytes.
const subprotocol = "lockstep.1"

const dialTimeout = 10 * time.Second

// Dialer is a [transport.Dialer] for one host.
type Dialer struct{ url string }

// NewDialer reads an invite, which is a ws:// or wss:// address.
func NewDialer(invite string) (*Dialer, error) {
	u, err := url.Parse(strings.TrimSpace(invite))
	if err != nil || u.Scheme != "ws" && u.Scheme != "wss" || u.Host == "" {
		return nil, fmt.Errorf("websocket: %.80q is not an invite; one looks like wss://example.com/play", invite)
	}
	return &Dialer{u.String()}, nil
}

// Dial implements [transport.Dialer].
func (d *Dialer) Dial() transport.Conn { return dial(d.url) }

func cannotConnect(cause error) error {
	return fmt.Errorf("websocket: cannot connect; check the invite, and that the host is running: %w", cause)
}

var errStranger = errors.New("websocket: the other end is not a Lockstep game")

// endedWith leaves out the reason that came with the status, which could be any text.
func endedWith(status ws.StatusCode) error {
	if status == ws.StatusNormalClosure {
		return transport.ErrClosed
	}
	return fmt.Errorf("websocket: the connection was ended with %v", status)
}

// serve moves bytes between a connection and its queues until either ends, and then closes the connection.
// ctx is for the reads and writes.
func serve(ctx context.Context, c *pipe.Conn, conn *ws.Conn) {
	conn.SetReadLimit(1 + transport.MaxReliable)
	go func() { c.Fail(read(ctx, c, conn)) }()
	go func() {
		if write(c, func(message []byte) error { return conn.Write(ctx, ws.MessageBinary, message) }) == nil {
			// The closing handshake is what shows that the last messages were read.
			_ = conn.Close(ws.StatusNormalClosure, "")
		}
		c.Close() // the reader soon has the error
	}()
	<-c.Context().Done()
	// Not after CloseNow, which waits for a handshake that has begun.
	c.Finish()
	_ = conn.CloseNow() // it is usually closed already
}

func read(ctx context.Context, c *pipe.Conn, conn *ws.Conn) error {
	var message bytes.Buffer
	for {
		if message.Reset(); message.Cap() > pipe.MaxReused {
			message = bytes.Buffer{}
		}
		kind, body, err := conn.Reader(ctx)
		if err == nil {
			_, err = message.ReadFrom(body)
		}
		switch status := ws.CloseStatus(err); {
		case status >= 0:
			return endedWith(status)
		case err != nil:
			return fmt.Errorf("websocket: %w", err)
		}
		if kind != ws.MessageBinary || !deliver(c, message.Bytes()) {
			return errStranger
		}
	}
}

// deliver reports false for a message that names no channel.
func deliver(c *pipe.Conn, message []byte) bool {
	if len(message) == 0 || transport.Channel(message[0]) > transport.Reliable {
		return false
	}
	c.Deliver(transport.Channel(message[0]), message[1:])
	return true
}

// write sends what is queued. send must wait while the socket is full, so that stale datagrams are dropped from the queue.
func write(c *pipe.Conn, send func(message []byte) error) error {
	var data, framed []byte
	// Turn about, so that neither a transfer nor a stream of inputs starves the other.
	order := [...]transport.Channel{transport.Reliable, transport.Datagram, transport.Reliable}
	for first := 0; ; {
		var channel transport.Channel
		if channel, data = c.Take(data, order[first:first+2]...); data == nil {
			return nil
		}
		framed, first = append(append(framed[:0], byte(channel)), data...), int(channel)
		if err := send(framed); err != nil {
			return err
		}
		if cap(framed) > pipe.MaxReused {
			framed = nil
		}
	}
}
