//go:build !wasm

package relay_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/internal/relay"
	"github.com/lockstep/lockstep/internal/relay/pass"
	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/netplay"
	client "github.com/lockstep/lockstep/netplay/relay"
	"github.com/lockstep/lockstep/netplay/signalling"
	"github.com/lockstep/lockstep/netplay/transport"
)

// These tests pass texts, and use no WebRTC.

func listHost(t *testing.T, at client.DirectConfig) (host *client.Answerer, err error) {
	host = relaytest.Must(client.NewAnswerer(at))
	t.Cleanup(func() { _ = host.Close() })
	relaytest.Until(t, "the relay's answer", func() (listed bool) {
		listed, err = host.Listed()
		return listed || err != nil
	})
	return host, err
}

func callHost(t *testing.T, at client.DirectConfig, code string) (signalling.Call, error) {
	call, err := relaytest.Must(client.NewCaller(at, code)).Call(t.Context())
	if err == nil {
		t.Cleanup(call.Close)
	}
	return call, err
}

func TestACallReachesAHostAtAnotherRelay(t *testing.T) {
	t.Parallel()
	a := start(t)
	b := start(t, on(a.NATS))
	host := relaytest.Must(listHost(t, client.DirectConfig{Address: a.QUIC}))
	for _, address := range []string{a.WebSocket, b.WebSocket, b.QUIC} {
		guest := relaytest.Must(callHost(t, client.DirectConfig{Address: address}, strings.ToLower(host.Code())))
		guest.Send("offer")
		answered := relaytest.Must(host.Answer(t.Context()))
		answered.Send("answer to " + relaytest.Must(answered.Receive(t.Context())))
		answered.Close()
		if got, err := guest.Receive(t.Context()); got != "answer to offer" {
			t.Errorf("through %s: %q, %v", address, got, err)
		}
		if _, err := guest.Receive(t.Context()); err == nil || !strings.Contains(err.Error(), "hung up") {
			t.Errorf("after the host hung up: %v", err)
		}
		if servers := guest.Options().Servers; len(servers) > 0 || a.STUN != "" {
			t.Errorf("with no flag, the servers are %v and %q", servers, a.STUN)
		}
	}
}

func TestOnlyWrongCodesCountAsGuesses(t *testing.T) {
	t.Parallel()
	s := start(t, func(c *relay.Config) { c.Limits.Guesses = 1 })
	at := client.DirectConfig{Address: s.WebSocket}
	gone, secret := relaytest.Must(listHost(t, at)), wire.NewSecret()
	away := s.hello(wire.Request{Verb: wire.VerbHost, Secret: secret}.Room())
	away.await("its listing", wire.IsDirect)
	away.Close()
	relaytest.Must(0, gone.Close())
	s.until("direct_hosts", 0)
	for _, c := range []struct {
		code, want string
		gone       bool
	}{
		{gone.Code(), "stopped listening", true},
		{string(secret.Code()), "lost its connection", false},
		{string(wire.NewCode()), "no host has this code", true},
		{string(wire.NewCode()), "too many wrong", false},
	} {
		if _, err := callHost(t, at, c.code); err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, transport.ErrGone) != c.gone {
			t.Errorf("want %q, got: %v", c.want, err)
		}
	}
}

func TestAHostFromBeforeARestartIsAwayAndNotGone(t *testing.T) {
	t.Parallel()
	s, secret := start(t), wire.NewSecret()
	relaytest.Must(0, s.store().ListRoom(t.Context(), "direct-"+secret.Code(), s.Addresses))
	if _, err := callHost(t, client.DirectConfig{Address: s.WebSocket}, string(secret.Code())); err == nil || !strings.Contains(err.Error(), "lost its connection") {
		t.Error(err)
	}
}

func TestDirectMatchesNeedAPassToo(t *testing.T) {
	t.Parallel()
	keys := pass.Keys{[]byte(strings.Repeat("k", 32))}
	s := start(t, func(c *relay.Config) { c.Keys = keys })
	with := func(room string) client.DirectConfig {
		return client.DirectConfig{Address: s.WebSocket, Game: "tally", Pass: relaytest.Must(keys.Sign(pass.Claims{Game: "tally", Room: room, Expires: float64(time.Now().Add(time.Hour).Unix())}))}
	}
	if _, err := listHost(t, client.DirectConfig{Address: s.WebSocket}); !errors.Is(err, netplay.ErrRefused) {
		t.Errorf("a host with no pass: %v", err)
	}
	code := relaytest.Must(listHost(t, with(""))).Code()
	for at, admitted := range map[client.DirectConfig]bool{{Address: s.WebSocket}: false, with(string(wire.NewCode())): false, with(code): true} {
		if _, err := callHost(t, at, code); (err == nil) != admitted {
			t.Errorf("with the pass %q: %v", at.Pass, err)
		}
	}
}

func TestABadRequestIsRefusedInWords(t *testing.T) {
	t.Parallel()
	s := start(t)
	for room, want := range map[string]string{
		"direct/2/call/7KQ2-M9XD": "update Lockstep", "direct/1/dance/": "does not know this request", "direct/1/host/short": "does not know this request",
		"direct/1/call/7KQ2": "not a room code", "direct/1/queue/7KQ2-M9XD/" + strings.Repeat("x", 65): "the most is 64",
	} {
		s.hello(room).refused(want)
	}
}

func TestADirectQueueTellsOneOfAGroupToHost(t *testing.T) {
	t.Parallel()
	a := start(t)
	b := start(t, on(a.NATS))
	config := netplay.Config{Setup: lockstep.Setup{Players: 3}}
	var tickets []*client.DirectTicket
	queue := func(address, version string) (code string) {
		game, own := relaytest.Game, relaytest.Must(client.NewAnswerer(client.DirectConfig{Address: address}))
		game.Version = version
		ticket := relaytest.Must(client.QueueDirect(game, config, own, "ranked"))
		t.Cleanup(func() {
			ticket.Cancel()
			_ = own.Close()
		})
		tickets = append(tickets, ticket)
		return own.Code()
	}
	// Neither another version nor a ticket for a room may fill the group.
	forRoom := relaytest.Must(client.Queue(relaytest.Game, config, a.WebSocket, "ranked"))
	defer forRoom.Cancel()
	queue(a.WebSocket, "2")
	codes := []string{queue(a.WebSocket, "1"), queue(b.QUIC, "1"), queue(b.WebSocket, "1")}

	groups := make([]*client.Group, len(tickets))
	relaytest.Until(t, "a group", func() bool {
		relaytest.Must(forRoom.Poll(time.Now()))
		for i, ticket := range tickets {
			groups[i] = relaytest.Must(ticket.Poll(time.Now()))
		}
		return groups[1] != nil && groups[2] != nil && groups[3] != nil
	})
	hosts := 0
	for i, g := range groups[1:] {
		if g.Code != groups[1].Code || g.Hosts != (g.Code == codes[i]) {
			t.Errorf("the player with the code %s is told %v", codes[i], g)
		}
		if g.Hosts {
			hosts++
		}
	}
	if _, err := callHost(t, client.DirectConfig{Address: b.WebSocket}, groups[1].Code); hosts != 1 || err != nil || groups[0] != nil {
		t.Errorf("%d players host, a call gives %v, and the other version is told %v", hosts, err, groups[0])
	}
	tickets[0].Cancel()
	if _, err := tickets[0].Poll(time.Now()); !errors.Is(err, client.ErrCancelled) {
		t.Error(err)
	}
	a.until("tickets", 1)
}
