package relay

import (
	"fmt"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/internal/relay/store"
	"github.com/lockstep/lockstep/netplay/transport"
)

const (
	// asleepAfter is the silence after which a ticket is passed over. A hidden browser tab stays connected and runs no frames.
	asleepAfter = 5 * time.Second
	// abandonedAfter is the silence after which it is dropped.
	abandonedAfter = 10 * time.Minute
	// maxChatter is how many messages a waiting player may send between two of the relay's heartbeats.
	maxChatter = 32
)

// poolOf names all that must be alike for two tickets to match.
func poolOf(hello *protocol.Hello, queue string) string {
	alike := protocol.Hello{Protocol: hello.Protocol, Terms: hello.Terms, Wishes: hello.Wishes, Room: queue}
	if hello.ForLobby() {
		alike.Knock = protocol.Knock{Key: protocol.Key{1}, AutoStart: hello.Knock.AutoStart}
		alike.Build.Flags = hello.Build.Flags // which say only whether it is sealed, in place of a self-test
	}
	return store.Digest(fmt.Sprint(wire.Version), string(new(protocol.Codec).Encode(&alike)))
}

// queue keeps a guest's ticket until it is matched or given up.
func (r *Relay) queue(g *guest, name string) *refusal {
	failed := make(chan *refusal, 1)
	to, why := r.wait(g, waiting{pool: poolOf(g.hello, name), needsRoom: true, failed: failed, open: func() (to wire.Redirect, ok bool) {
		opened, why := r.openRoom(g, true)
		if why == nil {
			return wire.Redirect{Room: opened.code, Addresses: r.endpoints.Addresses}, true
		}
		select {
		case failed <- why: // if it stayed, it would be the oldest of the next group too
		default:
		}
		return to, false
	}})
	if to != nil {
		r.redirect(g, *to)
	}
	return why
}

// waiting is what a ticket waits for.
type waiting struct {
	pool string
	// open says where a group goes, if this ticket is its oldest.
	open      func() (wire.Redirect, bool)
	failed    <-chan *refusal // from open; it may be nil
	needsRoom bool            // on a relay, so the player is a session that must hear from it
}

// wait returns where a guest's group goes, or why it is refused, or neither if the player has cancelled.
func (r *Relay) wait(g *guest, w waiting) (*wire.Redirect, *refusal) {
	if why := r.take(r.tickets, g.source, "tickets"); why != nil {
		return nil, why
	}
	defer r.tickets.Release(g.source)
	since := time.Now()
	hold := r.lobby.Hold(store.Ticket{Pool: w.pool, Slots: g.hello.Terms.Players, Seats: g.hello.Seats, Since: since}, w.open)
	defer hold.Release(r.running)

	wake, beat := make(chan struct{}, 1), time.NewTicker(wire.HeartbeatInterval)
	defer beat.Stop()
	g.conn.Notify(wake)
	for heard, chatter := since, 0; r.accepting.Err() == nil; {
		now := time.Now()
		count, err := discard(g.conn)
		if chatter += count; count > 0 {
			heard = now
		}
		switch silence := now.Sub(heard); {
		case err != nil:
			g.conn.Close()
			return nil, nil // the player has cancelled, and there is nobody to tell
		case chatter > maxChatter:
			return nil, refuse("chatter", protocol.Violation, "a waiting player may send %d messages a second; connect with package netplay/relay", maxChatter)
		case silence > abandonedAfter:
			return nil, refuse("abandoned", protocol.TimedOut, "the ticket was not polled for %v; queue again", abandonedAfter)
		case silence > asleepAfter || w.needsRoom && r.mayOpenRoom() != nil:
			hold.Withdraw(r.running) // or else it would hold up the group that it is the oldest of
		default:
			hold.Post(r.running, now)
		}
		select {
		case to := <-hold.Matched():
			r.metrics.ticketWait.Observe(time.Since(since).Seconds())
			return &to, nil
		case why := <-w.failed:
			return nil, why
		case <-beat.C:
			chatter = 0
			if w.needsRoom {
				g.conn.Send(transport.Reliable, new(protocol.Codec).Encode(&protocol.Waiting{}))
			}
		case <-wake:
		case <-r.accepting.Done():
		}
	}
	return nil, refuseDraining
}

// discard counts the messages that have come, up to one more than are allowed.
func discard(conn transport.Conn) (count int, err error) {
	for ; count <= maxChatter; count++ {
		if _, data, err := conn.Receive(); data == nil {
			return count, err
		}
	}
	return count, nil
}
