package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/wire"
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
	return s.watch(ctx, s.tickets, func(entry jetstream.KeyValueEntry) error {
		select {
		case changes <- parseTicket(entry.Key(), entry.Revision(), entry.Value()):
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	})
}

// parseTicket takes what is not a sound ticket, such as the empty value of a deletion, for one that is gone.
func parseTicket(id string, revision uint64, value []byte) Ticket {
	t := Ticket{ID: id, Revision: revision}
	if json.Unmarshal(value, &t) != nil || t.Seats < 1 || t.Seats > t.Slots || t.Slots > lockstep.MaxPlayers {
		return Ticket{ID: id, Gone: true}
	}
	return t
}
