//go:build !wasm

package relay_test

import (
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"

	ws "github.com/coder/websocket"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/internal/relay"
	"github.com/lockstep/lockstep/internal/relay/pass"
	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/transport"
)

func TestEachQuotaRefusesTheThirdAndSaysWhy(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		held, room, want string
		limit            func(*relay.Limits)
	}{
		{"connections", "", "this address has 2 connections", func(l *relay.Limits) { l.PerAddress = 2 }},
		{"connections", "", "as many connections", func(l *relay.Limits) { l.Connections = 2 }},
		{"rooms", "", "as many rooms", func(l *relay.Limits) { l.Rooms = 2 }},
		{"tickets", wire.QueueRoom(""), "as many tickets", func(l *relay.Limits) { l.Tickets = 2 }},
	} {
		s := start(t, func(config *relay.Config) { c.limit(&config.Limits) })
		ofThree := func(h *protocol.Hello) { h.Terms.Players = 3 }
		first := s.hello(c.room, ofThree)
		s.hello(c.room, ofThree)
		s.until(c.held, 2)
		s.hello(c.room, ofThree).refused(c.want)
		first.Send(transport.Reliable, new(protocol.Codec).Encode(&protocol.End{Reason: protocol.Left}))
		first.Close()
		s.until(c.held, 1)
		s.hello(c.room, ofThree)
		s.until(c.held, 2)
	}
}

func TestOneAddressCannotHoardRoomsOrConnectWithoutEnd(t *testing.T) {
	t.Parallel()
	s := start(t, func(c *relay.Config) { c.Limits.PerAddress = 1 })
	c := s.hello("")
	next[*protocol.Welcome](c)
	c.Close() // with no goodbye, so the room is kept for it
	s.until("connections", 0)
	s.hello("").refused("this address has 1 rooms")
	relaytest.Until(t, "the limit on connecting", func() bool {
		return strings.Contains(next[*protocol.End](s.hello("")).Text, "more than 10 times in a minute")
	})
}

func TestSocketsThatSendNoRequestAreBounded(t *testing.T) {
	t.Parallel()
	s := start(t, func(c *relay.Config) { c.Limits.PerAddress = 1 })
	var last net.Conn
	for range 1 + 32 + 1 {
		last = relaytest.Must(net.Dial("tcp", strings.TrimPrefix(s.HTTP, "http://")))
		defer last.Close() //nolint:errcheck // nothing is written
	}
	// One that was let in would get an answer.
	_, _ = io.WriteString(last, "GET /healthz HTTP/1.0\r\n\r\n")
	if answer, _ := io.ReadAll(last); len(answer) > 0 {
		t.Errorf("it was answered with %q", answer)
	}
}

func TestGuessesRunOutButAPlayerStillGetsBackIn(t *testing.T) {
	t.Parallel()
	s := start(t, func(c *relay.Config) { c.Limits.Guesses = 2 })
	welcome := next[*protocol.Welcome](s.hello(""))
	for range 4 { // right codes cost nothing
		next[*protocol.Welcome](s.hello(welcome.Room, func(h *protocol.Hello) { h.Seats = 0 }))
	}
	forged := func(h *protocol.Hello) { h.Token[0] = 1 }
	// A wrong token must not tell a room that exists from one that does not.
	if there, not := next[*protocol.End](s.hello(welcome.Room, forged)), next[*protocol.End](s.hello("0000-0000", forged)); *there != *not {
		t.Errorf("%+v differs from %+v", there, not)
	}
	s.hello("0000-0001").refused("too many wrong room codes")
	s.hello(welcome.Room).refused("too many wrong room codes")
	if again := next[*protocol.Welcome](s.hello(welcome.Room, func(h *protocol.Hello) { h.Token = welcome.Token })); again.Slots != welcome.Slots {
		t.Errorf("it is back in %v, and had %v", again.Slots, welcome.Slots)
	}
}

