// Package pipe is the bounded queues between a game's loop, which must never wait, and a socket, which must.
package pipe

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
	posted  sync.Cond // like changed, and also for each datagram to send, which should wake nobody else
	in, out lanes
	current []byte // what Receive last returned
	wake    chan<- struct{}
	err     error
	closing bool
	remote  string

	ctx    context.Context
	cancel context.CancelFunc
	done   chan struct{}
}

// New returns an open connection.
func New() *Conn {
	c := &Conn{done: make(chan struct{})}
	c.changed.L, c.posted.L = &c.mu, &c.mu
	c.ctx, c.cancel = context.WithCancel(context.Background())
	return c
}

// Send implements [transport.Conn].
func (c *Conn) Send(channel transport.Channel, data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.err != nil || c.closing:
	case c.out[transport.Reliable].bytes > maxUnsent:
		c.fail(errNotReading)
	default:
		c.out.push(channel, data)
		if channel == transport.Datagram {
			c.posted.Broadcast()
		} else {
			c.announce()
		}
	}
}

func (c *Conn) announce() {
	c.changed.Broadcast()
	c.posted.Broadcast()
}

// Buffered implements [transport.Conn].
func (c *Conn) Buffered() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.out[transport.Reliable].bytes
}

// Receive implements [transport.Conn].
func (c *Conn) Receive() (transport.Channel, []byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, channel := range [...]transport.Channel{transport.Reliable, transport.Datagram} {
		if q := &c.in[channel]; q.count > 0 {
			if q.bytes > maxUnread {
				c.announce()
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
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closing && c.err == nil {
		time.AfterFunc(Linger, func() { c.Fail(transport.ErrClosed) })
	}
	c.closing = true
	c.announce()
	return c.done
}

// Deliver hands over what the socket received, or fails the connection if no Send could have carried it.
// It waits while too much is unread.
func (c *Conn) Deliver(channel transport.Channel, data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := CheckSize(channel, uint64(len(data))); err != nil {
		c.fail(err)
	}
	for channel == transport.Reliable && c.in[channel].bytes > maxUnread && c.err == nil && !c.closing {
		c.changed.Wait()
	}
	c.arrive(channel, data)
}

func (c *Conn) arrive(channel transport.Channel, data []byte) {
	if c.err == nil && !c.closing {
		c.in.push(channel, data)
		c.signal()
	}
}

// CheckSize refuses a number of bytes that a channel does not carry.
func CheckSize(channel transport.Channel, size uint64) error {
	what, most := "datagram", uint64(transport.MaxDatagram)
	if channel == transport.Reliable {
		what, most = "message", transport.MaxReliable
	}
	if size == 0 || size > most {
		return fmt.Errorf("a %s has %d bytes, and must have from 1 to %d", what, size, most)
	}
	return nil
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
		if slices.Contains(channels, transport.Datagram) {
			c.posted.Wait()
		} else {
			c.changed.Wait()
		}
	}
	return 0, nil
}

// RemoteAddr returns the host and port that an accepted connection came from.
func (c *Conn) RemoteAddr() string { return c.remote }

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
		c.announce()
		c.signal()
	}
}

// Finish says that the socket is closed. Call it once.
func (c *Conn) Finish() {
	c.Fail(transport.ErrClosed)
	close(c.done)
}
