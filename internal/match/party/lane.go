package party

import (
	"errors"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

// maxQueued is more than a match's own pacing ever leaves unread or unsent.
const maxQueued = 8 << 20

var (
	errLaneFull = errors.New("the match has stopped reading")
	closed      = func() chan struct{} { c := make(chan struct{}); close(c); return c }()
)

// lane is a connection to a match, inside a connection to a lobby. It implements [transport.Conn].
type lane struct {
	id   uint8
	wire wire // has no connection until the lane is joined to one
	err  error

	in, waiting packets
	packet      []byte
}

// join gives the lane its connection, and sends what has waited for that.
func (l *lane) join(w wire) {
	l.wire = w
	for channel, data := l.waiting.pop(); data != nil; channel, data = l.waiting.pop() {
		l.Send(channel, data)
	}
}

func (l *lane) deliver(channel transport.Channel, data []byte) {
	if l != nil && l.err == nil && len(data) > 0 && !l.in.push(channel, data) {
		l.fail(errLaneFull)
	}
}

// fail leaves what has arrived to be read. l may be nil.
func (l *lane) fail(err error) {
	if l != nil && l.err == nil {
		l.err = err
	}
}

func (l *lane) Send(channel transport.Channel, data []byte) {
	switch {
	case l.err != nil:
	case l.wire.conn == nil:
		l.waiting.push(channel, data)
	case channel == transport.Datagram:
		l.packet = append(append(l.packet[:0], l.id), data...)
		l.wire.conn.Send(channel, l.packet)
	default:
		l.wire.conn.Send(channel, data)
	}
}

func (l *lane) Buffered() int {
	if l.wire.conn == nil || l.err != nil {
		return 0
	}
	return l.wire.conn.Buffered()
}

func (l *lane) Receive() (transport.Channel, []byte, error) {
	if channel, data := l.in.pop(); data != nil {
		return channel, data, nil
	}
	return 0, nil, l.err
}

// Notify does nothing: the lobby reads the connection, and then updates its match.
func (*lane) Notify(chan<- struct{}) {}

func (l *lane) Close() <-chan struct{} {
	if l.err == nil {
		l.wire.send(&protocol.Lane{ID: l.id})
	}
	l.fail(transport.ErrClosed)
	return closed
}

// packets is a queue in one buffer, which is used again once all has been read.
type packets struct {
	data  []byte
	items []packet
	next  int
}

type packet struct {
	channel    transport.Channel
	start, end int
}

func (p *packets) push(channel transport.Channel, data []byte) (fits bool) {
	if p.next == len(p.items) {
		p.data, p.items, p.next = p.data[:0], p.items[:0], 0
		if cap(p.data) > protocol.Backlog {
			p.data = nil
		}
	}
	if len(p.data)+16*len(p.items) > maxQueued {
		return false
	}
	p.items = append(p.items, packet{channel, len(p.data), len(p.data) + len(data)})
	p.data = append(p.data, data...)
	return true
}

func (p *packets) pop() (transport.Channel, []byte) {
	if p.next == len(p.items) {
		return 0, nil
	}
	item := p.items[p.next]
	p.next++
	return item.channel, p.data[item.start:item.end:item.end]
}
