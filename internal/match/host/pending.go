package host

import (
	"cmp"
	"slices"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

const (
	// HelloTimeout is how long a new connection may say nothing.
	HelloTimeout = 10 * time.Second
	maxPending   = 128
)

// pendingConns holds the connections that have not said hello, oldest first.
type pendingConns struct{ conns []pendingConn }

type pendingConn struct {
	conn  transport.Conn
	since time.Duration
}

// add takes a connection. When there are too many it gives up the oldest, so that idle ones cannot shut a player out.
func (p *pendingConns) add(conn transport.Conn, now time.Duration) (evicted transport.Conn) {
	if len(p.conns) == maxPending {
		evicted = p.conns[0].conn
		p.conns = slices.Delete(p.conns, 0, 1)
	}
	p.conns = append(p.conns, pendingConn{conn, now})
	return evicted
}

// poll hands over each connection that has said hello, or never will.
func (p *pendingConns) poll(now time.Duration, admit func(transport.Conn, *protocol.Hello), refuse func(transport.Conn, *protocol.End)) {
	p.conns = slices.DeleteFunc(p.conns, func(c pendingConn) bool {
		switch hello, end := ReadHello(c.conn); {
		case hello != nil:
			admit(c.conn, hello)
		case end != nil:
			refuse(c.conn, end)
		case now-c.since > HelloTimeout:
			refuse(c.conn, protocol.Endf(protocol.TimedOut, "no hello came in %v; try again", HelloTimeout))
		default:
			return false
		}
		return true
	})
}

func (p *pendingConns) close() (closing []<-chan struct{}) {
	for _, c := range p.conns {
		closing = append(closing, c.conn.Close())
	}
	p.conns = nil
	return closing
}

// ReadHello returns a connection's first message, or the reason to refuse it, or neither if it has not arrived.
func ReadHello(conn transport.Conn) (*protocol.Hello, *protocol.End) {
	for range maxReads {
		channel, data, err := conn.Receive()
		switch {
		case err != nil:
			return nil, protocol.Endf(protocol.Left, "the connection ended before its hello: %v", err)
		case data == nil:
			return nil, nil
		case channel == transport.Reliable:
			message, err := new(protocol.Codec).Decode(data)
			hello, ok := message.(*protocol.Hello)
			if !ok {
				return nil, protocol.Endf(protocol.Violation, "the first message is not a hello (%v); connect with package netplay", cmp.Or(err, protocol.ErrMalformed))
			}
			if end := hello.CheckProtocol(); end != nil {
				return nil, end
			}
			return hello, nil
		}
	}
	return nil, nil
}
