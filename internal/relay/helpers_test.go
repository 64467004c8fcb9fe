//go:build !wasm

package relay_test

import (
	"context"
	"crypto/sha256"
	"strings"
	"sync"
	"testing"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/internal/relay"
	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/internal/relay/store"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/netplay/websocket"
)

// server is a relay in this process.
type server struct {
	relay.Endpoints
	t *testing.T
	// drain starts the shutdown, and the channel closes when that is over. halt cuts it short.
	drain func() <-chan struct{}
	halt  func()
}

func start(t *testing.T, changes ...func(*relay.Config)) *server {
	t.Helper()
	config := relay.Defaults()
	config.HTTP, config.NATSListen, config.Data = "127.0.0.1:0", "127.0.0.1:0", t.TempDir()
	for _, change := range changes {
		change(&config)
	}
	r, err := relay.Start(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	ctx, halt := context.WithCancel(context.Background())
	s := &server{Endpoints: r.Endpoints(), t: t, halt: halt, drain: sync.OnceValue(func() <-chan struct{} {
		done := make(chan struct{})
		go func() {
			defer close(done)
			r.Shutdown(ctx)
		}()
		return done
	})}
	t.Cleanup(s.stop)
	return s
}

func on(url string) func(*relay.Config) { return func(c *relay.Config) { c.NATS.URL = url } }

func (s *server) stop() {
	s.halt()
	<-s.drain()
}

func (s *server) store() *store.Store { return relaytest.Store(s.t, s.NATS, nil) }

func (s *server) metric(name string) int { return relaytest.Metric(s.HTTP, name) }

func (s *server) until(name string, want int) {
	s.t.Helper()
	relaytest.UntilMetric(s.t, s.HTTP, name, want)
}

// pair starts a match with a player on each transport.
func (s *server) pair(plan relaytest.Plan) (a, b *relaytest.Player) {
	s.t.Helper()
	a = plan.Create(s.t, s.WebSocket)
	return a, plan.Join(s.t, s.QUIC, a.Code())
}

// raw is a connection that a test speaks on by hand.
type raw struct {
	transport.Conn
	t *testing.T
}

func (s *server) dial() raw {
	conn := relaytest.Must(websocket.NewDialer(s.WebSocket)).Dial()
	s.t.Cleanup(func() { conn.Close() })
	return raw{conn, s.t}
}

func encodeHello(room string, changes ...func(*protocol.Hello)) []byte {
	hello := &protocol.Hello{
		Protocol: protocol.Version, Seats: 1, Room: room,
		Terms: protocol.Terms{Game: "by hand", TickRate: 60, Players: 2, Level: sha256.Sum256(nil)},
	}
	for _, change := range changes {
		change(hello)
	}
	return new(protocol.Codec).Encode(hello)
}

func (s *server) hello(room string, changes ...func(*protocol.Hello)) raw {
	c := s.dial()
	c.Send(transport.Reliable, encodeHello(room, changes...))
	return c
}

// await returns the next message that accept takes.
func (c raw) await(what string, accept func([]byte) bool) (message []byte) {
	c.t.Helper()
	relaytest.Until(c.t, what, func() bool {
		for {
			channel, data, err := c.Receive()
			if err != nil {
				c.t.Fatalf("the connection ended before %s: %v", what, err)
			}
			if message = data; data == nil || channel == transport.Reliable && accept(data) {
				return data != nil
			}
		}
	})
	return message
}

func next[M protocol.Message](c raw) (found M) {
	c.t.Helper()
	c.await("a message", func(data []byte) (ok bool) {
		message, _ := new(protocol.Codec).Decode(data)
		found, ok = message.(M)
		return ok
	})
	return found
}

func (c raw) refused(text string) {
	c.t.Helper()
	if end := next[*protocol.End](c); !strings.Contains(end.Text, text) {
		c.t.Errorf("the refusal is %q, which lacks %q", end.Text, text)
	}
}

func (c raw) redirect() wire.Redirect {
	c.t.Helper()
	return relaytest.Must(wire.ParseRedirect(c.await("a redirect", wire.IsRedirect)))
}

func (c raw) beat() { c.Send(transport.Reliable, wire.Heartbeat()) }
