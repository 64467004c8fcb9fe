package host

import (
	"cmp"
	"crypto/sha256"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/replay"
)

func (h *Host) tryStart() {
	if h.first == nil || !h.fetchLevel() {
		return
	}
	var taken lockstep.Slots
	for _, m := range h.members {
		if m.active() {
			taken |= m.slots
		}
	}
	players := h.first.Terms.Players
	if taken.Len() < min(cmp.Or(h.config.Policy.Quorum, players), players) {
		return
	}
	h.start = protocol.Start{Seed: h.config.Seed, Vacant: protocol.AllSlots(players) &^ taken}
	h.log, h.progressed, h.clock.startedAt = protocol.NewLog(players, h.start.Vacant), h.now, h.now
	for _, m := range h.members {
		h.send(m, &h.start)
	}
	h.serveLoads()
}

// fetchLevel gets the level from a player, since replays and desync files must hold it.
func (h *Host) fetchLevel() bool {
	if e := h.levelErrand; e != nil && h.settled(e) {
		h.level, h.levelErrand = e.result, nil
		h.hasLevel = len(h.level) <= replay.MaxLevelSize && sha256.Sum256(h.level) == h.first.Terms.Level
		if !h.hasLevel && e.conn == e.from.conn {
			h.expel(e.from, protocol.Endf(protocol.Violation, "the level did not arrive, or is larger than this host's limit of %d bytes; keep large data in the game's Assets",
				min(h.config.MaxStateSize, replay.MaxLevelSize)))
		}
	}
	for _, m := range h.members {
		if !h.hasLevel && h.levelErrand == nil && m.active() && m.conn != nil {
			h.levelErrand = h.ask(m, protocol.Level, 0)
		}
	}
	return h.hasLevel
}
