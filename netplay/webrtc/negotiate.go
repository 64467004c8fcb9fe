package webrtc

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lockstep/lockstep/netplay/signalling"
)

// gatherTimeout is how long a manual call waits for a STUN or TURN server, before it goes on with the addresses that it has.
const gatherTimeout = 3 * time.Second

// ErrNoPath is in the error of a call that reached the other player, and then found no way between the two machines.
// A game can offer a match through the relay instead.
var ErrNoPath = errors.New("no path between the two machines was found; their routers or firewalls need a TURN server, such as a relay with --turn")

var errNoAnswer = errors.New("the other end did not answer; check that its game is running")

// patience is how long a call may take to make its connection.
func patience(options signalling.Options) time.Duration {
	if options.Manual {
		return 10 * time.Minute
	}
	return 15 * time.Second // less than a session waits to be admitted, so that the game gets the better error
}

// negotiation brings one connection up.
type negotiation struct {
	conn   *conn
	call   signalling.Call
	local  messageKind // the kind of description that this end sends
	remote messageReader
}

type received struct {
	message string
	err     error
}

// negotiate returns once both channels are open. It closes the call.
func negotiate(c *conn, call signalling.Call, local, remote messageKind) (err error) {
	defer call.Close()
	options := call.Options()
	if c.peer, err = newPeer(options, c); err != nil {
		call.Send(kindRefusal.with("it cannot start WebRTC"))
		return fmt.Errorf("cannot start; check the STUN and TURN servers: %w", err)
	}
	ctx, cancel := context.WithTimeout(c.Context(), patience(options))
	defer cancel()
	n := &negotiation{conn: c, call: call, local: local, remote: messageReader{description: remote}}
	if local == kindOffer {
		if err := n.describe(ctx); err != nil {
			return err
		}
	}
	return n.run(ctx)
}

func (n *negotiation) run(ctx context.Context) error {
	messages := make(chan received)
	go n.receive(ctx, messages)
	for opened := 0; opened < len(channelLabels); {
		select {
		case <-n.conn.opened:
			opened++
		case candidate := <-n.conn.candidates:
			if candidate != "" && !n.call.Options().Manual {
				n.call.Send(kindCandidate.with(candidate))
			}
		case m := <-messages:
			if m.err == nil {
				if err := n.handle(ctx, m.message); err != nil {
					n.call.Send(kindRefusal.with(err.Error()))
					return err
				}
			} else if !n.remote.described { // afterwards the candidates so far may do, and the other end hangs up once it is connected
				return m.err
			}
		case <-n.conn.ended:
			return ErrNoPath
		case <-ctx.Done():
			if !n.remote.described {
				return errNoAnswer
			}
			return ErrNoPath
		}
	}
	return nil
}

func (n *negotiation) receive(ctx context.Context, messages chan<- received) {
	for {
		message, err := n.call.Receive(ctx)
		if ctx.Err() != nil {
			return
		}
		select {
		case messages <- received{message, err}:
		case <-ctx.Done():
		}
		if err != nil {
			return
		}
	}
}

func (n *negotiation) handle(ctx context.Context, message string) error {
	kind, body, err := n.remote.read(message)
	switch kind {
	case kindCandidate:
		n.conn.peer.addCandidate(ctx, body)
	case kindOffer, kindAnswer:
		if err := n.conn.peer.setRemote(ctx, kind, body); err != nil {
			return fmt.Errorf("the %s cannot be used; check that both games have the same release: %.200q", kind, err.Error())
		}
		if kind == kindOffer {
			return n.describe(ctx)
		}
	}
	return err
}

// describe sends the offer or answer at once, and the candidates trickle after it. A manual call has to wait for them.
func (n *negotiation) describe(ctx context.Context) error {
	sdp, err := n.conn.peer.describe(ctx, n.local)
	if err != nil {
		return fmt.Errorf("cannot make an %s: %w", n.local, err)
	}
	if n.call.Options().Manual {
		n.gather(ctx)
		sdp = n.conn.peer.description()
	}
	n.call.Send(n.local.with(sdp))
	return nil
}

func (n *negotiation) gather(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, gatherTimeout)
	defer cancel()
	for {
		select {
		case candidate := <-n.conn.candidates:
			if candidate == "" {
				return
			}
		case <-ctx.Done():
			return
		}
	}
}
