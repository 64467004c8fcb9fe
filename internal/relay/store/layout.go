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

const provisionTimeout = 30 * time.Second

// Provision creates the streams, or brings them to the layout. It also mends a server that came back without its disk.
func (s *Store) Provision(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, provisionTimeout)
	defer cancel()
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

func (s *Store) bind(ctx context.Context) (err error) {
	if s.layout != nil {
		if err := s.Provision(ctx); err != nil {
			return fmt.Errorf("cannot set up the streams; NATS needs JetStream, as many servers as --replicas, and room for --max-stored: %w", err)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, provisionTimeout)
	defer cancel()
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
	if err != nil {
		return fmt.Errorf("this NATS has no Lockstep streams; start lockstep-relay on it once: %w", err)
	}
	return nil
}

// withoutURL leaves out an address that could not be parsed, since it may hold a password.
func withoutURL(err error) error {
	if _, ok := errors.AsType[*url.Error](err); ok {
		return errors.New("the address is malformed; one looks like nats://127.0.0.1:4222")
	}
	return err
}
