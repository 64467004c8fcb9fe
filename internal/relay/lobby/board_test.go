package lobby

import (
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/internal/relay/store"
)

var epoch = time.Unix(1e9, 0)

// ticket is older the earlier its letter is in the alphabet.
func ticket(letter rune, pool string, seats, slots int) store.Ticket {
	return store.Ticket{ID: string(letter), Pool: pool, Seats: seats, Slots: slots, Since: epoch.Add(time.Duration(letter))}
}

func groupsOf(b *board) string {
	var text strings.Builder
	for _, group := range b.groups() {
		for _, t := range group {
			text.WriteString(t.ID)
		}
		text.WriteString(";")
	}
	return text.String()
}

func TestGroupsFillEverySlotOldestFirstWhateverTheOrderOfArrival(t *testing.T) {
	tickets := []store.Ticket{
		ticket('a', "x", 3, 4), ticket('b', "x", 2, 4), ticket('c', "y", 1, 2), ticket('d', "x", 2, 4),
		ticket('e', "x", 1, 4), ticket('f', "x", 1, 4), ticket('g', "z", 2, 2),
	}
	for first := range tickets {
		b := newBoard()
		for i := range tickets {
			b.apply(tickets[(first+3*i)%len(tickets)], epoch)
		}
		if got := groupsOf(b); got != "bd;ae;g;" {
			t.Errorf("the groups are %s", got)
		}
	}
}

func TestTicketsThatAreGoneMatchedOrStaleLeaveTheBoard(t *testing.T) {
	b := newBoard()
	b.apply(ticket('a', "x", 1, 2), epoch)
	for _, letter := range "bcde" {
		b.apply(ticket(letter, "x", 1, 2), epoch.Add(time.Second))
	}
	matched := ticket('c', "x", 1, 2)
	matched.Match = new(wire.Redirect)
	b.apply(matched, epoch)
	b.apply(store.Ticket{ID: "b", Gone: true}, epoch)
	if b.expire(epoch.Add(store.TicketLife + 1)); groupsOf(b) != "de;" {
		t.Errorf("the board has %v", b.pools)
	}
	if b.expire(epoch.Add(time.Hour)); groupsOf(b) != "" || len(b.tickets)+len(b.pools)+len(b.changed) > 0 {
		t.Errorf("the board still has %+v", b)
	}
}
