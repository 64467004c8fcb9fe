// Package store is all that relays and workers keep in NATS JetStream. docs/relay.md specifies it.
// Text from the network reaches a subject or a key only as a digest.
package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// The version is in the names, so that a later layout can share a cluster with this one.
const (
	roomsBucket    = "lockstep1_rooms"
	ticketsBucket  = "lockstep1_tickets"
	filesBucket    = "lockstep1_files"
	attemptsBucket = "lockstep1_attempts"
	verdictsBucket = "lockstep1_verdicts"
	jobsStream     = "lockstep1_jobs"
	jobsPrefix     = "lockstep1.jobs."
)

// Timeout is how long one small request may take.
const Timeout = 5 * time.Second

var (
	// ErrNotFound is for a room, file or verdict that is not there.
	ErrNotFound = errors.New("it is not stored, or has expired")
	// ErrConflict is for a change that somebody else's came before.
	ErrConflict = errors.New("it was changed by somebody else")
	// ErrOffline comes at once while there is no connection.
	ErrOffline = errors.New("NATS is not connected")
)

// Config is how to reach NATS.
type Config struct {
	URL         string // several may be joined by commas
	Token       string
	Credentials string // a file with a user's JWT and seed
	CA          string // a file with the authorities to trust
	Embedded    nats.InProcessConnProvider
	Log         *slog.Logger
}

// Store is a connection. It is safe for concurrent use, and reconnects for ever.
type Store struct {
	conn   *nats.Conn
	layout *Layout // nil if the streams are somebody else's to set up
	js     jetstream.JetStream
	log    *slog.Logger

	rooms, tickets, attempts, verdicts jetstream.KeyValue
	files                              jetstream.ObjectStore

	mu          sync.Mutex
	reconnected chan struct{}
}

// Open connects. With a layout it creates or updates the streams, and without one they must exist.
func Open(ctx context.Context, config Config, layout *Layout) (*Store, error) {
	s := &Store{log: config.Log, layout: layout, reconnected: make(chan struct{})}
	var err error
	if s.conn, err = nats.Connect(config.URL, s.options(config)...); err != nil {
		return nil, fmt.Errorf("cannot connect to NATS; check --nats and its credentials, and that the server runs: %w", withoutURL(err))
	}
	if s.js, err = jetstream.New(s.conn); err == nil {
		err = s.bind(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Store) options(config Config) []nats.Option {
	options := []nats.Option{
		nats.Name("lockstep"), nats.MaxReconnects(-1), nats.ReconnectWait(500 * time.Millisecond), nats.Timeout(Timeout),
		nats.PingInterval(5 * time.Second), nats.IgnoreAuthErrorAbort(), nats.NoCallbacksAfterClientClose(),
		// A request that was buffered would run long after its caller had given up on it.
		nats.ReconnectBufSize(-1),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) { s.log.Warn("NATS is lost", "error", err) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { s.log.Warn("NATS complains", "error", err) }),
		nats.ReconnectHandler(func(*nats.Conn) { s.onReconnect() }),
	}
	if config.Token != "" {
		options = append(options, nats.Token(config.Token))
	}
	if config.Credentials != "" {
		options = append(options, nats.UserCredentials(config.Credentials))
	}
	if config.CA != "" {
		options = append(options, nats.RootCAs(config.CA))
	}
	if config.Embedded != nil {
		options = append(options, nats.InProcessServer(config.Embedded))
	}
	return options
}

func (s *Store) onReconnect() {
	s.log.Info("NATS is back")
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.reconnected)
	s.reconnected = make(chan struct{})
}

// Reconnected returns a channel that closes the next time that a lost connection is back.
func (s *Store) Reconnected() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.reconnected
}

// Online reports whether there is a connection.
func (s *Store) Online() bool { return s.conn.IsConnected() }

// Close ends the connection.
func (s *Store) Close() { s.conn.Close() }

func (s *Store) request(ctx context.Context, exchange func(context.Context) error) error {
	return s.within(ctx, Timeout, exchange)
}

// within runs an exchange under a time-out, and translates its error.
func (s *Store) within(ctx context.Context, limit time.Duration, exchange func(context.Context) error) error {
	ctx, release := s.whileConnected(ctx)
	defer release()
	if !s.Online() {
		return ErrOffline
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return translate(exchange(ctx))
}

func translate(err error) error {
	if errors.Is(err, jetstream.ErrKeyExists) || errors.Is(err, jetstream.ErrKeyRevisionMismatch) {
		return ErrConflict
	}
	return err
}

// whileConnected returns a context that also ends when a lost connection is back. What was in flight is lost by then,
// and the client would take many seconds to notice.
func (s *Store) whileConnected(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	reconnected := s.Reconnected()
	go func() {
		defer cancel()
		select {
		case <-reconnected:
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

// Digest turns any values into 32 hexadecimal digits that are safe in a subject or a key.
func Digest(texts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%x", texts))
	return hex.EncodeToString(sum[:16])
}
