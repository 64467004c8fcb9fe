package webrtc

import (
	"context"
	"sync"

	"github.com/lockstep/lockstep/netplay/signalling"
	"github.com/lockstep/lockstep/netplay/transport"
)

// Dialer is a [transport.Dialer] for one host. It is safe for concurrent use, and no method waits.
type Dialer struct {
	caller signalling.Caller

	mu       sync.Mutex
	last     *conn
	prepared bool // no Dial has taken last
}

// NewDialer returns a Dialer, which does nothing until it is used.
func NewDialer(caller signalling.Caller) *Dialer { return &Dialer{caller: caller} }

// Dial implements [transport.Dialer]. The connection has a method Path() Path.
func (d *Dialer) Dial() transport.Conn {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.prepare()
	d.prepared = false
	d.last.start()
	return d.last
}

// Prepare starts the connection that the next Dial will return, unless one is ready or under way. The host's game does not
// see it until then. A session waits only 20 seconds to be admitted, so with pasted texts, call Prepare, and join
// once [Dialer.Path] has a path. Call cancel if no Dial will follow. It does nothing after one.
func (d *Dialer) Prepare() (cancel func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.prepare()
	c := d.last
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.prepared && d.last == c {
			c.fail(transport.ErrClosed)
		}
	}
}

func (d *Dialer) prepare() {
	if !d.prepared || d.last.Context().Err() != nil {
		d.last, d.prepared = newConn(), true
		go d.connect(d.last)
	}
}

func (d *Dialer) connect(c *conn) {
	ctx, cancel := context.WithTimeout(c.Context(), patience(signalling.Options{}))
	call, err := d.caller.Call(ctx)
	cancel()
	if err != nil {
		c.fail(err)
		c.Finish()
		return
	}
	c.run(call, kindOffer, kindAnswer)
}

// Path returns the path of the latest connection. If that has failed or been closed, the error says why.
func (d *Dialer) Path() (Path, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch c := d.last; {
	case c == nil:
		return NoPath, nil
	case c.Context().Err() == nil:
		return c.Path(), nil
	case c.failure.Load() != nil:
		return NoPath, *c.failure.Load()
	}
	return NoPath, errLost
}
