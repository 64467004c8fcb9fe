package host

import "github.com/lockstep/lockstep/internal/match/protocol"

// readPause stops or continues the match for a member, if the policy lets it.
func (h *Host) readPause(m *member, on bool) {
	switch who := h.config.Policy.Pausing; {
	case who == protocol.NobodyPauses:
		m.send(protocol.Refusalf("this match cannot be paused; open it with another Policy.Pausing"))
	case who == protocol.OwnerPauses && m != h.owner():
		m.send(protocol.Refusalf("only the match's owner may pause or resume it"))
	case who == protocol.PlayersPause && m.slots == 0 && m != h.owner():
		m.send(protocol.Refusalf("a spectator may not pause or resume this match"))
	case !m.active() || !h.sequencer.started() || h.sequencer.over() || on == h.sequencer.pause.On:
	case on:
		// Nobody can have run a later tick, even by guessing.
		last := max(h.sequencer.confirmed()+int64(h.config.Policy.Rollback), h.sequencer.promised)
		h.setPause(protocol.Pause{On: true, Tick: last, By: m.slots})
	default:
		h.setPause(protocol.Pause{Tick: h.sequencer.pause.Tick, By: m.slots})
	}
}

func (h *Host) setPause(pause protocol.Pause) {
	if !pause.On {
		h.clock.ticks = min(h.clock.ticks, float64(pause.Tick))
		h.clock.resume()
	}
	h.sequencer.pause = pause
	for _, m := range h.admission.members {
		m.send(&pause)
	}
}

// owner returns the lobby's owner, or else the one that has been here longest.
func (h *Host) owner() *member {
	for _, m := range h.admission.members {
		if m.active() && (h.ownerToken == protocol.Token{} || m.token == h.ownerToken) {
			return m
		}
	}
	return nil
}
