package host

import (
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

// Refuse tells a connection why it is not admitted, and closes it.
func Refuse(conn transport.Conn, end *protocol.End) {
	conn.Send(transport.Reliable, new(protocol.Codec).Encode(end))
	conn.Close()
}

func (h *Host) refuse(conn transport.Conn, end *protocol.End) {
	Refuse(conn, end)
	if h.config.OnEnd != nil {
		h.config.OnEnd(0, end)
	}
}

// Accept takes a connection whose hello has not been read.
func (h *Host) Accept(conn transport.Conn) {
	if evicted := h.pending.add(conn, h.now); evicted != nil {
		h.refuse(evicted, protocol.Endf(protocol.Full, "the host has too many new connections; try again"))
	}
}

// Admit takes a connection whose hello has been read. If it reports false, it has refused and closed the connection.
func (h *Host) Admit(conn transport.Conn, hello *protocol.Hello) bool {
	switch policy := &h.config.Policy; {
	case hello.ForLobby():
		h.refuse(conn, protocol.Endf(protocol.Refused, "the host runs a single match, and no lobby; connect with Join, or have it open a lobby"))
	case hello.Revision == 0 && (policy.Pausing != protocol.NobodyPauses || policy.Bots):
		h.refuse(conn, protocol.Endf(protocol.Refused, "the match allows pauses or bots, which this build is too old for; update the game"))
	default:
		return h.admit(conn, hello, nil)
	}
	return false
}

func (h *Host) admit(conn transport.Conn, hello *protocol.Hello, seating *Seating) bool {
	started, avoid := h.sequencer.started(), h.sequencer.bots.slots
	if seating != nil {
		avoid = ^seating.Slots
	}
	m, end := h.admission.admit(hello, started && (h.admission.done() || h.sequencer.over()), avoid)
	if end != nil {
		h.refuse(conn, end)
		return false
	}
	if seating != nil {
		m.token, m.profile = seating.Token, seating.Profile
	}
	if h.rate == 0 {
		h.open(hello.Terms)
	}
	if isNew := hello.Token == (protocol.Token{}); isNew {
		h.sequencer.clearInputs(m.slots)
	}
	m.connect(conn, &h.codec, hello, h.now)
	if h.config.Policy.HostMigration {
		h.adopt(m)
	}
	m.inherited = h.sequencer.lastInput(m)
	m.send(&protocol.Welcome{Token: m.token, Slots: m.slots, Policy: h.config.Policy, Room: h.config.Room, NextChecksum: m.reported() + 1, Revision: m.revision()})
	if started {
		m.send(&h.sequencer.start)
		m.repeatDesync()
	}
	// Also with no slots, since the end of a wait may have been lost with a connection.
	m.send(&protocol.Waiting{Slots: h.waiting})
	h.presence.tell(m)
	if h.config.Policy.Pausing != protocol.NobodyPauses {
		m.send(&h.sequencer.pause)
	}
	return true
}

// Holds reports whether a place is kept for a token. It lets a server answer a wrong token as it does a wrong room.
func (h *Host) Holds(token protocol.Token) bool { return h.admission.holder(token) != nil }

// dismiss ends a member's part. It is told why once it has all that it is owed.
func (h *Host) dismiss(m *member, end *protocol.End) {
	if !m.active() {
		return
	}
	m.end, m.endedAt = end, h.now
	if h.config.OnEnd != nil {
		h.config.OnEnd(m.slots, end)
	}
}

// release ends a member's part because the match is over. There is then nothing to keep from a spectator, and one who has
// gone silent is handed the ticks that it lacks.
func (h *Host) release(m *member, end *protocol.End) {
	m.seesAll = m.seesAll || m.active() && h.sequencer.started() && (h.feed.delays(m) || h.isCutShort(m, end))
	h.dismiss(m, end)
}

// expel ends a member's part and its connection at once.
func (h *Host) expel(m *member, end *protocol.End) {
	h.dismiss(m, end)
	m.send(h.lastWord(m))
	m.disconnect()
	m.gone = true
}

func (h *Host) isCutShort(m *member, end *protocol.End) bool {
	return end.Reason == protocol.Finished && m.loaded && m.checked < h.sequencer.log.Last()
}

// lastWord is for a connection that closes now. It does not call a match finished whose end the member cannot get to.
func (h *Host) lastWord(m *member) *protocol.End {
	if h.isCutShort(m, m.end) && h.sender.owesTicks(m) {
		return protocol.Endf(protocol.TimedOut, "the match finished at tick %d while this player was out of reach", h.sequencer.log.Last())
	}
	return m.end
}
