package store

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

func streamOf(bucket jetstream.KeyValue) string { return "KV_" + bucket.Bucket() }

func subjectOf(bucket jetstream.KeyValue, key string) string {
	return "$KV." + bucket.Bucket() + "." + key
}

// deleted reports whether a bucket's message marks a deletion. Every value here is JSON, and so not empty.
func (m message) deleted() bool { return len(m.Data) == 0 }

func (s *Store) get(ctx context.Context, bucket jetstream.KeyValue, key string, into any) error {
	return s.request(ctx, func(ctx context.Context) error {
		m, err := s.last(ctx, streamOf(bucket), subjectOf(bucket, key))
		if err != nil {
			return err
		} else if m.deleted() {
			return ErrNotFound
		}
		return json.Unmarshal(m.Data, into)
	})
}

// create writes a key that has no value, or returns [ErrConflict]. The client's Create asks a replica whether it was deleted.
func (s *Store) create(ctx context.Context, bucket jetstream.KeyValue, key string, record any) error {
	return s.request(ctx, func(ctx context.Context) error {
		for revision := uint64(0); ; {
			if _, err := bucket.Update(ctx, key, encode(record), revision); !errors.Is(translate(err), ErrConflict) {
				return err
			}
			switch m, err := s.last(ctx, streamOf(bucket), subjectOf(bucket, key)); {
			case err != nil && !errors.Is(err, ErrNotFound):
				return err
			case !m.deleted():
				return ErrConflict
			case m.Sequence == revision: // another write is under way, and may yet fail
				time.Sleep(10 * time.Millisecond)
			default:
				revision = m.Sequence
			}
		}
	})
}

func encode(record any) []byte {
	data, _ := json.Marshal(record) // this package's records hold nothing that can fail
	return data
}

var errWatchEnded = errors.New("the connection to NATS was lost")

// watch visits every entry of a bucket, and every change after that. A replica that lags only delays them.
func (s *Store) watch(ctx context.Context, bucket jetstream.KeyValue, visit func(jetstream.KeyValueEntry) error) error {
	ctx, cancel := s.whileConnected(ctx)
	defer cancel()
	if !s.Online() {
		return ErrOffline
	}
	watcher, err := bucket.WatchAll(ctx)
	if err != nil {
		return err
	}
	updates := watcher.Updates()
	defer func() { go drain(updates) }()
	for {
		select {
		case <-ctx.Done(): // the client never closes the channel if the context ended while the watch was set up
			return errWatchEnded
		case entry, open := <-updates:
			if !open {
				return errWatchEnded
			}
			if entry != nil {
				err = visit(entry)
			}
			if err != nil {
				return err
			}
		}
	}
}

// drain frees the client's goroutine, which may be blocked on the channel.
func drain(updates <-chan jetstream.KeyValueEntry) {
	for open := true; open; {
		select {
		case _, open = <-updates:
		case <-time.After(Timeout):
			return
		}
	}
}
