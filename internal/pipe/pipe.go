// Package pipe is the bounded queues between a game's loop, which must never wait, and a socket, which must.
package pipe

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/lockstep/lockstep/netplay/transport"
)

const (
	// Linger is how long a closed connection may take to deliver what is queued.
	Linger = 2 * time.Second

	// Each datagram repeats what older ones held, so the oldest are dropped.
	maxDatagrams = 16
	// Past this much unread data the socket is left unread, which slows the sender.
	maxUnread = 128 << 10
	// The protocol paces itself far below this, so only a peer that has stopped reading gets here.
	maxUnsent = 4 << 20
)

var errNotReading = errors.New("the other end has stopped reading")

// lanes is one direction: a queue for each channel.
type lanes [2]queue

func (l *lanes) push(channel transport.Channel, data []byte) {
	if q := &l[channel]; channel == transport.Datagram && q.count == maxDatagrams {
		q.pop(q.items[q.first])
	}
	l[channel].push(data)
}

// Conn implements [transport.Conn] for a transport whose goroutines call Deliver, Take, Fail and Finish.
type Conn struct {
	mu      sync.Mutex
	changed sync.Cond
	in, out lanes
	current []byte // what Receive last returned
	wake    chan<- struct{}
	err     error
	closing bool
	peer    *Conn // of a Pair
	remote  string

	ctx    context.Context
	cancel context.CancelFunc
	done   chan struct{}
}

// New returns an open connection.
func New() *Conn {
	c := &Conn{done: make(chan struct{})}
	c.changed.L = &c.mu
	c.ctx, c.cancel = context.WithCancel(context.Background())
	return c
}

// Pair returns the two ends of a connection within one process.
func Pair() (a, b transport.Conn) {
	x, y := New(), New()
	x.peer, y.peer = y, x
	close(x.done)
	close(y.done)
	return x, y
}

// Send implements [transport.Conn].
func (c *Conn) Send(channel transport.Channel, data []byte) {
	if c.peer != nil {
		c.peer.put(channel, data, false)
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.err != nil || c.closing:
	case c.out[transport.Reliable].bytes > maxUnsent:
		c.fail(errNotReading)
	default:
		c.out.push(channel, data)
		c.changed.Broadcast()
	}
}

// Buffered implements [transport.Conn].
func (c *Conn) Buffered() int {
	owner, waiting := c, &c.out
	if c.peer != nil {
		owner, waiting = c.peer, &c.peer.in
	}
	owner.mu.Lock()
	defer owner.mu.Unlock()
	return waiting[transport.Reliable].bytes
}

// Receive implements [transport.Conn].
func (c *Conn) Receive() (transport.Channel, []byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, channel := range [...]transport.Channel{transport.Reliable, transport.Datagram} {
		if q := &c.in[channel]; q.count > 0 {
			if q.bytes > maxUnread {
				c.changed.Broadcast()
			}
			c.current = q.pop(c.current)
			return channel, c.current, nil
		}
	}
	return 0, nil, c.err
}

// Notify implements [transport.Conn].
func (c *Conn) Notify(wake chan<- struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wake = wake
	c.signal() // for what came before
}

func (c *Conn) signal() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// Close implements [transport.Conn].
func (c *Conn) Close() <-chan struct{} {
	if c.peer != nil {
		c.Fail(transport.ErrClosed)
		c.peer.Fail(transport.ErrClosed)
		return c.done
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closing && c.err == nil {
		time.AfterFunc(Linger, func() { c.Fail(transport.ErrClosed) })
	}
	c.closing = true
	c.changed.Broadcast()
	return c.done
}

// Deliver hands over what the socket received. It waits while too much is unread.
func (c *Conn) Deliver(channel transport.Channel, data []byte) { c.put(channel, data, true) }

func (c *Conn) put(channel transport.Channel, data []byte, wait bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for wait && channel == transport.Reliable && c.in[channel].bytes > maxUnread && c.err == nil && !c.closing {
		c.changed.Wait()
	}
	if len(data) > 0 && c.err == nil && !c.closing {
		c.in.push(channel, data)
		c.signal()
	}
}

// Take waits for bytes to send on the first of the channels that has any, and takes spare in exchange.
// It returns nil once the connection has failed, or is closed and those channels are empty.
func (c *Conn) Take(spare []byte, channels ...transport.Channel) (transport.Channel, []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.err == nil {
		for _, channel := range channels {
			if q := &c.out[channel]; q.count > 0 {
				return channel, q.pop(spare)
			}
		}
		if c.closing {
			break
		}
		c.changed.Wait()
	}
	return 0, nil
}

// Context ends when the connection fails, or has lingered long enough after Close.
func (c *Conn) Context() context.Context { return c.ctx }

// Fail ends the connection. The first error is the one that Receive returns.
func (c *Conn) Fail(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.fail(err)
}

func (c *Conn) fail(err error) {
	if c.err == nil {
		c.err, c.out = err, lanes{}
		c.cancel()
		c.changed.Broadcast()
		c.signal()
	}
}

// Finish says that the socket is closed. Call it once.
func (c *Conn) Finish() {
	c.Fail(transport.ErrClosed)
	close(c.done)
}
