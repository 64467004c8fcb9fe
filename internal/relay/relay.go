// Package relay serves many matches, each on the same host that a player's own process runs. It knows nothing of any game.
//
// A match is one goroutine, which waits for neither a socket nor NATS while it plays. It waits for the disk only to read
// old ticks for somebody who is far behind.
package relay

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lockstep/lockstep/internal/match/pipe/limit"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/internal/relay/broker"
	"github.com/lockstep/lockstep/internal/relay/calls"
	"github.com/lockstep/lockstep/internal/relay/lobby"
	"github.com/lockstep/lockstep/internal/relay/spool"
	"github.com/lockstep/lockstep/internal/relay/store"
	"github.com/lockstep/lockstep/internal/relay/turn"
)

// Endpoints is where a relay can be reached.
type Endpoints struct {
	wire.Addresses
	HTTP string `json:"http"`           // has /healthz and /metrics
	NATS string `json:"nats,omitempty"` // the embedded server, if it listens
	STUN string `json:"stun,omitempty"`
}

// Relay is a running server.
type Relay struct {
	config    Config
	log       *slog.Logger
	endpoints Endpoints
	metrics   *metrics

	store *store.Store
	spool *spool.Spool
	lobby *lobby.Lobby

	hosts  *calls.Book  // of direct matches
	listed atomic.Int64 // how many of them are connected
	turn   *turn.Server

	connections, roomQuota, tickets *limit.Quota
	connects, guesses               *limit.Rate

	mu      sync.Mutex
	rooms   map[wire.Code]*room
	playing sync.WaitGroup // grows only under mu, and before the drain

	// They end in this order: no new matches, no matches, nothing.
	accepting, hosting, running context.Context
	drain, endMatches, stop     context.CancelFunc

	background sync.WaitGroup
	closers    []func()
}

// Start returns a relay that is taking players. The caller must Shutdown.
func Start(ctx context.Context, config Config) (*Relay, error) {
	l := config.Limits
	r := &Relay{
		config: config, log: config.Log, rooms: map[wire.Code]*room{}, hosts: calls.NewBook(16 * l.Connections),
		connections: limit.NewQuota(l.PerAddress, l.Connections), roomQuota: limit.NewQuota(l.PerAddress, l.Rooms),
		tickets:  limit.NewQuota(l.PerAddress, l.Tickets),
		connects: limit.NewRate(connectsPerMinute * l.PerAddress), guesses: limit.NewRate(l.Guesses),
	}
	r.running, r.stop = context.WithCancel(context.Background())
	r.hosting, r.endMatches = context.WithCancel(r.running)
	r.accepting, r.drain = context.WithCancel(r.hosting)
	err := r.openStorage(ctx)
	if err == nil {
		err = r.startTURN()
	}
	if err == nil {
		r.metrics = newMetrics(r)
		err = r.listen()
	}
	if err != nil {
		r.close()
		return nil, err
	}
	r.background.Go(func() { r.spool.Run(r.running) })
	r.background.Go(func() { r.lobby.Run(r.accepting) })
	r.background.Go(r.keepListed)
	r.log.Info("ready", "websocket", r.endpoints.WebSocket, "quic", r.endpoints.QUIC)
	return r, nil
}

func (r *Relay) openStorage(ctx context.Context) error {
	c := &r.config
	if err := os.MkdirAll(c.Data, 0o700); err != nil {
		return fmt.Errorf("cannot make the data directory; choose another with --data: %w", err)
	}
	lock, err := lockFile(filepath.Join(c.Data, "lock"))
	if err != nil {
		return fmt.Errorf("cannot lock %s; give each relay a --data of its own: %w", c.Data, err)
	}
	r.onClose(func() { _ = lock.Close() })
	logs := filepath.Join(c.Data, scratchDir)
	if err := errors.Join(os.RemoveAll(logs), os.Mkdir(logs, 0o700)); err != nil {
		return fmt.Errorf("cannot clear %s of an earlier run's files; check its permissions: %w", logs, err)
	}
	if c.NATS.Log = r.log; c.NATS.URL == "" {
		server, err := broker.Start(broker.Config{Dir: filepath.Join(c.Data, "nats"), Listen: c.NATSListen, Token: c.NATS.Token, Log: r.log})
		if err != nil {
			return err
		}
		r.onClose(server.Shutdown)
		if c.NATS.Embedded = server; c.NATSListen != "" {
			r.endpoints.NATS = server.ClientURL()
		}
	}
	if r.store, err = store.Open(ctx, c.NATS, &c.Layout); err != nil {
		return err
	}
	r.onClose(r.store.Close)
	r.lobby = lobby.New(r.store, r.log)
	r.spool, err = spool.Open(filepath.Join(c.Data, "spool1"), r.store, r.log)
	return err
}

// Endpoints returns where the relay can be reached.
func (r *Relay) Endpoints() Endpoints { return r.endpoints }

// Shutdown starts no more matches, and lets the running ones finish until the context ends. Then it ends them,
// stores their replays if NATS is there, and closes everything.
func (r *Relay) Shutdown(ctx context.Context) {
	r.mu.Lock()
	r.drain()
	r.log.Info("draining", "rooms", len(r.rooms))
	r.mu.Unlock()
	defer context.AfterFunc(ctx, r.endMatches)()
	r.playing.Wait()
	r.drainTURN()

	last, cancel := context.WithTimeout(r.running, 2*store.Timeout)
	defer cancel()
	context.AfterFunc(last, r.stop) // which also ends a transfer that the spool had begun
	r.spool.Send(last)
	r.close()
	r.log.Info("stopped", "replays_left_on_disk", r.spool.Stats().Waiting)
}

func (r *Relay) onClose(undo func()) { r.closers = append(r.closers, undo) }

func (r *Relay) close() {
	r.stop()
	r.background.Wait()
	for _, undo := range slices.Backward(r.closers) {
		undo()
	}
	r.closers = nil
}
