// Package transport is what a match needs from a network: datagrams, and messages that arrive in order.
//
// No method waits for the network, so a game's loop can call them all. Packages quic, websocket and memnet
// implement the interfaces.
package transport

import "errors"

// Channel says how some bytes travel.
type Channel uint8

const (
	// Datagram is for bytes that may be lost, doubled or reordered, but never altered.
	Datagram Channel = iota
	// Reliable is for bytes that arrive once, whole and in order, unless the connection ends.
	Reliable
)

// The most bytes that one Send may carry. It carries at least one.
const (
	MaxDatagram = 1100 // fits the smallest packet that QUIC allows
	MaxReliable = 320 << 10
)

// ErrClosed is in the error from a connection that one of its ends closed on purpose.
var ErrClosed = errors.New("the connection was closed")

// ErrGone is in the error from a dial that reached the host's machine, and found nothing listening there.
// A session that keeps getting it knows that the host's process has gone, and need not wait for its time-out.
var ErrGone = errors.New("nothing listens at the host's address")

// Conn is a connection between a player and a host. One goroutine uses it at a time.
type Conn interface {
	// Send queues a copy of data. A failure shows in Receive.
	Send(channel Channel, data []byte)
	// Buffered returns how many reliable bytes are still queued, so that a large transfer can pace itself.
	Buffered() int
	// Receive returns the next bytes that have arrived, which are valid until the next call, or nil if there are none.
	// It returns an error once the connection has ended and all that arrived has been read.
	Receive() (Channel, []byte, error)
	// Notify asks for a signal on wake, sent without blocking, whenever Receive has news.
	Notify(wake chan<- struct{})
	// Close ends the connection after a brief try to deliver what is queued. The channel closes when that is over.
	Close() <-chan struct{}
}

// Dialer reaches one host. A session dials again when it loses its connection.
type Dialer interface {
	// Dial returns at once. What is sent before the connection is up waits for it.
	Dial() Conn
}

// Listener takes connections for a host.
type Listener interface {
	// Incoming delivers new connections. It is never closed.
	Incoming() <-chan Conn
	// Close stops listening, and ends the connections that are still open.
	Close() error
}
