package relay

import (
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
	to, why := r.wait(g, waiting{
		pool: store.Digest("direct", poolOf(g.hello, request.Queue)),
		open: func() (wire.Redirect, bool) { return wire.Redirect{Room: request.Code}, true },
	})
	if to == nil {
		return why
	}
	g.conn.Send(transport.Reliable, wire.Direct{Kind: wire.Matched, Text: string(to.Room)}.Encode())
	return r.hangUp(g, nil)
}
