package webrtc

import (
	"context"

	"github.com/lockstep/lockstep/netplay/transport"
)

// peer is a platform's RTCPeerConnection, with a data channel for each [transport.Channel]. Both ends make the channels
// with the same IDs, which saves the round trip that would announce them. It is safe for concurrent use.
type peer interface {
	// describe makes this end's offer, or its answer once it has the other's offer, and starts to gather candidates.
	describe(ctx context.Context, kind messageKind) (sdp string, err error)
	// description returns that again, with the candidates so far.
	description() string
	setRemote(ctx context.Context, kind messageKind, sdp string) error
	// addCandidate passes over one that it cannot use, since another may do.
	addCandidate(ctx context.Context, candidate string)

	send(channel transport.Channel, data []byte) error
	buffered(channel transport.Channel) int
	// relayed reports whether this end knows of a TURN server on the path.
	relayed(ctx context.Context) bool
	close()
}

// peerEvents is what a peer reports. None of the methods waits.
type peerEvents interface {
	onCandidate(candidate string)                     // "" follows the last
	onOpen()                                          // once for each channel
	onMessage(channel transport.Channel, data []byte) // which may keep data
	onEnd()
}

var channelLabels = [...]string{transport.Datagram: "lockstep.1.datagram", transport.Reliable: "lockstep.1.reliable"}
