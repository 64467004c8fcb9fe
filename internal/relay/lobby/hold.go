package lobby

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/internal/relay/store"
)

// refreshInterval lets a ticket miss two refreshes before it expires.
const refreshInterval = store.TicketLife / 3

// Hold is a ticket whose player is connected to this relay. One goroutine uses it.
type Hold struct {
	lobby   *Lobby
	ticket  store.Ticket
	open    func() (wire.Redirect, bool)
	matched chan wire.Redirect
	due     time.Time
	posted  bool
}

// Hold returns a ticket that is not posted yet. If it is the oldest of a match, open is asked for the room.
func (l *Lobby) Hold(t store.Ticket, open func() (wire.Redirect, bool)) *Hold {
	t.ID = rand.Text()
	h := &Hold{lobby: l, ticket: t, open: open, matched: make(chan wire.Redirect, 1)}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.held[t.ID] = h
	return h
}

// Matched delivers the room.
func (h *Hold) Matched() <-chan wire.Redirect { return h.matched }

// Post keeps the ticket on offer. Call it about once a second. While NATS is away, the ticket simply waits.
func (h *Hold) Post(ctx context.Context, now time.Time) {
	if now.Before(h.due) {
		return
	}
	h.posted = true
	switch err := h.lobby.store.PutTicket(ctx, &h.ticket); {
	case err == nil:
		h.due = now.Add(refreshInterval)
	case errors.Is(err, store.ErrConflict):
		// Somebody has taken it. Posting it again at once could get it matched twice.
		h.ticket.Revision, h.due = 0, now.Add(refreshInterval/2)
	}
}

// Withdraw takes the ticket off offer until the next Post. It keeps its place in the queue.
func (h *Hold) Withdraw(ctx context.Context) {
	if h.posted {
		h.posted, h.ticket.Revision, h.due = false, 0, time.Time{}
		_ = h.lobby.store.TakeTicket(ctx, h.ticket) // failing that, it expires
	}
}

// Release withdraws the ticket for good.
func (h *Hold) Release(ctx context.Context) {
	h.lobby.mu.Lock()
	delete(h.lobby.held, h.ticket.ID)
	h.lobby.mu.Unlock()
	h.Withdraw(ctx)
}
