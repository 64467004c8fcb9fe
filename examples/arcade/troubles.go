package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/webrtc"
)

// troubles is what is wrong with a match just now. Each is kept apart, since they overlap and end in any order.
type troubles struct {
	bots, disconnected, away, waiting, slow lockstep.Slots
	catchingUp                              string
}

func (t *troubles) hear(event netplay.Event) {
	switch e := event.(type) {
	case netplay.Bots:
		t.bots = e.Slots
	case netplay.Disconnected:
		t.disconnected = e.Slots
	case netplay.Away:
		t.away = e.Slots
	case netplay.Waiting:
		t.waiting = e.Slots
	case netplay.Slow:
		t.slow = e.Slots
	case netplay.CatchingUp:
		if !e.Local {
			return
		}
		t.catchingUp = ""
		if e.Tick < e.Last {
			t.catchingUp = fmt.Sprintf("Catching up: %d%%", 100*e.Tick/max(1, e.Last))
		}
	}
}

// describe tells of the worst trouble, given the seats of the members who are in the match. The match is deserted if
// nobody else is connected to it.
func (t *troubles) describe(own, playing lockstep.Slots, players roster) (message string, deserted bool) {
	absent := func(slots lockstep.Slots, one, several string) string {
		switch {
		case slots == 0:
			return ""
		case slots.Len() > 1:
			one = several
		}
		if slots&t.bots != 0 {
			one += " A bot plays for them."
		}
		return players.names(slots) + " " + one
	}
	about := func(slots lockstep.Slots, words string) string {
		if slots == 0 {
			return ""
		}
		return words + players.names(slots) + "."
	}
	message = cmp.Or(
		t.catchingUp,
		absent(t.bots&^playing&^own, "has left.", "have left."),
		absent(t.disconnected&^own, "has lost the connection.", "have lost the connection."),
		absent(t.away&^own, "is away.", "are away."),
		about(t.waiting&^own, "Waiting for "),
		about(t.slow&^own, "Slowed down for "),
	)
	if message == "" && t.slow != 0 {
		message = "Slowed down for your machine."
	}
	if message == "" && playing != 0 && playing&^own == 0 { // a bot comes only with the next tick
		message = "The others have left."
	}
	return message, playing&^own&^t.disconnected == 0
}

const somethingFailed = "That did not go through. Try again in a moment."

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
	case errors.Is(err, webrtc.ErrNoPath):
		return "Your network and your friend's cannot reach each other. Both choose Through the server, and try again."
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
