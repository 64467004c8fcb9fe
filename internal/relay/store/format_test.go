package store

import (
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/replay"
)

const (
	pinnedID     = "0123456789abcdef0123456789abcdef"
	pinnedEntry  = `{"id":"` + pinnedID + `","game":"motes","version":"1","players":[{"subject":"ann","slots":2}]`
	pinnedTicket = `{"pool":"p","slots":2,"seats":1,"since":"2001-09-09T01:46:40Z","match":{"room":"7KQ2-M9XD","websocket":"w","quic":"q"}}`
)

func TestVersion1IsPinned(t *testing.T) {
	e := Entry{ID: pinnedID, Game: "motes", Version: "1", Players: []Player{{"ann", 2}}}
	owner := wire.Addresses{WebSocket: "w", QUIC: "q"}
	for want, record := range map[string]any{
		pinnedEntry + "}":              e,
		`{"websocket":"w","quic":"q"}`: owner,
		pinnedTicket:                   Ticket{Pool: "p", Slots: 2, Seats: 1, Since: time.Unix(1e9, 0).UTC(), Match: &wire.Redirect{Room: "7KQ2-M9XD", Addresses: owner}},
		pinnedEntry + `,"status":"wrong-outcome","reason":"r","outcome":{"result":"3","over":true},"claim":{"result":"9","over":true},"tick":60,` +
			`"setup":{"seed":"7","players":2,"tick_rate":60,"level_sha256":"ab"},"worker":"w"}`: Verdict{
			e, replay.WrongOutcome, "r", &replay.Outcome{Result: "3", Over: true}, &replay.Outcome{Result: "9", Over: true}, 60, &Setup{7, 2, 60, "ab"}, "w",
		},
	} {
		if got := string(encode(record)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	// From sha256sum, of the text [6d6f746573 31].
	if got := jobsPrefix + Digest("motes", "1"); got != "lockstep1.jobs.21b29cd643b3e7c598715713bc77bd5d" {
		t.Errorf("the subject is %s", got)
	}
}

func FuzzRecords(f *testing.F) {
	f.Add([]byte(pinnedEntry + "}"))
	f.Add([]byte(pinnedTicket))
	f.Fuzz(func(t *testing.T, data []byte) {
		if ticket := parseTicket("id", 1, data); ticket.ID != "id" || !ticket.Gone && (ticket.Seats < 1 || ticket.Seats > ticket.Slots) {
			t.Errorf("the ticket is %+v", ticket)
		}
		if e, err := parseEntry(data); err == nil && strings.ContainsAny(e.ID, "./\\*> \n") {
			t.Errorf("the id is %q", e.ID)
		}
	})
}
