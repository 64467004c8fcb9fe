package store

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// Layout is what an operator chooses about the streams.
type Layout struct {
	Replicas  int
	Retention time.Duration // of files, jobs and verdicts
	MaxBytes  int64         // of files; past it, new ones are refused
}

// How long an entry lasts unless it is written again, so that a dead relay's go away.
const (
	RoomLife   = 90 * time.Second
	TicketLife = 15 * time.Second
)

const provisionTimeout = time.Minute

// insist repeats some requests until they are answered. A cluster drops or refuses them while it elects a leader.
func insist(ctx context.Context, requests func(context.Context) error) error {
	const unavailable = 10008
	ctx, cancel := context.WithTimeout(ctx, provisionTimeout)
	defer cancel()
	for {
		attempt, cancel := context.WithTimeout(ctx, Timeout)
		err := requests(attempt)
		cancel()
		if refusal, ok := errors.AsType[*jetstream.APIError](err); !errors.Is(err, context.DeadlineExceeded) && (!ok || refusal.ErrorCode != unavailable) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(Timeout / 20):
		}
	}
}

// Provision creates the streams, or brings them to the layout. It also mends a server that came back without its disk.
func (s *Store) Provision(ctx context.Context) error { return insist(ctx, s.provision) }

func (s *Store) provision(ctx context.Context) error {
	l := s.layout
	for _, bucket := range []jetstream.KeyValueConfig{
		{Bucket: roomsBucket, TTL: RoomLife}, {Bucket: ticketsBucket, TTL: TicketLife},
		{Bucket: attemptsBucket, TTL: l.Retention}, {Bucket: verdictsBucket, TTL: l.Retention},
	} {
		bucket.Replicas = l.Replicas
		if _, err := s.js.CreateOrUpdateKeyValue(ctx, bucket); err != nil {
			return err
		}
	}
	if _, err := s.js.CreateOrUpdateObjectStore(ctx, jetstream.ObjectStoreConfig{
		Bucket: filesBucket, TTL: l.Retention, MaxBytes: l.MaxBytes, Replicas: l.Replicas,
	}); err != nil {
		return err
	}
	_, err := s.js.CreateOrUpdateStream(ctx, jetstream.StreamConfig{
		Name: jobsStream, Subjects: []string{jobsPrefix + "*"}, Retention: jetstream.WorkQueuePolicy, MaxAge: l.Retention, Replicas: l.Replicas,
	})
	return err
}

func (s *Store) bind(ctx context.Context) error {
	if s.layout != nil {
		if err := s.Provision(ctx); err != nil {
			return fmt.Errorf("cannot set up the streams; NATS needs JetStream, as many servers as --replicas, and room for --max-stored: %w", err)
		}
	}
	if err := insist(ctx, s.findBuckets); err != nil {
		return fmt.Errorf("this NATS has no Lockstep streams; start lockstep-relay on it once: %w", err)
	}
	return nil
}

func (s *Store) findBuckets(ctx context.Context) (err error) {
	for name, bucket := range map[string]*jetstream.KeyValue{
		roomsBucket: &s.rooms, ticketsBucket: &s.tickets, attemptsBucket: &s.attempts, verdictsBucket: &s.verdicts,
	} {
		if err == nil {
			*bucket, err = s.js.KeyValue(ctx, name)
		}
	}
	if err == nil {
		s.files, err = s.js.ObjectStore(ctx, filesBucket)
	}
	return err
}

// withoutURL leaves out an address that could not be parsed, since it may hold a password.
func withoutURL(err error) error {
	if _, ok := errors.AsType[*url.Error](err); ok {
		return errors.New("the address is malformed; one looks like nats://127.0.0.1:4222")
	}
	return err
}
