package party

import (
	"crypto/ed25519"
	"crypto/rand"
	"slices"
	"time"

	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

const maxCallers = 2 * protocol.MaxMembers

// door holds new connections until they have proved whose they are.
type door struct {
	key     protocol.Key
	codec   protocol.Codec
	callers []*caller
}

// caller is a connection that is not a member's yet.
type caller struct {
	wire
	since     time.Duration
	hello     *protocol.Hello
	challenge protocol.Challenge
	term      int64 // from its proof
}

func (c *caller) refuse(end *protocol.End) { host.Refuse(c.conn, end) }

// add takes a connection, whose hello is nil if it has not been read. Too many push the oldest out, so that idle ones cannot shut a player out.
func (d *door) add(conn transport.Conn, hello *protocol.Hello, now time.Duration) {
	if len(d.callers) == maxCallers {
		d.callers[0].refuse(protocol.Endf(protocol.Full, "the host has too many new connections; try again"))
		d.callers = slices.Delete(d.callers, 0, 1)
	}
	c := &caller{wire: wire{conn, &d.codec}, since: now}
	if hello == nil || d.greet(c, hello) {
		d.callers = append(d.callers, c)
	}
}

func (d *door) greet(c *caller, hello *protocol.Hello) bool {
	if !hello.ForLobby() {
		c.refuse(protocol.Endf(protocol.Refused, "the host runs a lobby, which this build is too old for or did not ask for; update the game"))
		return false
	}
	c.hello, c.challenge.Key = hello, d.key
	_, _ = rand.Read(c.challenge.Nonce[:]) // it cannot fail
	c.send(&c.challenge)
	return true
}

// poll returns the callers that have now proved that they hold their keys.
func (d *door) poll(now time.Duration) (proven []*caller) {
	d.callers = slices.DeleteFunc(d.callers, func(c *caller) bool {
		var end *protocol.End
		if c.hello == nil {
			var hello *protocol.Hello
			if hello, end = host.ReadHello(c.conn); hello != nil {
				return !d.greet(c, hello)
			}
		} else {
			var ok bool
			if ok, end = d.readProof(c); ok {
				proven = append(proven, c)
				return true
			}
		}
		if end == nil && now-c.since > host.HelloTimeout {
			end = protocol.Endf(protocol.TimedOut, "the host waited %v for this player to say who it is; try again", host.HelloTimeout)
		}
		if end != nil {
			c.refuse(end)
		}
		return end != nil
	})
	return proven
}

func (d *door) readProof(c *caller) (ok bool, end *protocol.End) {
	for range maxReads {
		channel, data, err := c.conn.Receive()
		switch {
		case err != nil:
			return false, protocol.Endf(protocol.Left, "the connection has ended")
		case data == nil:
			return false, nil
		case channel != transport.Reliable || !protocol.IsOfLobby(data):
			continue // such as a heartbeat for a relay's queue
		}
		message, _ := d.codec.Decode(data) // what is not a proof is refused below
		proof, isProof := message.(*protocol.Proof)
		if !isProof || !ed25519.Verify(c.hello.Knock.Key[:], signed(&c.challenge), proof.Signature[:]) {
			return false, protocol.Endf(protocol.Violation, "this player does not hold the key that it named; connect with package netplay")
		}
		c.term = proof.Term
		return true, nil
	}
	return false, nil
}

func (d *door) close() (closing []<-chan struct{}) {
	for _, c := range d.callers {
		closing = append(closing, c.conn.Close())
	}
	d.callers = nil
	return closing
}
