// Package signalling is how two machines exchange the few texts that set up a WebRTC connection between them.
//
// Package netplay/relay carries the texts through a relay, and [PasteCaller] and [PasteAnswerer] let the players carry them.
// To use a store's lobby or a service of your own, implement [Caller], [Answerer] and [Call].
// Whoever can alter the texts can pose as either player.
package signalling

import "context"

// The limits of one call, in each direction.
const (
	MaxMessageSize = 8 << 10 // bytes
	MaxMessages    = 64
)

// Server is a STUN server, which tells a machine its public address, or a TURN server, which carries traffic.
type Server struct {
	URL                string // as in stun:192.0.2.7:3478 or turn:192.0.2.7:3478
	Username, Password string // for TURN
}

// Options is how the connection of one call is to be made.
type Options struct {
	// Servers are the only ones that are used. With none, players connect only if one can reach the other's own address.
	Servers []Server
	// Manual is for a call that people carry. Each side then sends one message, and waits ten minutes for the other's.
	Manual bool
}

// Call is one end of the exchange for one connection. Send and Close may be called while Receive waits.
type Call interface {
	Options() Options
	// Send queues a text, which must arrive whole and in order. A failure shows in Receive.
	Send(message string)
	// Receive waits for the other end's next text.
	Receive(ctx context.Context) (string, error)
	// Close ends the call. What was sent before should still arrive.
	Close()
}

// Caller reaches one host.
type Caller interface {
	// Call starts a call. It may wait, and may run on several goroutines at once. The context covers only the start.
	// If the host is known to have gone for good, the error wraps transport.ErrGone.
	Call(ctx context.Context) (Call, error)
}

// Answerer takes the calls for a host.
type Answerer interface {
	// Answer waits for the next call. An error means that no more will come.
	Answer(ctx context.Context) (Call, error)
	// Close stops taking calls.
	Close() error
}
