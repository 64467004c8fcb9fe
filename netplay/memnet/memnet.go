// Package memnet is a seeded network in memory, with a clock of its own, for tests.
// The same seed and calls give the same match, as fast as the CPU can run it. It is not safe for concurrent use.
package memnet

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/lockstep/lockstep/netplay/transport"
)

// Conditions describes a link, alike in both directions. The zero Conditions is a perfect one.
type Conditions struct {
	RTT    time.Duration
	Jitter time.Duration // each packet takes up to this much longer
	// These are fractions of the packets. A reliable message that is lost is sent again, and holds up those behind it.
	Loss, Duplicate, Reorder float64
	Down                     bool // nothing gets through
	// Bandwidth is the bytes that cross in a second, each way; 0 means any number. Both channels wait in one queue, as in a router.
	Bandwidth int `lockstep:"added"`
}

// Network is one host's address, and the links that lead to it. It is that host's [transport.Listener].
type Network struct {
	now      time.Time
	random   *rand.Rand
	incoming chan transport.Conn
	ends     []*end
	closed   bool
}

// backlog is how many connections may wait to be accepted.
const backlog = 256

var (
	errRefused = errors.New("memnet: the connection was refused")
	errGone    = fmt.Errorf("%w: %w", errRefused, transport.ErrGone)
	errCut     = errors.New("memnet: the connection was cut")
)

// New returns a network whose every chance comes from the seed.
func New(seed uint64) *Network {
	return &Network{now: time.Unix(0, 0), random: rand.New(rand.NewPCG(seed, 0)), incoming: make(chan transport.Conn, backlog)}
}

// Now returns the network's time.
func (n *Network) Now() time.Time { return n.now }

// Advance lets time pass, and returns the new time.
func (n *Network) Advance(d time.Duration) time.Time {
	n.now = n.now.Add(d)
	open := n.ends[:0]
	for _, e := range n.ends {
		if e.settle(); e.err == nil {
			open = append(open, e)
		}
	}
	n.ends = open
	return n.now
}

// Incoming implements [transport.Listener].
func (n *Network) Incoming() <-chan transport.Conn { return n.incoming }

// Close implements [transport.Listener].
func (n *Network) Close() error {
	n.closed = true
	for _, e := range n.ends {
		if e.atHost {
			e.Close()
		}
	}
	return nil
}

// Link is one player's way to the host, and its [transport.Dialer]. Its Conditions may be changed at any time.
type Link struct {
	Conditions
	network *Network
}

// Link adds a link.
func (n *Network) Link(conditions Conditions) *Link { return &Link{conditions, n} }

// Dial implements [transport.Dialer].
func (l *Link) Dial() transport.Conn {
	n := l.network
	near, far := &end{link: l}, &end{link: l, atHost: true}
	near.peer, far.peer = far, near
	if n.closed && !l.Down {
		near.err = errGone
		return near
	}
	if n.closed || len(n.incoming) == backlog {
		near.err = errRefused
		return near
	}
	n.ends = append(n.ends, near, far)
	n.incoming <- far
	return near
}

// Cut breaks the link's connections, and loses what is on the way. It can be dialled again.
func (l *Link) Cut() {
	for _, e := range l.network.ends {
		if e.link == l {
			e.fail(errCut)
		}
	}
}

func (l *Link) chance(p float64) bool { return p > 0 && l.network.random.Float64() < p }

func (l *Link) crossing() time.Duration {
	if l.Jitter <= 0 {
		return l.RTT / 2
	}
	return l.RTT/2 + time.Duration(l.network.random.Int64N(int64(l.Jitter)))
}
