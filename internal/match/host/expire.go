package host

import (
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

const (
	// noticeAfter is how long the match is stuck before the players are told who for.
	noticeAfter = time.Second
	// farewellTimeout is how long a member whose part is over may be silent before it is given up on.
	farewellTimeout = 10 * time.Second
)

// expire ends the part of those who have finished, are silent, or hold the match up.
func (h *Host) expire() {
	timeout, stuck := h.config.Timeout, h.now-h.progressed
	var waiting lockstep.Slots
	players := 0
	for _, m := range h.members {
		if m.active() && m.hello.Seats > 0 {
			players++
		}
	}
	for _, m := range h.members {
		switch {
		case m.gone:
		case !m.active():
			if h.now-m.heard > min(timeout, farewellTimeout) || h.now-m.endedAt > timeout {
				h.expel(m, m.farewell)
			}
		case h.now-m.heard > timeout:
			h.expel(m, protocol.Endf(protocol.TimedOut, "the host heard nothing from this player for %v; join again", timeout))
		case h.log == nil:
		case m.loaded && m.checked == h.log.Last() && h.over():
			h.dismiss(m, h.ending())
		case players == 0 && (m.reported() == h.log.Last() || stuck > timeout):
			h.dismiss(m, protocol.Endf(protocol.HostClosed, "every player has left the match"))
		case stuck < min(noticeAfter, timeout) || !h.holdsUp(m):
		case stuck > timeout:
			h.expel(m, protocol.Endf(protocol.TimedOut, "the match waited %v for this player; join again", timeout))
		default:
			waiting |= m.slots
		}
	}
	if h.log != nil && stuck > timeout && players > 0 {
		h.progressed = h.now // the rest get a full wait of their own
	}
	if waiting != h.waiting {
		h.waiting = waiting
		for _, m := range h.members {
			h.send(m, &protocol.Waiting{Slots: waiting})
		}
	}
}

func (h *Host) ending() *protocol.End {
	if h.log.Last() == h.config.Policy.Ticks {
		return protocol.Endf(protocol.Finished, "the match has run its %d ticks", h.log.Last())
	}
	return protocol.Endf(protocol.HostClosed, "the match reached the host's limit of length at tick %d; start another", h.log.Last())
}

// holdsUp reports whether a stuck match is waiting for this member.
func (h *Host) holdsUp(m *member) bool {
	last, verified := h.log.Last(), h.verified()
	switch {
	case h.over():
		return m.reported() < last
	case !h.seated(m):
		return h.log.Tail.Present == 0 && m.slots != 0
	case verified < 0 || last-verified >= protocol.Unverified(h.tickRate()):
		// The others have stopped sending inputs only because they can keep no more states.
		return m.reported() <= verified
	}
	return h.lastInput(m) <= last
}
