package store

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

func (s *Store) get(ctx context.Context, bucket jetstream.KeyValue, key string, into any) error {
	return s.request(ctx, func(ctx context.Context) error {
		entry, err := bucket.Get(ctx, key)
		if err != nil {
			return err
		}
		return json.Unmarshal(entry.Value(), into)
	})
}

func encode(record any) []byte {
	data, _ := json.Marshal(record) // this package's records hold nothing that can fail
	return data
}

var errWatchEnded = errors.New("the connection to NATS was lost")

// watch visits every entry of a bucket, and with follow every change after that.
func (s *Store) watch(ctx context.Context, bucket jetstream.KeyValue, follow bool, visit func(jetstream.KeyValueEntry) error) error {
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
			if err != nil || entry == nil && !follow {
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
