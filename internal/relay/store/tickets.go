package store

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/relay/wire"
)

// Ticket is one machine that waits for a match.
type Ticket struct {
	ID       string `json:"-"`
	Revision uint64 `json:"-"`
	Gone     bool   `json:"-"` // it was withdrawn or claimed, and only ID is set

	Pool  string         `json:"pool"` // a digest of all that must be alike
	Slots int            `json:"slots"`
	Seats int            `json:"seats"`
	Since time.Time      `json:"since"`
	Match *wire.Redirect `json:"match,omitempty"`
}

// PutTicket writes a ticket for the next [TicketLife], and updates its Revision.
// If that is not 0 and the stored one is another, it returns [ErrConflict].
func (s *Store) PutTicket(ctx context.Context, t *Ticket) error {
	return s.request(ctx, func(ctx context.Context) (err error) {
		var revision uint64
		if t.Revision == 0 {
			revision, err = s.tickets.Put(ctx, t.ID, encode(t))
		} else {
			revision, err = s.tickets.Update(ctx, t.ID, encode(t), t.Revision)
		}
		if err == nil {
			t.Revision = revision
		}
		return err
	})
}

// TakeTicket removes a ticket. Of all who try that with one Revision, other than 0, all but one get [ErrConflict].
func (s *Store) TakeTicket(ctx context.Context, t Ticket) error {
	return s.request(ctx, func(ctx context.Context) error {
		return s.tickets.Delete(ctx, t.ID, jetstream.LastRevision(t.Revision))
	})
}

// WatchTickets sends all tickets and then every change, until the context ends or the connection has been lost.
func (s *Store) WatchTickets(ctx context.Context, changes chan<- Ticket) error {
	// The client would notice by itself that a restarted server has forgotten the watch, but only after 10 seconds.
	reconnected := s.Reconnected()
	if !s.Online() {
		return ErrOffline
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watcher, err := s.tickets.WatchAll(ctx)
	if err != nil {
		return err
	}
	defer release(watcher)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-reconnected:
			return nil
		case entry, open := <-watcher.Updates():
			if !open {
				return errors.New("the watch on tickets has ended")
			}
			if entry != nil {
				select {
				case changes <- parseTicket(entry.Key(), entry.Revision(), entry.Value()):
				case <-ctx.Done():
				}
			}
		}
	}
}

// release stops a watcher, and reads what is left so that the client's goroutine is not stuck sending it.
func release(watcher jetstream.KeyWatcher) {
	go func() {
		_ = watcher.Stop() // its context may have stopped it already
		for open := true; open; {
			_, open = <-watcher.Updates()
		}
	}()
}

// parseTicket takes what is not a sound ticket, such as the empty value of a deletion, for one that is gone.
func parseTicket(id string, revision uint64, value []byte) Ticket {
	t := Ticket{ID: id, Revision: revision}
	if json.Unmarshal(value, &t) != nil || t.Seats < 1 || t.Seats > t.Slots || t.Slots > lockstep.MaxPlayers {
		return Ticket{ID: id, Gone: true}
	}
	return t
}
