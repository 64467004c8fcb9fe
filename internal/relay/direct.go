package relay

import (
	"context"
	"errors"
	"time"

	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/internal/relay/calls"
	"github.com/lockstep/lockstep/internal/relay/store"
	"github.com/lockstep/lockstep/internal/relay/turn"
)

// The reason HostClosed tells a guest that dialling again is of no use.
var (
	refuseNoHost   = refuse("no-host", protocol.HostClosed, "no host has this code; check it, or ask whether the host's game is still running")
	refuseHostGone = refuse("host-gone", protocol.HostClosed, "the host has stopped listening; ask for a new code")
	refuseHostAway = &refusal{"host-away", calls.EndAway}
	// Full, so that the host tries again: the other may go.
	refuseCodeTaken = refuse("code-taken", protocol.Full, "another host has this code; start hosting again")
)

func (r *Relay) startTURN() (err error) {
	if r.config.TURN.Address == "" {
		return nil
	}
	// A host holds an allocation for each of its guests.
	if r.turn, err = turn.Start(r.config.TURN, 2*r.config.Limits.PerAddress); err != nil {
		return err
	}
	r.onClose(r.turn.Close)
	r.endpoints.STUN = r.turn.URL()
	return nil
}

// drainTURN waits until TURN carries nothing, or matches are told to end.
func (r *Relay) drainTURN() {
	const quiet = 3 * time.Second // longer than an idle connection goes without a check
	for before := int64(-1); r.hosting.Err() == nil; {
		stats := r.turn.Stats()
		if stats.Allocations == 0 || stats.Carried == before {
			return
		}
		before = stats.Carried
		select {
		case <-time.After(quiet):
		case <-r.hosting.Done():
		}
	}
}

// introduce serves a guest who wants a direct match. A draining relay still lists and calls, for the redials of running matches.
func (r *Relay) introduce(g *guest) *refusal {
	request, err := wire.ParseRequest(g.hello.Room)
	switch {
	case err != nil:
		return refuse("hello", protocol.Refused, "%v", err)
	case request.Verb == wire.VerbHost:
		return r.list(g, request.Secret)
	case request.Verb == wire.VerbCall:
		return r.call(g, request.Code)
	}
	return r.queueDirect(g, request)
}

// codeAsked returns the code that a hello wants to join or call, or "".
func codeAsked(room string) wire.Code {
	if request, err := wire.ParseRequest(room); err == nil && request.Verb == wire.VerbCall {
		return request.Code
	}
	code, _ := wire.ParseCode(room)
	return code
}

// directoryKey keeps hosts apart from rooms in the cluster's directory.
func directoryKey(code wire.Code) wire.Code { return "direct-" + code }

func (r *Relay) list(g *guest, secret wire.Secret) *refusal {
	code, h := secret.Code(), calls.NewHost(g.conn)
	if !r.hosts.Add(code, secret, h, time.Now()) {
		return refuseCodeTaken
	}
	ctx, cancel := context.WithCancel(r.running)
	defer cancel()
	listed := r.store.ListRoom(ctx, directoryKey(code), r.endpoints.Addresses) == nil
	r.background.Go(func() { r.keepHostListed(ctx, code, listed) })

	r.listed.Add(1)
	end, state := h.Serve(ctx), calls.Away
	if end.Reason == protocol.Left {
		state = calls.Gone
	}
	// The directory's entry is left to expire, so that other relays go on sending callers to the one that knows why.
	r.hosts.Remove(code, h, state, time.Now())
	r.listed.Add(-1)
	return r.hangUp(g, end)
}

func (r *Relay) keepHostListed(ctx context.Context, code wire.Code, listed bool) {
	for {
		pause := store.RoomLife / 3
		if !listed {
			pause = wire.ListedInterval
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
			listed = r.store.ListRoom(ctx, directoryKey(code), r.endpoints.Addresses) == nil
		}
	}
}

func (r *Relay) call(g *guest, code wire.Code) *refusal {
	if !r.guesses.Allows(g.source, time.Now()) {
		return refuseGuess
	}
	h, state := r.hosts.Find(code, time.Now())
	switch state {
	case calls.Present:
		r.metrics.calls.Inc()
		return r.hangUp(g, h.Call(g.conn, g.source, r.turn.Servers))
	case calls.Gone:
		return refuseHostGone
	}
	owner, err := r.store.FindRoom(r.running, directoryKey(code))
	switch {
	case err == nil && owner.WebSocket != r.endpoints.WebSocket:
		r.redirect(g, wire.Redirect{Room: code, Addresses: owner})
		return nil
	case err == nil || state == calls.Away: // the first is a host from before a restart
		return refuseHostAway
	}
	r.guesses.Charge(g.source, time.Now())
	if errors.Is(err, store.ErrNotFound) {
		return refuseNoHost
	}
	return refuseOffline
}

// hangUp ends a host's or a caller's connection. Only a limit that was met counts as a refusal.
func (r *Relay) hangUp(g *guest, end *protocol.End) *refusal {
	switch {
	case end == nil:
		g.conn.Close()
	case end.Reason == protocol.Violation || end.Reason == protocol.Full:
		return &refusal{"signalling", end}
	default:
		host.Refuse(g.conn, end)
	}
	return nil
}
