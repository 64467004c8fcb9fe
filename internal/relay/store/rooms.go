package store

import (
	"context"
	"encoding/json"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/lockstep/lockstep/internal/relay/wire"
)

// ListRoom says which relay owns a room, for the next [RoomLife].
func (s *Store) ListRoom(ctx context.Context, code wire.Code, owner wire.Addresses) error {
	return s.request(ctx, func(ctx context.Context) error {
		_, err := s.rooms.Put(ctx, string(code), encode(owner))
		return err
	})
}

// ClaimRoom is ListRoom for a new room. It returns [ErrConflict] if the code is in use.
func (s *Store) ClaimRoom(ctx context.Context, code wire.Code, owner wire.Addresses) error {
	return s.request(ctx, func(ctx context.Context) error {
		_, err := s.rooms.Create(ctx, string(code), encode(owner))
		return err
	})
}

// FindRoom returns the relay that owns a room.
func (s *Store) FindRoom(ctx context.Context, code wire.Code) (owner wire.Addresses, err error) {
	err = s.get(ctx, s.rooms, string(code), &owner)
	return owner, err
}

// UnlistRoom removes a room.
func (s *Store) UnlistRoom(ctx context.Context, code wire.Code) error {
	return s.request(ctx, func(ctx context.Context) error { return s.rooms.Delete(ctx, string(code)) })
}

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
