// Package party keeps a group of players together around their matches: the lobby, its messages, and the choice of a new host.
//
// A [Server] hosts a lobby, and runs a [host.Host] for each match. A [Node] is one player's machine, which has a Server
// of its own while it is the host. Both deal in bytes, and have no sockets, goroutines or clocks.
// docs/protocol.md specifies the messages, and handover.pml is a model of the change of host.
package party

import (
	"cmp"
	"crypto/ed25519"
	"crypto/sha256"
	"slices"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

const (
	// A member that has answered a beat votes for no other host until lostAfter of silence. The host counts on it only for
	// leaseLength from sending that beat, so two hosts never count on one member at once.
	leaseLength = 1500 * time.Millisecond
	lostAfter   = 2 * time.Second
	// defaultPatience is how long a part of a lobby with no majority waits for the rest, before it goes on alone.
	defaultPatience = 10 * time.Second

	beatInterval, idleBeatInterval = 100 * time.Millisecond, 300 * time.Millisecond
	disconnectedAfter              = 1200 * time.Millisecond

	// maxReads keeps one connection from holding up an update.
	maxReads = 512
	// maxHeirs is how many members are next in line, which is how many each one dials when the host is lost.
	maxHeirs = 4

	// A member sends commandBurst commands at once, and then commandRate a second.
	commandBurst = 32
	// commandRate is how many messages and other requests a member may send in a second.
	commandRate = 10
	// maxWaiting is how many of a member's commands may be on their way.
	maxWaiting = 64
)

// nextTerm returns a later term, which no other member would choose.
func nextTerm(after int64, id int) int64 {
	const ids = protocol.MaxMemberID + 1
	return (after/ids+1)*ids + int64(id)
}

// maxTermStep bounds by how much a stranger's word can raise a term, so that terms never run out.
const maxTermStep = 1 << 32

func patienceOf(policy *protocol.Policy) time.Duration {
	return max(cmp.Or(policy.Reconnect, defaultPatience), 2*lostAfter)
}

// identity is a member's private key.
type identity struct{ private ed25519.PrivateKey }

func newIdentity(secret protocol.Token) identity {
	seed := sha256.Sum256(secret[:])
	return identity{ed25519.NewKeyFromSeed(seed[:])}
}

func (i identity) key() protocol.Key { return protocol.Key(i.private[ed25519.SeedSize:]) }

func (i identity) prove(c *protocol.Challenge, term int64) *protocol.Proof {
	return &protocol.Proof{Signature: [ed25519.SignatureSize]byte(ed25519.Sign(i.private, signed(c))), Term: term}
}

func signed(c *protocol.Challenge) []byte {
	return slices.Concat([]byte("Lockstep lobby"), c.Key[:], c.Nonce[:])
}

// wire is a connection, and the codec that all of one end's connections share.
type wire struct {
	conn  transport.Conn // nil while there is none
	codec *protocol.Codec
}

func (w wire) send(m protocol.Message) {
	if w.conn != nil {
		w.conn.Send(transport.Reliable, w.codec.Encode(m))
	}
}

// stopwatch keeps two times: real, and one that leaves out this end's own pauses, which say nothing of the others.
type stopwatch struct {
	now, real time.Duration
	updated   time.Time
}

func (w *stopwatch) advance(now time.Time) (elapsed time.Duration) {
	if !w.updated.IsZero() {
		elapsed = max(0, now.Sub(w.updated))
	}
	w.updated, w.now, w.real = now, w.now+min(elapsed, protocol.MaxStep), w.real+elapsed
	return elapsed
}

func cloneRoster(r *protocol.Roster) protocol.Roster {
	clone := *r
	clone.Members = slices.Clone(r.Members)
	clone.Voters.Members, clone.Former.Members = slices.Clone(r.Voters.Members), slices.Clone(r.Former.Members)
	return clone
}
