package main

import (
	"cmp"
	"fmt"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
)

// troubles is what is wrong with a duel just now. Each has its own text, since they overlap and end in any order.
type troubles struct{ interrupted, disconnected, catchingUp, away, waiting, slow string }

func (t *troubles) worst() string {
	return cmp.Or(t.interrupted, t.disconnected, t.catchingUp, t.away, t.waiting, t.slow)
}

// absence is the part that is worth reading aloud. The rest comes and goes too often.
func (t *troubles) absence() string { return cmp.Or(t.disconnected, t.away) }

func (t *troubles) hear(event netplay.Event, own lockstep.Slots) {
	about := func(slots lockstep.Slots, other, you string) string {
		switch {
		case slots&^own != 0:
			return other
		case slots != 0:
			return you
		}
		return ""
	}
	switch e := event.(type) {
	case netplay.Interrupted:
		t.interrupted = "Reconnecting…"
	case netplay.Resumed:
		t.interrupted = ""
	case netplay.Disconnected:
		t.disconnected = about(e.Slots, "The other player is disconnected…", "")
	case netplay.CatchingUp:
		t.catchingUp = ""
		if e.Tick < e.Last {
			t.catchingUp = about(e.Slots, "The other player is catching up…", fmt.Sprintf("Catching up: %d%%", 100*e.Tick/e.Last))
		}
	case netplay.Away:
		t.away = about(e.Slots, "The other player is away.", "")
	case netplay.Waiting:
		t.waiting = about(e.Slots, "Waiting for the other player…", "")
	case netplay.Slow:
		t.slow = about(e.Slots, "Slowed down for the other player.", "Slowed down for this machine.")
	case netplay.Left, netplay.Ended:
		*t = troubles{}
	}
}
