package host

import (
	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

// This file is what a lobby may do to its match.

// Seating is what a lobby has decided for one of its members. The lobby knows who is who, so the token is no secret.
type Seating struct {
	Token   protocol.Token
	Slots   lockstep.Slots
	Profile string
}

// CanSeat reports whether a member's slots are its own or free. Those of one who has left are free a moment later.
func (h *Host) CanSeat(s Seating) bool { return h.Holds(s.Token) || h.admission.taken()&s.Slots == 0 }

// Seat is [Host.Admit] for a member of a lobby.
func (h *Host) Seat(conn transport.Conn, hello *protocol.Hello, s Seating) {
	hello.Seats, hello.Revision = s.Slots.Len(), protocol.Revision
	if hasState := hello.Token != (protocol.Token{}) && (hello.Epoch != 0 || hello.Held.Last != 0); !hasState {
		hello.Epoch, hello.Held = 0, protocol.Held{}
	} else if !h.Holds(s.Token) || h.config.Policy.HostMigration && !h.continues(hello.Held) {
		h.refuse(conn, protocol.Endf(protocol.UnknownToken, "the match has gone on without this machine"))
		return
	}
	hello.Token, hello.Attempt = protocol.Token{}, 0 // the lobby has kept only the newest connection
	if h.Holds(s.Token) {
		hello.Token = s.Token
	}
	h.admit(conn, hello, &s)
}

// Steering is what a lobby tells its match before each update.
type Steering struct {
	Owner protocol.Token
	// Awaited is the slots that must be filled for the match to start, in place of the policy's quorum.
	Awaited lockstep.Slots
	// Hold confirms no tick, since another host may be confirming them.
	Hold bool
}

// Steer takes the lobby's word.
func (h *Host) Steer(s Steering) {
	h.ownerToken, h.awaited, h.sequencer.held = s.Owner, s.Awaited, s.Hold
}

// Remove ends a member's part, if it has one.
func (h *Host) Remove(token protocol.Token, end *protocol.End) {
	if m := h.admission.holder(token); m != nil {
		h.expel(m, end)
	}
}

// Finish ends the match for everybody on one tick, as soon as it can.
func (h *Host) Finish() {
	if s := &h.sequencer; s.started() && !s.over() {
		last := max(1, s.confirmed(), s.promised)
		if s.length == 0 || last < s.length {
			s.length = last
		}
		if s.pause.On && s.pause.Tick < last {
			h.setPause(protocol.Pause{Tick: s.pause.Tick})
		}
	}
}

// BotSeats returns the slots that a bot plays for somebody with a profile.
func (h *Host) BotSeats(profile string) (slots lockstep.Slots) {
	for slot := range h.sequencer.bots.slots.All() {
		if h.sequencer.profiles[slot] == profile {
			slots |= 1 << slot
		}
	}
	return slots
}
