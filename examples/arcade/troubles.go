package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
)

// troubles is what is wrong with a match just now. Each has its own text, since they overlap and end in any order.
type troubles struct{ bots, disconnected, catchingUp, away, waiting, slow string }

func (t *troubles) worst() string {
	return cmp.Or(t.catchingUp, t.bots, t.disconnected, t.away, t.waiting, t.slow)
}

func (t *troubles) hear(event netplay.Event, own lockstep.Slots, players roster) {
	about := func(slots lockstep.Slots, others, you string) string {
		switch {
		case slots&^own != 0:
			return others + players.names(slots&^own)
		case slots != 0:
			return you
		}
		return ""
	}
	switch e := event.(type) {
	case netplay.Bots:
		t.bots = about(e.Slots, "A bot plays for ", "")
	case netplay.Disconnected:
		t.disconnected = about(e.Slots, "Disconnected: ", "")
	case netplay.CatchingUp:
		t.catchingUp = ""
		if e.Local && e.Tick < e.Last {
			t.catchingUp = fmt.Sprintf("Catching up: %d%%", 100*e.Tick/max(1, e.Last))
		}
	case netplay.Away:
		t.away = about(e.Slots, "Away: ", "")
	case netplay.Waiting:
		t.waiting = about(e.Slots, "Waiting for ", "")
	case netplay.Slow:
		t.slow = about(e.Slots, "Slowed down for ", "Slowed down for your machine")
	}
}

const somethingFailed = "A request or a replay has failed. You can play on."

// whyOut says in a player's words why they are out of a lobby, or never got in.
func whyOut(err error, r request, entered bool) string {
	_, otherBuild := errors.AsType[*netplay.MismatchError](err)
	switch {
	case otherBuild:
		return "That room plays another game, or another version of this one."
	case errors.Is(err, netplay.ErrKicked):
		return "The room's owner has removed you."
	case entered && errors.Is(err, netplay.ErrClosed):
		return "The room has closed."
	case entered:
		return "The connection to the room was lost."
	case r.code != "":
		return "That room could not be joined. Check the code, and choose the same connection as your friend. The room may also be full, or out of reach."
	case errors.Is(err, netplay.ErrRefused):
		return "The server has turned you away. Try again later."
	}
	return "No connection could be made. Check your network, and try again."
}

// whyStopped is for a match that ended early on this machine.
func whyStopped(err error) string {
	if _, otherBuild := errors.AsType[*netplay.MismatchError](err); otherBuild {
		return "Your version differs from the others'."
	}
	if errors.Is(err, netplay.ErrDesync) {
		return "Your game fell out of step."
	}
	return "Your match was cut short."
}
