package memnet

import (
	"slices"
	"time"

	"github.com/lockstep/lockstep/netplay/transport"
)

// end is one end of a connection, and what is on its way there.
type end struct {
	link      *Link
	peer      *end
	atHost    bool
	wake      chan<- struct{}
	err       error
	busyUntil time.Time `lockstep:"-"` // with what this end has sent, on a link with a Bandwidth

	flying   [2][]packet // by channel, in the order of arrival
	unread   int         // reliable bytes
	current  []byte
	recycled [][]byte
}

type packet struct {
	arrives time.Time
	data    []byte // nil closes the connection
}

const (
	// maxFlying is like a socket's buffer, for an end that is not being read.
	maxFlying = 256
	// A lost message is noticed after a round trip and this much more.
	resendAfter = 20 * time.Millisecond
	maxResends  = 10
	// A reordered datagram is held back by up to this.
	maxHeldBack = 50 * time.Millisecond
)

func (e *end) Send(channel transport.Channel, data []byte) {
	l := e.link
	switch {
	case e.err != nil || e.peer.err != nil:
	case channel == transport.Reliable:
		e.sendReliable(e.peer.copyOf(data))
	case !l.Down && !l.chance(l.Loss) && len(data) <= transport.MaxDatagram:
		if e.sendDatagram(data); l.chance(l.Duplicate) {
			e.sendDatagram(data)
		}
	}
}

func (e *end) copyOf(data []byte) (buffer []byte) {
	if n := len(e.recycled); n > 0 {
		buffer, e.recycled = e.recycled[n-1], e.recycled[:n-1]
	}
	return append(buffer[:0], data...)
}

// departure returns when the last of some bytes will have left.
func (e *end) departure(size int) time.Time {
	l := e.link
	if l.Bandwidth <= 0 || e.busyUntil.Before(l.network.now) {
		e.busyUntil = l.network.now
	}
	if l.Bandwidth > 0 {
		e.busyUntil = e.busyUntil.Add(time.Duration(size) * time.Second / time.Duration(l.Bandwidth))
	}
	return e.busyUntil
}

func (e *end) sendDatagram(data []byte) {
	l, queue := e.link, &e.peer.flying[transport.Datagram]
	p := packet{e.departure(len(data)).Add(l.crossing()), e.peer.copyOf(data)}
	if l.chance(l.Reorder) {
		p.arrives = p.arrives.Add(time.Duration(l.network.random.Int64N(int64(maxHeldBack))))
	}
	if len(*queue) == maxFlying {
		*queue = slices.Delete(*queue, 0, 1)
	}
	i := len(*queue)
	for i > 0 && (*queue)[i-1].arrives.After(p.arrives) {
		i--
	}
	*queue = slices.Insert(*queue, i, p)
}

func (e *end) sendReliable(data []byte) {
	l, queue := e.link, &e.peer.flying[transport.Reliable]
	delay := l.crossing()
	for i := 0; i < maxResends && l.chance(l.Loss); i++ {
		delay += l.RTT + resendAfter
	}
	*queue, e.peer.unread = append(*queue, packet{e.departure(len(data)).Add(delay), data}), e.peer.unread+len(data)
}

func (e *end) Buffered() int { return e.peer.unread }

// due reports whether the first packet of a channel has arrived.
func (e *end) due(channel transport.Channel) bool {
	queue := e.flying[channel]
	return len(queue) > 0 && !queue[0].arrives.After(e.link.network.now) && (channel == transport.Datagram || !e.link.Down)
}

func (e *end) Receive() (transport.Channel, []byte, error) {
	for _, channel := range [...]transport.Channel{transport.Reliable, transport.Datagram} {
		if !e.due(channel) {
			continue
		}
		if e.current != nil && cap(e.current) <= transport.MaxDatagram {
			e.recycled = append(e.recycled, e.current)
		}
		e.current = e.flying[channel][0].data
		e.flying[channel] = slices.Delete(e.flying[channel], 0, 1)
		if e.current == nil {
			e.fail(transport.ErrClosed)
			break
		}
		if channel == transport.Reliable {
			e.unread -= len(e.current)
		}
		return channel, e.current, nil
	}
	return 0, nil, e.err
}

func (e *end) Notify(wake chan<- struct{}) { e.wake = wake }

// settle gives the signal that Notify asked for.
func (e *end) settle() {
	if e.err != nil || e.due(transport.Reliable) || e.due(transport.Datagram) {
		select {
		case e.wake <- struct{}{}:
		default:
		}
	}
}

func (e *end) fail(err error) {
	if e.err == nil {
		e.err, e.flying, e.unread = err, [2][]packet{}, 0
	}
}

func (e *end) Close() <-chan struct{} {
	if e.err == nil && e.peer.err == nil {
		e.sendReliable(nil)
	}
	e.fail(transport.ErrClosed)
	done := make(chan struct{})
	close(done)
	return done
}
