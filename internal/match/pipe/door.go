package pipe

import (
	"sync"

	"github.com/lockstep/lockstep/netplay/transport"
)

// Door hands a listener's connections to their host, and keeps track of those that are open.
type Door struct {
	incoming chan transport.Conn
	mu       sync.Mutex
	open     map[*Conn]bool
	closed   bool
}

// backlog is how many connections may wait for the host to take them.
const backlog = 128

// NewDoor returns an open Door.
func NewDoor() *Door {
	return &Door{incoming: make(chan transport.Conn, backlog), open: map[*Conn]bool{}}
}

// Incoming implements [transport.Listener].
func (d *Door) Incoming() <-chan transport.Conn { return d.incoming }

// Enter offers the host a new connection and calls serve, unless the Door is closed or too many are waiting.
func (d *Door) Enter(remote string, serve func(*Conn)) (entered bool) {
	c := New()
	c.remote = remote
	d.mu.Lock()
	entered = !d.closed && len(d.incoming) < backlog
	if entered {
		d.open[c] = true
		d.incoming <- c
	}
	d.mu.Unlock()
	if !entered {
		return false
	}
	serve(c)
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.open, c)
	return true
}

// Close closes all connections, and waits until they have delivered what they could.
func (d *Door) Close() {
	d.mu.Lock()
	d.closed = true
	var closing []<-chan struct{}
	for c := range d.open {
		closing = append(closing, c.Close())
	}
	d.mu.Unlock()
	for _, done := range closing {
		<-done
	}
}
