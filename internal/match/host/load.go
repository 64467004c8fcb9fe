package host

import (
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

// donation is the one snapshot that the host holds. All who need a state while it does share it.
type donation struct {
	*errand
	tick int64
}

const (
	// rerunBelow is the length of match that is quicker to run again than to fetch.
	rerunBelow = 2 * time.Second
	// maxDonors is how many may fail a member before it runs the match again.
	maxDonors = 3
)

// unload forgets a member's state, so that it is given another.
func (m *member) unload() {
	m.loaded, m.checked, m.sums = false, -1, m.sums[:0]
	m.transfers.Cancel(protocol.Snapshot)
	m.transfers.Cancel(protocol.AgreedSums)
}

func (m *member) spurn(donor *member) {
	if m.spurned == nil {
		m.spurned = map[*member]bool{}
	}
	m.spurned[donor] = true
}

func (h *Host) rejected(m *member, epoch int) {
	if m.loaded && epoch == m.epoch && m.source != nil {
		m.spurn(m.source)
		m.unload()
	}
}

// serveLoads gives a state to each member that has none.
func (h *Host) serveLoads() {
	needed := false
	for _, m := range h.members {
		if !m.loaded && m.active() && m.conn != nil {
			h.serveLoad(m)
			needed = needed || !m.loaded && h.donation != nil && !m.spurned[h.donation.from]
		}
		needed = needed || m.transfers.Holds(protocol.Snapshot)
	}
	if !needed {
		h.donation = nil
	}
}

func (h *Host) serveLoad(m *member) {
	tick := h.verified()
	short := m.reloads == 0 && float64(tick) < h.ticksIn(rerunBelow)
	if tick <= 0 || short || m.hello.Rerun || len(m.spurned) >= maxDonors {
		h.load(m, nil)
		return
	}
	switch d := h.donation; {
	case d == nil:
		if donor := h.donorFor(m, tick); donor != nil {
			h.donation = &donation{h.ask(donor, protocol.Snapshot, tick), tick}
		} else {
			h.load(m, nil)
		}
	case !h.settled(d.errand) || m.spurned[d.from]:
	case len(d.result) == 0:
		m.spurn(d.from)
	case m.desync == nil || !m.desync.Yours || d.tick >= m.desync.Tick: // an older state would only meet the same fault
		h.load(m, d)
	default:
		h.donation = nil
	}
}

// donorFor returns the member that has the state of a verified tick and was heard from last, or nil.
func (h *Host) donorFor(m *member, tick int64) (donor *member) {
	for _, d := range h.members {
		able := d.loaded && d.active() && d.conn != nil && d.checked >= tick && d.origin < tick && !m.spurned[d]
		if able && (donor == nil || d.heard > donor.heard) {
			donor = d
		}
	}
	return donor
}

// load starts a member from a donation, or from tick 0 if that is nil.
func (h *Host) load(m *member, d *donation) {
	m.epoch++
	m.loaded, m.origin, m.checked, m.told, m.source = true, 0, -1, -1, nil
	if d == nil {
		h.send(m, &protocol.Load{Epoch: m.epoch})
		return
	}
	m.origin, m.checked, m.told, m.source = d.tick, d.tick, d.tick, d.from
	h.send(m, &protocol.Load{Epoch: m.epoch, Tick: d.tick, Checksum: h.agreed.At(d.tick)})
	if m.hello.Records {
		m.transfers.Add(protocol.AgreedSums, m.epoch, h.agreed.First(d.tick+1))
	}
	m.transfers.Add(protocol.Snapshot, m.epoch, d.result)
}