func TestBadPlayersAreRefusedWhileAMatchGoesOn(t *testing.T) {
	t.Parallel()
	s := start(t, func(c *relay.Config) { c.Limits.Timeout = 3 * time.Second })
	silent := s.hello("")
	a, _ := s.pair(relaytest.Match(0))

	garbage := s.dial()
	garbage.Send(transport.Reliable, []byte("GET / HTTP/1.1"))
	garbage.refused("not a hello")
	s.hello("", func(h *protocol.Hello) { h.Protocol++ }).refused("update Lockstep")
	s.hello("queue/2/").refused("update Lockstep")
	s.hello(wire.QueueRoom(strings.Repeat("x", 65))).refused("the most is 64")
	s.hello(wire.QueueRoom(""), func(h *protocol.Hello) { h.Seats = 0 }).refused("0 of 2 seats")
	s.hello("", func(h *protocol.Hello) { h.Seats = 3 }).refused("3 of 2 seats")
	s.hello("../*").refused("no room has this code")

	for room, want := range map[string]string{wire.QueueRoom(""): "messages a second", "": "four packets a tick"} {
		flood := s.hello(room)
		for range 8000 {
			flood.beat()
		}
		flood.refused(want)
	}
	huge := s.dial() // its hello is sound but for its size, since bytes after the last field are ignored
	huge.Send(transport.Reliable, append(encodeHello(""), make([]byte, transport.MaxReliable)...))
	relaytest.Until(t, "a message that is too large to end its connection", func() bool {
		_, data, err := huge.Receive()
		if data != nil {
			t.Fatalf("it was answered with %q", data)
		}
		return err != nil
	})
	silent.refused("heard nothing")
	a.Play(10)
	s.until("rooms", 1)
	s.until("connections", 2)
}

func TestOnlyPassesForThisGameAndRoomLetPlayersIn(t *testing.T) {
	t.Parallel()
	keys := pass.Keys{[]byte("a key")}
	s := start(t, func(c *relay.Config) { c.Keys = keys })
	with := func(claims pass.Claims) relaytest.Plan {
		plan := relaytest.Match(5)
		claims.Expires = float64(time.Now().Add(time.Hour).Unix())
		plan.Pass = relaytest.Must(keys.Sign(claims))
		return plan
	}
	relaytest.Match(5).Queue(t, s.QUIC, "").Ends(netplay.ErrRefused, "only players with a pass")
	with(pass.Claims{Game: "chess"}).Create(t, s.QUIC).Ends(netplay.ErrRefused, "another game or room")
	a := with(pass.Claims{Subject: "ann", Game: "tally"}).Create(t, s.QUIC)
	with(pass.Claims{Room: "0000-0000"}).Join(t, s.QUIC, a.Code()).Ends(netplay.ErrRefused, "another game or room")
	with(pass.Claims{Room: a.Code()}).Create(t, s.QUIC).Ends(netplay.ErrRefused, "another game or room")
	relaytest.Finish(t, a, with(pass.Claims{Subject: "bo", Room: a.Code()}).Join(t, s.WebSocket, a.Code()))
	got := relaytest.Stored(t, s.store(), 1)[0].Players
	if len(got) != 2 || got[0].Subject != "ann" || got[0].Slots != 1 || got[1].Subject != "bo" || got[1].Slots != 2 {
		t.Errorf("the replay is stored with the players %+v", got)
	}
}

func (s *server) upgrade(header http.Header) bool {
	conn, _, err := ws.Dial(s.t.Context(), s.WebSocket, &ws.DialOptions{Subprotocols: []string{"lockstep.1"}, HTTPHeader: header})
	if err == nil {
		s.t.Cleanup(func() { _ = conn.CloseNow() })
	}
	return err == nil
}

func TestOnlyPagesFromAllowedOriginsConnect(t *testing.T) {
	t.Parallel()
	s := start(t, func(c *relay.Config) { c.Origins = []string{"*.example.com", "localhost:*"} })
	for origin, want := range map[string]bool{
		"https://play.example.com": true, "http://localhost:8080": true, "https://example.com.example.org": false, "null": false,
	} {
		if got := s.upgrade(http.Header{"Origin": {origin}}); got != want {
			t.Errorf("%s: connected is %v", origin, got)
		}
	}
}

func TestOnlyATrustedProxySaysWhereAPlayerIs(t *testing.T) {
	t.Parallel()
	for proxy, admitted := range map[string]int{"127.0.0.0/8": 2, "10.0.0.0/8": 1} {
		s := start(t, func(c *relay.Config) {
			c.Limits.PerAddress, c.Proxies = 1, []netip.Prefix{netip.MustParsePrefix(proxy)}
		})
		// A player can write all but the last of these.
		for _, forwarded := range []string{"192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.2"} {
			s.upgrade(http.Header{"X-Forwarded-For": {forwarded}})
		}
		s.until(`refusals_total{cause="connections-per-address"}`, 3-admitted)
		s.until("connections", admitted)
	}
}

func TestNoMatchStartsWhileTheSpoolIsFull(t *testing.T) {
	t.Parallel()
	url, stopNATS := relaytest.NATS(t, t.TempDir(), "")
	s := start(t, on(url), func(c *relay.Config) { c.Limits.SpoolBytes = 1 })
	stopNATS()
	s.until("nats_connected", 0)
	a, b := s.pair(relaytest.Match(5))
	relaytest.Finish(t, a, b)
	s.until("spool_files", 1)
	s.hello("").refused("cannot store more replays")
}
