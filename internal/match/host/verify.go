package host

import "github.com/lockstep/lockstep/internal/match/protocol"

// verify agrees on as many checksums as it can, and compares everybody's with them.
// If final, it waits for nobody.
func (h *Host) verify(final bool) {
	for disputed := true; disputed; {
		disputed = false
		for !disputed {
			sum, unanimous, ok := h.vote(h.verified()+1, final)
			if !ok {
				break
			}
			h.agreed, h.progressed, disputed = h.agreed.Append(sum), h.now, !unanimous
		}
		// Before the next vote, so that those who have strayed have no say in it.
		h.compare()
	}
	h.record()
}

// votes reports whether a member's checksum of a tick counts. Only those who play have a say.
func (h *Host) votes(m *member, tick int64) bool {
	return m.loaded && m.reported() >= tick && (h.seated(m) || m.hello.Seats > 0 && (!m.active() || h.log.Tail.Present == 0))
}

func (m *member) sumAt(tick int64) uint64 { return m.sums.At(tick - m.checked - 1) }

// vote returns the checksum that most machines have for a tick. Of equally many, the longest in the match win.
func (h *Host) vote(tick int64, final bool) (sum uint64, unanimous, ok bool) {
	voters, newest, awaited := 0, tick, false
	for _, m := range h.members {
		if h.votes(m, tick) {
			voters, newest = voters+1, max(newest, m.reported())
		} else if m.loaded && m.active() && h.seated(m) {
			awaited = true
		}
	}
	// With a deadline, one bad link may no more hold up checksums than inputs. Its own are compared when they come.
	impatient := h.config.Policy.Deadline > 0 && (newest-tick >= protocol.Unverified(h.tickRate())/2 || h.now-h.progressed > startGrace)
	if voters == 0 || awaited && !impatient && !final {
		return 0, false, false
	}
	most := 0
	for _, m := range h.members {
		if 2*most >= voters || !h.votes(m, tick) {
			continue
		}
		alike := 0
		for _, other := range h.members {
			if h.votes(other, tick) && other.sumAt(tick) == m.sumAt(tick) {
				alike++
			}
		}
		if alike > most {
			most, sum = alike, m.sumAt(tick)
		}
	}
	return sum, most == voters, true
}

// compare moves each member on to the last agreed tick, or to its first that differs.
func (h *Host) compare() {
	for _, m := range h.members {
		n, limit := int64(0), min(m.sums.Len(), h.verified()-m.checked)
		for n < limit && m.sums.At(n) == h.agreed.At(m.checked+1+n) {
			n++
		}
		if n > 0 {
			m.checked, m.sums = m.checked+n, m.sums.Drop(n)
		}
	}
	for _, m := range h.members {
		if h.strayed(m) {
			h.desync(m.checked + 1)
		}
	}
}

// strayed reports whether a member's next checksum differs from the agreed one, once compare has moved it on.
func (h *Host) strayed(m *member) bool { return m.sums.Len() > 0 && m.checked < h.verified() }
