package host

import (
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

const (
	// noticeAfter is how long the match is stuck before the players are told who for.
	noticeAfter = time.Second
	// lingerTimeout is how long a member whose part is over may be silent before it is given up on.
	lingerTimeout = 10 * time.Second
)

// expire ends the part of those who have finished, are silent, or hold the match up.
func (h *Host) expire() {
	timeout, reconnect, stuck := h.config.Timeout, h.config.Policy.Reconnect, h.now-h.progressed
	var waiting lockstep.Slots
	players := h.admission.activePlayers()
	for _, m := range h.admission.members {
		switch {
		case m.gone:
		case !m.active():
			if h.now-m.heard > min(timeout, lingerTimeout) || h.now-m.endedAt > timeout {
				h.expel(m, m.end)
			}
		case h.now-m.heard > timeout:
			h.expel(m, protocol.Endf(protocol.TimedOut, "the host heard nothing from this player for %v; join again", timeout))
		case reconnect > 0 && m.slots != 0 && h.now-m.heard > reconnect:
			h.expel(m, protocol.Endf(protocol.TimedOut, "the host kept this player's seat for %v, and heard nothing; join again", reconnect))
		case !h.sequencer.started():
		case h.sequencer.over() && h.hasFinished(m):
			h.release(m, h.ending())
		case players == 0 && (m.reported() == h.sequencer.log.Last() || stuck > timeout || h.feed.delays(m)):
			h.release(m, protocol.Endf(protocol.HostClosed, "every player has left the match"))
		// One who catches up is not timed out while its checksums come, but the others are told what they wait for.
		case h.now-h.confirmedAt < min(noticeAfter, timeout) || !h.sequencer.waitsFor(m, h.verifier.last()):
		case stuck > timeout:
			h.expel(m, protocol.Endf(protocol.TimedOut, "the match waited %v for this player; join again", timeout))
		default:
			waiting |= m.slots
		}
	}
	if h.sequencer.started() && stuck > timeout && players > 0 {
		h.progressed = h.now // the rest get a full wait of their own
	}
	if waiting != h.waiting {
		h.waiting = waiting
		for _, m := range h.admission.members {
			m.send(&protocol.Waiting{Slots: waiting})
		}
	}
}

// hasFinished reports whether a member's last tick is verified. A delayed spectator plays its last ticks by itself,
// and one who has gone silent is not waited for once the others agree.
func (h *Host) hasFinished(m *member) bool {
	if h.feed.delays(m) || h.now-m.heard > lingerTimeout/2 {
		return h.verifier.last() == h.sequencer.log.Last()
	}
	return m.loaded && m.checked == h.sequencer.log.Last()
}

func (h *Host) ending() *protocol.End {
	if h.sequencer.log.Last() == h.sequencer.length {
		return protocol.Endf(protocol.Finished, "the match has run its %d ticks", h.sequencer.log.Last())
	}
	return protocol.Endf(protocol.HostClosed, "the match reached the host's limit of length at tick %d; start another", h.sequencer.log.Last())
}
