package relay

import (
	"context"
	"errors"

	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/netplay/signalling"
)

// incomingCalls is the calls that share a host's line. The goroutine that reads the line owns it.
// The relay says when each is over, whichever end hung up.
type incomingCalls struct {
	line *line
	open map[uint64]*incomingCall
}

// maxOpenCalls is more than a relay allows. It bounds what a faulty one can make a host keep.
const maxOpenCalls = 256

func (c *incomingCalls) add(ring wire.Direct) *incomingCall {
	if c.end(ring.Call); len(c.open) == maxOpenCalls {
		c.endAll()
	}
	call := &incomingCall{line: c.line, id: ring.Call, servers: ring.Servers, messages: make(chan string, signalling.MaxMessages)}
	c.open[ring.Call] = call
	return call
}

func (c *incomingCalls) deliver(m wire.Direct) {
	if call := c.open[m.Call]; call != nil {
		select {
		case call.messages <- m.Text:
		default: // more than a call may have
			c.end(m.Call)
		}
	}
}

func (c *incomingCalls) end(id uint64) {
	if call := c.open[id]; call != nil {
		close(call.messages)
		delete(c.open, id)
	}
}

func (c *incomingCalls) endAll() {
	for id := range c.open {
		c.end(id)
	}
}

type incomingCall struct {
	line     *line
	id       uint64
	servers  []signalling.Server
	messages chan string
}

func (c *incomingCall) Options() signalling.Options { return signalling.Options{Servers: c.servers} }

func (c *incomingCall) Send(message string) {
	c.line.send(wire.Direct{Kind: wire.Signal, Call: c.id, Text: message})
}

func (c *incomingCall) Receive(ctx context.Context) (string, error) {
	select {
	case message, open := <-c.messages:
		if !open {
			return "", errors.New("relay: the guest hung up, or the connection to the relay was lost")
		}
		return message, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (c *incomingCall) Close() { c.line.send(wire.Direct{Kind: wire.HangUp, Call: c.id}) }
