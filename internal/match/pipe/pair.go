package pipe

import "github.com/lockstep/lockstep/netplay/transport"

// half is one end of a Pair. What it sends goes straight to the other's unread queues.
type half struct {
	*Conn
	other *Conn
}

// Pair returns the two ends of a connection within one process.
func Pair() (a, b transport.Conn) {
	x, y := New(), New()
	close(x.done)
	close(y.done)
	return half{x, y}, half{y, x}
}

func (h half) Send(channel transport.Channel, data []byte) {
	h.other.mu.Lock()
	defer h.other.mu.Unlock()
	h.other.arrive(channel, data)
}

func (h half) Buffered() int {
	h.other.mu.Lock()
	defer h.other.mu.Unlock()
	return h.other.in[transport.Reliable].bytes
}

func (h half) Close() <-chan struct{} {
	h.Fail(transport.ErrClosed)
	h.other.Fail(transport.ErrClosed)
	return h.done
}
