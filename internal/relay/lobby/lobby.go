// Package lobby matches tickets across relays, with no leader.
//
// Every relay watches all tickets and groups them alike. The one that holds a group's oldest ticket takes each ticket
// by its revision, so that none is matched twice, and writes the room into them. If it fails or dies midway,
// the holders of those that it took post them again.
package lobby

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/internal/relay/store"
)

// Lobby is one relay's part in matchmaking.
type Lobby struct {
	store *store.Store
	log   *slog.Logger

	mu   sync.Mutex
	held map[string]*Hold
}

// New returns a Lobby, which does nothing until it is Run.
func New(s *store.Store, log *slog.Logger) *Lobby {
	return &Lobby{store: s, log: log, held: map[string]*Hold{}}
}

const (
	watchPause = 500 * time.Millisecond
	// maxBatch is how many changes are read before the pools are looked at again.
	maxBatch = 1024
)

// Run makes matches until the context ends.
func (l *Lobby) Run(ctx context.Context) {
	changes := make(chan store.Ticket, maxBatch)
	var watching sync.WaitGroup
	defer watching.Wait()
	watching.Go(func() { l.watch(ctx, changes) })

	b, sweep := newBoard(), time.NewTicker(time.Second)
	defer sweep.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-sweep.C:
			b.expire(now)
		case t := <-changes:
			l.note(b, t)
			for range len(changes) {
				l.note(b, <-changes)
			}
		}
		for _, group := range b.groups() {
			if h := l.holder(group[0].ID); h != nil {
				l.form(ctx, b, group, h)
			}
		}
	}
}

func (l *Lobby) watch(ctx context.Context, changes chan<- store.Ticket) {
	for ctx.Err() == nil {
		if err := l.store.WatchTickets(ctx, changes); err != nil {
			l.log.Debug("cannot watch the tickets", "error", err)
			select {
			case <-ctx.Done():
			case <-time.After(watchPause):
			}
		}
	}
}

func (l *Lobby) note(b *board, t store.Ticket) {
	b.apply(t, time.Now())
	if h := l.holder(t.ID); h != nil && t.Match != nil {
		select {
		case h.matched <- *t.Match:
		default: // a new watch repeats it
		}
	}
}

func (l *Lobby) holder(id string) *Hold {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.held[id]
}

func (l *Lobby) form(ctx context.Context, b *board, group []store.Ticket, oldest *Hold) {
	for i, t := range group {
		b.remove(t.ID)
		if err := l.store.TakeTicket(ctx, t); err != nil {
			l.log.Debug("a ticket went elsewhere", "error", err)
			l.putBack(ctx, group[:i], nil)
			return
		}
	}
	if room, ok := oldest.open(); ok {
		l.putBack(ctx, group, &room)
	} else {
		l.putBack(ctx, group[1:], nil)
	}
}

func (l *Lobby) putBack(ctx context.Context, tickets []store.Ticket, match *wire.Redirect) {
	for _, t := range tickets {
		t.Revision, t.Match = 0, match
		if err := l.store.PutTicket(ctx, &t); err != nil {
			l.log.Warn("a ticket is left for its holder to post again", "error", err)
		}
	}
}
