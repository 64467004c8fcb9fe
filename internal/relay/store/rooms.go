package store

import (
	"context"

	"github.com/lockstep/lockstep/internal/match/wire"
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
	return s.create(ctx, s.rooms, string(code), owner)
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
