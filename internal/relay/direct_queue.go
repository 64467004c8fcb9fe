package relay

import (
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/internal/relay/store"
	"github.com/lockstep/lockstep/netplay/transport"
)

// queueDirect keeps a ticket for a direct match. It opens no room: a group gets the code of its oldest ticket.
func (r *Relay) queueDirect(g *guest, request wire.Request) *refusal {
	terms := g.hello.Terms
	if g.hello.Seats < 1 || g.hello.Seats > terms.Players {
		return refuse("hello", protocol.Refused, "this machine asks for %d of %d seats; ask for at least one and at most all", g.hello.Seats, terms.Players)
	}
	if why := r.take(r.tickets, g.source, "tickets"); why != nil {
		return why
	}
	defer r.tickets.Release(g.source)
	since := time.Now()
	hold := r.lobby.Hold(
		store.Ticket{Pool: store.Digest("direct", poolOf(g.hello, request.Queue)), Slots: terms.Players, Seats: g.hello.Seats, Since: since},
		func() (wire.Redirect, bool) { return wire.Redirect{Room: request.Code}, true })
	defer hold.Release(r.running)

	wake, beat := make(chan struct{}, 1), time.NewTicker(wire.HeartbeatInterval)
	defer beat.Stop()
	g.conn.Notify(wake)
	for heard, chatter := since, 0; r.accepting.Err() == nil; {
		count, err := discard(g.conn)
		if chatter += count; count > 0 {
			heard = time.Now()
		}
		switch silence := time.Since(heard); {
		case err != nil:
			return r.hangUp(g, nil)
		case chatter > maxChatter:
			return refuse("chatter", protocol.Violation, "a waiting player may send %d messages a second; connect with package netplay/relay", maxChatter)
		case silence > abandonedAfter:
			return refuse("abandoned", protocol.TimedOut, "the ticket was not polled for %v; queue again", abandonedAfter)
		case silence > asleepAfter:
			hold.Withdraw(r.running)
		default:
			hold.Post(r.running, time.Now())
		}
		select {
		case to := <-hold.Matched():
			r.metrics.ticketWait.Observe(time.Since(since).Seconds())
			g.conn.Send(transport.Reliable, wire.Direct{Kind: wire.Matched, Text: string(to.Room)}.Encode())
			return r.hangUp(g, nil)
		case <-beat.C:
			chatter = 0
		case <-wake:
		case <-r.accepting.Done():
		}
	}
	return refuseDraining
}
