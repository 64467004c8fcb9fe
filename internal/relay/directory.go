package relay

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/internal/relay/store"
)

func (r *Relay) room(code wire.Code) *room {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.rooms[code]
}

func (r *Relay) mayOpenRoom() *refusal {
	switch limits := r.config.Limits; {
	case r.accepting.Err() != nil:
		return refuseDraining
	case r.spool.Stats().WaitingBytes > limits.SpoolBytes:
		return refuseSpool
	case r.roomQuota.Held() >= limits.Rooms:
		return refuse("rooms", protocol.Full, "the relay has as many rooms as it allows; try later, or another relay")
	}
	return nil
}

// openRoom starts a room with a guest's terms and wishes, on its address's account.
func (r *Relay) openRoom(g *guest, matched bool) (*room, *refusal) {
	if why := r.mayOpenRoom(); why != nil {
		return nil, why
	}
	if why := r.take(r.roomQuota, g.source, "rooms"); why != nil {
		return nil, why
	}
	code, source := r.newCode(), g.source
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.accepting.Err() != nil {
		r.roomQuota.Release(source)
		return nil, refuseDraining
	}
	opened := newRoom(r, code, g.hello, matched)
	r.rooms[code] = opened
	r.playing.Go(func() {
		opened.run()
		r.mu.Lock()
		delete(r.rooms, code)
		r.mu.Unlock()
		r.roomQuota.Release(source)
		_ = r.store.UnlistRoom(r.running, code) // failing that, it expires
	})
	return opened, nil
}

// newCode does without NATS if it must. The room then works on this relay, and is listed when NATS is back.
func (r *Relay) newCode() wire.Code {
	for {
		code := wire.NewCode()
		if r.room(code) == nil && !errors.Is(r.store.ClaimRoom(r.running, code, r.endpoints.Addresses), store.ErrConflict) {
			return code
		}
	}
}

// keepListed writes this relay's rooms again before they expire, and soon after NATS has been away.
func (r *Relay) keepListed() {
	const retry = 2 * time.Second
	reconnected, pause, failed := r.store.Reconnected(), store.RoomLife/3, false
	for {
		select {
		case <-r.running.Done():
			return
		case <-reconnected:
			reconnected, failed = r.store.Reconnected(), true
		case <-time.After(pause):
		}
		err := r.listRooms(failed)
		if pause, failed = store.RoomLife/3, err != nil; failed {
			pause = retry
			r.log.Debug("cannot list the rooms", "error", err)
		}
	}
}

func (r *Relay) listRooms(mend bool) error {
	if !r.store.Online() {
		return store.ErrOffline
	}
	if mend {
		if err := r.store.Provision(r.running); err != nil {
			return err
		}
	}
	r.mu.Lock()
	codes := slices.Collect(maps.Keys(r.rooms))
	r.mu.Unlock()
	for _, code := range codes {
		if err := r.store.ListRoom(r.running, code, r.endpoints.Addresses); err != nil {
			return err
		}
	}
	return nil
}
