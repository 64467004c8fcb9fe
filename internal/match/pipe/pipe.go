// Package pipe is the bounded queues between a game's loop, which must never wait, and a socket, which must.
package pipe

import (
	"context"
	"errors"
	"fmt"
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
	// maxUnreadPolled takes its place for a reader that is not notified. That comes once a frame, so this bounds a transfer's speed.
	maxUnreadPolled = 3 << 20
	// The protocol paces itself to about half of this, so only a peer that has stopped reading gets here.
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
	changed sync.Cond // there is room to deliver
	// Each kind of Take waits apart, so that a Send wakes one goroutine.
	takers  [takerKinds]taker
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

// taker is where the calls of Take for one set of channels wait.
type taker struct {
	sync.Cond
	waiting int
}

// The sets of channels.
const (
	takesDatagrams = 1 << transport.Datagram
	takesMessages  = 1 << transport.Reliable
	takesBoth      = takesDatagrams | takesMessages
	takerKinds     = takesBoth + 1
)

// New returns an open connection.
func New() *Conn {
	c := &Conn{done: make(chan struct{})}
	c.changed.L = &c.mu
	for i := range c.takers {
		c.takers[i].L = &c.mu
	}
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
		c.wakeTaker(channel)
	}
}

// wakeTaker prefers one that takes both channels, since it can put both in one packet.
func (c *Conn) wakeTaker(channel transport.Channel) {
	if c.takers[takesBoth].waiting > 0 {
		c.takers[takesBoth].Signal()
	} else {
		c.takers[1<<channel].Signal()
	}
}

func (c *Conn) announce() {
	c.changed.Broadcast()
	for i := range c.takers {
		c.takers[i].Broadcast()
	}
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
	for channel == transport.Reliable && c.in[channel].bytes > c.unreadLimit() && c.err == nil && !c.closing {
		c.changed.Wait()
	}
	c.arrive(channel, data)
}

func (c *Conn) unreadLimit() int {
	if c.wake == nil {
		return maxUnreadPolled
	}
	return maxUnread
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
		kind := 0
		for _, channel := range channels {
			kind |= 1 << channel
			if q := &c.out[channel]; q.count > 0 {
				data := q.pop(spare)
				c.handOver()
				return channel, data
			}
		}
		if c.closing {
			break
		}
		t := &c.takers[kind]
		t.waiting++
		t.Wait()
		t.waiting--
	}
	return 0, nil
}

// handOver offers what is left to other takers, since the one that was woken for it may now wait for its socket.
func (c *Conn) handOver() {
	for channel := range c.out {
		if c.out[channel].count > 0 {
			c.wakeTaker(transport.Channel(channel))
		}
	}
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
