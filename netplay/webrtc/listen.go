package webrtc

import (
	"context"
	"slices"
	"sync"

	"github.com/lockstep/lockstep/netplay/signalling"
	"github.com/lockstep/lockstep/netplay/transport"
)

const (
	// maxPending bounds the connections that no guest uses yet. Past it the oldest makes way, so that stalled calls keep nobody out.
	maxPending = 64
	// maxOpen is room for every player and spectator of a match, and for half of them to be redialling.
	maxOpen = 128
)

// Listener is a [transport.Listener] for the guests that an Answerer introduces. While nobody calls, it has no socket of its own.
type Listener struct {
	answerer signalling.Answerer
	incoming chan transport.Conn
	stop     context.CancelFunc

	mu            sync.Mutex
	pending, open []*conn
	closed        bool
}

// Listen returns at once. The Listener closes the Answerer. Connections that are up do not depend on it.
func Listen(answerer signalling.Answerer) *Listener {
	ctx, stop := context.WithCancel(context.Background())
	l := &Listener{answerer: answerer, incoming: make(chan transport.Conn, maxOpen), stop: stop}
	go func() {
		for {
			call, err := answerer.Answer(ctx)
			if err != nil {
				return
			}
			go l.serve(call)
		}
	}()
	return l
}

func (l *Listener) serve(call signalling.Call) {
	c := newConn()
	if why := l.add(c); why != "" {
		call.Send(kindRefusal.with(why))
		call.Close()
		return
	}
	defer l.remove(c)
	go c.run(call, kindAnswer, kindOffer)
	select {
	case <-c.started:
	case <-c.Context().Done():
	}
	select {
	case <-c.started: // also if it has ended since, for the sake of what it sent
		l.deliver(c)
	default:
	}
	<-c.Context().Done()
}

// add returns why a connection is refused, or "".
func (l *Listener) add(c *conn) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.closed:
		return "the host has stopped listening"
	case len(l.open) >= maxOpen:
		return "the host has as many connections as it allows; try again later"
	case len(l.pending) == maxPending:
		l.pending[0].fail(transport.ErrClosed)
		l.pending = slices.Delete(l.pending, 0, 1)
	}
	l.pending = append(l.pending, c)
	return ""
}

func (l *Listener) deliver(c *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed || len(l.open) >= maxOpen || len(l.incoming) == cap(l.incoming) {
		c.Close()
		return
	}
	l.pending, l.open = without(l.pending, c), append(l.open, c)
	l.incoming <- c
}

func (l *Listener) remove(c *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pending, l.open = without(l.pending, c), without(l.open, c)
}

func without(conns []*conn, c *conn) []*conn {
	return slices.DeleteFunc(conns, func(other *conn) bool { return other == c })
}

// Incoming implements [transport.Listener]. Each connection has a method Path() Path.
func (l *Listener) Incoming() <-chan transport.Conn { return l.incoming }

// Paths returns the path of each guest's connection that is up, oldest first.
func (l *Listener) Paths() (paths []Path) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, c := range l.open {
		if path := c.Path(); path != NoPath {
			paths = append(paths, path)
		}
	}
	return paths
}

// Close implements [transport.Listener]. It waits up to two seconds for open connections to deliver what is queued.
func (l *Listener) Close() error {
	l.stop()
	l.mu.Lock()
	l.closed = true
	for _, c := range l.pending {
		c.fail(transport.ErrClosed)
	}
	var closing []<-chan struct{}
	for _, c := range l.open {
		closing = append(closing, c.Close())
	}
	l.mu.Unlock()
	err := l.answerer.Close()
	for _, done := range closing {
		<-done
	}
	return err
}
