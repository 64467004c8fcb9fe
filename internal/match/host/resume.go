package host

import (
	"github.com/lockstep/lockstep/internal/match/protocol"
)

// Inheritance is a match as its players had it when they lost its host.
type Inheritance struct {
	Start  protocol.Start
	Log    *protocol.Log
	Agreed protocol.Sums // from tick 0, and of no tick after the log's last
	Pause  protocol.Pause
	// Present is those who chose the new host. Absent keep their seats for a while, but are not waited for.
	// Any other seat leaves on the next tick, or goes to a bot.
	Present, Absent []Seating
}

// Resume returns a host that goes on with a match. The hello, of any of its players, gives the terms.
func Resume(config Config, first *protocol.Hello, from *Inheritance) *Host {
	h := New(config)
	h.open(first.Terms)
	h.admission.first = first
	h.sequencer.resume(from.Start, from.Log)
	for tick := range from.Agreed.Len() {
		h.verifier.agreed.Add(from.Agreed.At(tick))
	}
	last := from.Log.Last()
	h.clock.takeUp(last, from.Agreed.Len() > 0)
	if from.Pause.On {
		h.sequencer.pause = protocol.Pause{On: true, Tick: max(last, from.Pause.Tick), By: from.Pause.By}
	}
	inherit := func(s Seating) *member {
		hello := *first
		hello.Seats, hello.Revision = s.Slots.Len(), protocol.Revision
		m := newMember(&hello, s.Slots)
		m.token, m.profile, m.expected = s.Token, s.Profile, true
		h.admission.members = append(h.admission.members, m)
		return m
	}
	for _, s := range from.Present {
		inherit(s)
	}
	missing := from.Log.Tail.Present &^ h.admission.taken()
	for _, s := range from.Absent {
		inherit(s).away = true
	}
	if unowned := missing &^ h.admission.taken(); config.Policy.Bots {
		h.sequencer.bots.seat(missing, first.Terms.Players)
		h.presence.told.Bots = missing
	} else if unowned != 0 {
		h.expel(inherit(Seating{Slots: unowned}), protocol.Endf(protocol.Left, "the player left"))
	}
	return h
}

// continues reports whether the log goes on from what a machine holds.
func (h *Host) continues(held protocol.Held) bool {
	log := h.sequencer.log
	return held.Last == 0 || log != nil && held.Last <= log.Last() && held.Digest == log.Digest(held.Last)
}

// adopt takes a member's word for where it stands, since another host may have brought it there.
func (h *Host) adopt(m *member) {
	hello := m.hello
	m.epoch = max(m.epoch, hello.Epoch)
	m.unload()
	if hello.Epoch != 0 && hello.Held.Verified <= h.verifier.agreed.Len() {
		m.epoch, m.loaded, m.checked = hello.Epoch, true, hello.Held.Verified-1
		m.loadedTick, m.vouched = m.checked, h.verifier.last()
	}
}
