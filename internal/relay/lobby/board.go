package lobby

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/lockstep/lockstep/internal/relay/store"
)

// board is one relay's view of all waiting tickets. Relays with the same view make the same groups.
type board struct {
	tickets map[string]posted
	pools   map[string]map[string]bool
	changed map[string]bool // pools that may have a new group
}

type posted struct {
	store.Ticket
	seen time.Time
}

func newBoard() *board {
	return &board{tickets: map[string]posted{}, pools: map[string]map[string]bool{}, changed: map[string]bool{}}
}

func (b *board) apply(t store.Ticket, now time.Time) {
	if b.remove(t.ID); t.Gone || t.Match != nil {
		return
	}
	if b.pools[t.Pool] == nil {
		b.pools[t.Pool] = map[string]bool{}
	}
	b.tickets[t.ID], b.pools[t.Pool][t.ID], b.changed[t.Pool] = posted{t, now}, true, true
}

func (b *board) remove(id string) {
	t, ok := b.tickets[id]
	if !ok {
		return
	}
	delete(b.tickets, id)
	if delete(b.pools[t.Pool], id); len(b.pools[t.Pool]) == 0 {
		delete(b.pools, t.Pool)
	}
	b.changed[t.Pool] = true
}

// expire drops the tickets of dead relays. NATS drops them too, but tells nobody.
func (b *board) expire(now time.Time) {
	for id, t := range b.tickets {
		if now.Sub(t.seen) > store.TicketLife {
			b.remove(id)
		}
	}
}

// groups returns the full matches in the pools that have changed. The oldest ticket of each is first.
func (b *board) groups() (full [][]store.Ticket) {
	for _, pool := range slices.Sorted(maps.Keys(b.changed)) {
		var waiting []store.Ticket
		for id := range b.pools[pool] {
			waiting = append(waiting, b.tickets[id].Ticket)
		}
		slices.SortFunc(waiting, func(a, b store.Ticket) int { return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.ID, b.ID)) })
		full = append(full, pack(waiting)...)
	}
	clear(b.changed)
	return full
}

// pack puts each ticket into the oldest group with room for its seats, and returns the groups that it fills.
func pack(waiting []store.Ticket) (full [][]store.Ticket) {
	type group struct {
		tickets []store.Ticket
		free    int
	}
	var open []group
	for _, t := range waiting {
		i := slices.IndexFunc(open, func(g group) bool { return g.free >= t.Seats })
		if i < 0 {
			i, open = len(open), append(open, group{free: t.Slots})
		}
		g := &open[i]
		if g.tickets, g.free = append(g.tickets, t), g.free-t.Seats; g.free == 0 {
			full = append(full, g.tickets)
			open = slices.Delete(open, i, i+1)
		}
	}
	return full
}
