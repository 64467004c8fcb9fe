package relay

import (
	"crypto/tls"
	"log/slog"
	"net/netip"
	"time"

	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/internal/relay/pass"
	"github.com/lockstep/lockstep/internal/relay/store"
	"github.com/lockstep/lockstep/internal/relay/turn"
)

// Config is how a relay runs. Start from [Defaults].
type Config struct {
	HTTP string
	QUIC string // empty for the host and port of HTTP
	// Advertise is how players reach this relay and no other. What is empty is taken from the listeners.
	Advertise wire.Addresses
	TLS       *tls.Config // nil for plain HTTP, and a pinned certificate for QUIC
	Origins   []string
	Proxies   []netip.Prefix // whose X-Forwarded-For is believed
	Keys      pass.Keys      // nil admits everybody
	TURN      turn.Config    // STUN and TURN, for direct matches

	Data       string
	NATS       store.Config // with no URL, a server is embedded
	NATSListen string       // where the embedded server takes workers and other relays
	Layout     store.Layout

	Limits Limits
	Log    *slog.Logger
}

// Limits bound what players can make a relay hold. All are at least 1.
type Limits struct {
	Connections int
	PerAddress  int // connections, and also rooms and tickets
	Rooms       int
	Tickets     int
	Guesses     int // wrong room codes a minute from one address
	TickRate    int
	MatchBytes  int   // of one match's inputs and checksums
	StateBytes  int   // of one level, snapshot or capture
	SpoolBytes  int64 // of replays that wait for NATS; past it, no match starts

	Timeout     time.Duration // for a player who is silent
	JoinTimeout time.Duration // for matched players to reach their room
	Wait        time.Duration // for a room that was created to fill
}

// connectsPerMinute times Limits.PerAddress is how often one address may connect.
const connectsPerMinute = 10

// Defaults returns the Config of a relay for development, on loopback.
func Defaults() Config {
	return Config{
		HTTP: "127.0.0.1:7780", Data: "relay-data", TURN: turn.Defaults(), Log: slog.New(slog.DiscardHandler),
		Layout: store.Layout{Replicas: 1, Retention: 7 * 24 * time.Hour, MaxBytes: -1},
		Limits: Limits{
			Connections: 4000, PerAddress: 64, Rooms: 1000, Tickets: 2000, Guesses: 20, TickRate: 240,
			MatchBytes: 16 << 20, StateBytes: 8 << 20, SpoolBytes: 1 << 30,
			Timeout: 90 * time.Second, JoinTimeout: 10 * time.Second, Wait: 30 * time.Minute,
		},
	}
}
