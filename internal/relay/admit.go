package relay

import (
	"context"
	"errors"
	"time"

	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/internal/match/hostloop"
	"github.com/lockstep/lockstep/internal/match/pipe"
	"github.com/lockstep/lockstep/internal/match/pipe/limit"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/internal/relay/store"
	"github.com/lockstep/lockstep/netplay/transport"
)

// guest is a connection that is not in a room yet.
type guest struct {
	conn    transport.Conn
	source  limit.Source
	hello   *protocol.Hello
	subject string // of its pass
}

func (g *guest) returning() bool { return g.hello.Token != protocol.Token{} }

func (r *Relay) receive(conn *pipe.Conn) {
	g := &guest{conn: conn, source: limit.SourceOf(conn.RemoteAddr())}
	if !r.connects.Take(g.source, time.Now()) {
		r.turnAway(g, refuse("connect-rate", protocol.Full, "this address has connected more than %d times in a minute; wait a moment", connectsPerMinute*r.config.Limits.PerAddress))
		return
	}
	if why := r.take(r.connections, g.source, "connections"); why != nil {
		r.turnAway(g, why)
		return
	}
	context.AfterFunc(conn.Context(), func() { r.connections.Release(g.source) })
	r.background.Go(func() {
		if g.hello = hostloop.AwaitHello(r.running, conn); g.hello == nil {
			r.metrics.refusals.WithLabelValues("hello").Inc()
		} else if why := r.place(g); why != nil {
			r.turnAway(g, why)
		}
	})
}

// place takes a guest to where its hello asks to go.
func (r *Relay) place(g *guest) *refusal {
	if g.returning() { // its token outlasts its pass
		return r.join(g)
	}
	if why := r.checkPass(g); why != nil {
		return why
	}
	if wire.IsRequest(g.hello.Room) {
		return r.introduce(g)
	}
	terms, most := g.hello.Terms, r.config.Limits.TickRate
	switch queue, isQueue, err := wire.ParseQueue(g.hello.Room); {
	case err != nil:
		return refuse("hello", protocol.Refused, "%v", err)
	case terms.TickRate > most:
		return refuse("tick-rate", protocol.Refused, "the game runs at %d ticks a second and the relay allows %d; raise its --max-tick-rate", terms.TickRate, most)
	case g.hello.Seats > terms.Players || isQueue && g.hello.Seats == 0:
		return refuse("hello", protocol.Refused, "this machine asks for %d of %d seats; ask for at least one and at most all", g.hello.Seats, terms.Players)
	case isQueue:
		return r.queue(g, queue)
	case g.hello.Room != "":
		return r.join(g)
	}
	created, why := r.openRoom(g, false)
	if why == nil && !created.offer(g) {
		return refuseDraining
	}
	return why
}

func (r *Relay) checkPass(g *guest) *refusal {
	if r.config.Keys == nil {
		return nil
	}
	claims, err := r.config.Keys.Check(g.hello.Pass, time.Now())
	if err != nil {
		return refuse("pass", protocol.Refused, "%v", err)
	}
	allowed, _ := wire.ParseCode(claims.Room)
	asked := codeAsked(g.hello.Room)
	if claims.Game != "" && claims.Game != g.hello.Terms.Game || claims.Room != "" && (asked == "" || asked != allowed) {
		return refuse("pass", protocol.Refused, "the pass is for another game or room; sign in again")
	}
	g.subject = claims.Subject
	return nil
}

// join answers a wrong token as it does a wrong code, so that neither tells whether a room exists.
func (r *Relay) join(g *guest) *refusal {
	code, err := wire.ParseCode(g.hello.Room)
	if err != nil {
		return r.miss(g)
	}
	local, allowed := r.room(code), r.guesses.Allows(g.source, time.Now())
	switch {
	// A token needs no allowance, so that a neighbour on the same address cannot keep a player out of their own match.
	case local != nil && (allowed || g.returning()) && local.offer(g):
		return nil
	case !allowed:
		return refuseGuess
	case local != nil:
		return r.miss(g)
	}
	owner, err := r.store.FindRoom(r.running, code)
	switch {
	case errors.Is(err, store.ErrNotFound) || err == nil && owner.WebSocket == r.endpoints.WebSocket: // listed before a restart
		return r.miss(g)
	case err == nil:
		r.redirect(g, wire.Redirect{Room: code, Addresses: owner})
		return nil
	}
	if !g.returning() {
		r.guesses.Charge(g.source, time.Now()) // this relay's own rooms could be guessed at all the same
		return refuseOffline
	}
	g.conn.Close() // a refusal would end its match, and this way it dials again
	return nil
}

func (r *Relay) miss(g *guest) *refusal {
	if r.guesses.Charge(g.source, time.Now()); g.returning() {
		return refuseNoPlace
	}
	return refuseNoRoom
}

func (r *Relay) redirect(g *guest, to wire.Redirect) {
	if to.Addresses == r.endpoints.Addresses {
		to.Addresses = wire.Addresses{} // the player knows best how it got here
	}
	r.metrics.redirects.Inc()
	g.conn.Send(transport.Reliable, to.Append(nil))
	host.Refuse(g.conn, protocol.Endf(protocol.Refused, "the relay has sent a redirect; connect with package netplay/relay, which follows it"))
}
